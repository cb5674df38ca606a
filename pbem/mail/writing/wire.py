"""A mail's view as a MIME message."""

from typing import Any

from pbem.mail.reading.marks import FOOT_MARK, TOP_MARK, defuse
from pbem.mail.writing import mime
from pbem.mail.writing.reply_links import ReplyLinks
from pbem.mail.writing.views import Button, MailView
from pbem.present.templating import render

_PICTURE_ID = "board@pbem"


def to_bytes(
    view: MailView, headers: dict[str, Any], replies: ReplyLinks, footer: list[Button]
) -> bytes:
    text, html = _bodies(view, replies, footer)
    page = [mime.text_part("html", html)]
    if view.picture:
        page.append(mime.file_part("image/png", view.picture, "board.png", _PICTURE_ID))
    body = mime.multipart(
        "alternative", mime.text_part("plain", text), mime.multipart("related", *page)
    )
    logs = (mime.file_part("application/jsonl", log, name) for name, log in view.logs.items())
    return mime.message(headers, mime.multipart("mixed", body, *logs))


def _bodies(view: MailView, replies: ReplyLinks, footer: list[Button]) -> tuple[str, str]:
    """Users' text is defused before the marks go on, so that nothing inside can fake one."""
    words = replies.words
    context = {"mail": view, "replies": replies, "footer": footer, "picture_id": _PICTURE_ID}
    marks = {"top_mark": TOP_MARK, "foot_mark": FOOT_MARK}
    text = defuse(render("mail/body.txt", words, **context)).strip()
    html = defuse(render("mail/body.html", words, **context))
    page = render("mail/frame.html", words, body=html, mail=view, **marks)
    return f"{TOP_MARK}\n\n{text}\n\n{FOOT_MARK}\n", page
