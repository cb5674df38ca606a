"""A mail's view as a MIME message."""

from email.message import EmailMessage, MIMEPart
from email.policy import EmailPolicy
from typing import Any

from pbem.mail.reading.marks import FOOT_MARK, TOP_MARK, defuse
from pbem.mail.writing.reply_links import ReplyLinks
from pbem.mail.writing.views import Button, MailView
from pbem.present.templating import render

# Python would fold these into encoded words, which mail clients do not read here.
_NEVER_ENCODED = {"list-unsubscribe", "message-id", "in-reply-to", "references", "x-pbem-head"}
_PICTURE_ID = "board@pbem"


class _Policy(EmailPolicy):
    def fold_binary(self, name: str, value: Any) -> bytes:
        if name.lower() in _NEVER_ENCODED:
            return (f"{name}: " + "\r\n ".join(value.split()) + "\r\n").encode()
        return super().fold_binary(name, value)


_POLICY = _Policy(linesep="\r\n", cte_type="7bit")


def to_bytes(
    view: MailView, headers: dict[str, Any], replies: ReplyLinks, footer: list[Button]
) -> bytes:
    message = EmailMessage(_POLICY)
    for name, value in headers.items():
        if value:
            message[name] = value
    text, html = _bodies(view, replies, footer)
    message.set_content(text, cte="quoted-printable")
    message.add_alternative(html, subtype="html", cte="quoted-printable")
    if view.picture:
        page = message.get_body(("html",))
        assert isinstance(page, MIMEPart)
        page.add_related(
            view.picture,
            "image",
            "png",
            cid=f"<{_PICTURE_ID}>",
            filename="board.png",
            disposition="inline",
        )
    for name, log in view.logs.items():
        message.add_attachment(log, "application", "jsonl", filename=name)
    return message.as_bytes()


def _bodies(view: MailView, replies: ReplyLinks, footer: list[Button]) -> tuple[str, str]:
    """Users' text is defused before the marks go on, so that nothing inside can fake one."""
    words = replies.words
    context = {"mail": view, "replies": replies, "footer": footer, "picture_id": _PICTURE_ID}
    marks = {"top_mark": TOP_MARK, "foot_mark": FOOT_MARK}
    text = defuse(render("mail/body.txt", words, **context)).strip()
    html = defuse(render("mail/body.html", words, **context))
    page = render("mail/frame.html", words, body=html, **marks)
    return f"{TOP_MARK}\n\n{text}\n\n{FOOT_MARK}\n", page
