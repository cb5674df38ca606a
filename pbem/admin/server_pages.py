"""Looking after the server: the doctor, restoring, moving house and stopping."""

from contextlib import suppress
from functools import partial

from flask import Response, abort, request, send_file

from pbem.admin import keeping
from pbem.admin.desk import Refusal, begin, desk
from pbem.admin.tasks import Place
from pbem.backups.folder import BackupName
from pbem.present.health import trouble_in_words
from pbem.service.copies import has_content, retirement_reason
from pbem.service.health import current_trouble
from pbem.setup import autostart
from pbem.store.database import StoreUnavailable
from pbem.web.acting import is_ticked
from pbem.web.context import field, page, services, web_parts, words
from pbem.web.host import host_blueprint

blueprint = host_blueprint("admin_server")

LARGEST_UPLOAD = 20_000_000
_HERE = Place("admin_server.show")


def _automatic_backups() -> list[BackupName]:
    return web_parts().backups.folder.of_latest_store()  # the store may be past reading


@blueprint.get("/server")
def show() -> Response:
    trouble, reason, phrase, can_move = current_trouble(services()), None, "", False
    with suppress(StoreUnavailable):  # this page is also the way to mend the store
        reason = retirement_reason(services())
        phrase = web_parts().backups.report().phrase if reason == "moved" else ""
        can_move = has_content(services()) and not reason
    return page(
        "host/server",
        trouble=trouble and trouble_in_words(words(), trouble),
        reason=reason,
        phrase=phrase,
        can_move=can_move,
        backups=_automatic_backups(),
        autostarts=autostart.is_on(),
    )


@blueprint.post("/server/doctor")
def doctor() -> Response:
    return begin(words()._("The doctor"), partial(keeping.run_doctor, desk().runtime), _HERE)


def _require_tick(name: str) -> None:
    if not is_ticked(name):
        raise Refusal(words()._("Tick the box to say that you mean it."))


@blueprint.post("/server/restore")
def restore() -> Response:
    request.max_content_length = LARGEST_UPLOAD
    _require_tick("replace")
    content = None
    if upload := request.files.get("file"):
        content = upload.read()
    elif field("backup"):
        name = next((each for each in _automatic_backups() if str(each) == field("backup")), None)
        if name is None:
            raise Refusal(words()._("That backup is no longer kept. Choose another."), "backup")
        content = web_parts().backups.folder.file(name).read_bytes()
    work = partial(keeping.restore, desk().runtime, content)
    return begin(words()._("Restore a backup"), work, _HERE, Place("host.home"))


@blueprint.post("/server/move")
def move() -> Response:
    _require_tick("leave")
    work = partial(keeping.move_away, desk().runtime)
    return begin(words()._("Move to another machine"), work, _HERE)


@blueprint.get("/server/moved")
def moved_games() -> Response:
    backups = web_parts().backups
    if retirement_reason(services()) != "moved":
        abort(404)
    file = backups.folder.file(backups.names()[0])
    response = send_file(file, as_attachment=True, download_name="pbem-moved.backup")
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.post("/server/afresh")
def afresh() -> Response:
    _require_tick("afresh")
    work = partial(keeping.start_afresh, desk().runtime)
    return begin(words()._("Begin with no games"), work, _HERE, Place("host.home"))


@blueprint.post("/server/stop")
def stop() -> Response:
    desk().runtime.stop()
    return page("host/stopped", autostarts=autostart.is_on())
