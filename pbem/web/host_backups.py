"""These routes serve the backups on the host's page, and say why a retired server has stopped."""

from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Response, request

from pbem.backups.phrase import note_phrase_kept
from pbem.service.copies import retirement_reason
from pbem.store.retirement import Retired
from pbem.web.context import field, is_admin, needs_store, page, redirect_to, services, web_parts
from pbem.web.errors import api_error
from pbem.web.host import host_blueprint

blueprint = host_blueprint("host_backups")


@blueprint.get("/backup")
def download() -> Response:
    with TemporaryDirectory() as folder:
        web_parts().backups.save_as(Path(folder, "backup"))
        response = Response(
            Path(folder, "backup").read_bytes(), mimetype="application/octet-stream"
        )
    name = f"pbem-{datetime.fromtimestamp(services().now(), UTC):%Y-%m-%d}.backup"
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


@blueprint.post("/backup/phrase")
def phrase_kept() -> Response:
    note_phrase_kept(services())
    return redirect_to("admin_setup.show" if is_admin() and field("then") else "host.home")


@blueprint.before_app_request
def refuse_if_retired() -> Response | None:
    """A move by the API is refused by its transaction, and `/healthz` looks for itself."""
    is_api_post = request.blueprint == "api" and request.method == "POST"
    if is_api_post or not needs_store() or request.endpoint in ("static", "metrics.health"):
        return None
    if not (reason := retirement_reason(services())):
        return None
    if request.blueprint in ("api", "metrics"):
        return api_error(503, "unavailable", str(Retired(reason)))
    if is_admin():
        return redirect_to("admin_server.show")
    return page("retired", 503, reason=reason)
