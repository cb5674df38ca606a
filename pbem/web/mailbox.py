"""Reading the local mailbox in the browser, when no SMTP server is set."""

from base64 import b64encode
from email.message import EmailMessage

from flask import Response, abort
from markupsafe import escape

from pbem.web.context import page, web_parts
from pbem.web.host import host_blueprint

blueprint = host_blueprint("mailbox")

_SHOWN = 60
_MAIL_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data: 'self'; frame-ancestors 'none'"
)


@blueprint.get("/mail")
def index() -> Response:
    mails = web_parts().mailbox.newest(_SHOWN)
    return page("host/mailbox", mails=mails, version=_version_of(mails))


@blueprint.get("/mail/version")
def version() -> Response:
    return Response(_version_of(web_parts().mailbox.newest(1)), content_type="text/plain")


def _version_of(mails: list[tuple[str, EmailMessage]]) -> str:
    return mails[0][0] if mails else "0"


@blueprint.get("/mail/<name>")
def show(name: str) -> Response:
    message = web_parts().mailbox.read(name) or abort(404)
    html = (message.get_body(("html",)) or abort(404)).get_content()
    html = html.replace("<head>", f"<head><title>{escape(message['Subject'])}</title>", 1)
    for part in message.walk():
        if content_id := part["Content-ID"]:
            picture = f"data:image/png;base64,{b64encode(part.get_content()).decode()}"
            html = html.replace(f'src="cid:{content_id.strip("<>")}"', f'src="{picture}"')
    return Response(html, headers={"Content-Security-Policy": _MAIL_POLICY})
