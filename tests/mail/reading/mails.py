"""One text, sent in each of the ways that clients send it."""

from email.message import EmailMessage
from html import escape

from pbem.mail.reading.marks import FOOT_MARK, TOP_MARK, defuse
from tests.support.replies import wrapped

TURN = """It is your turn, Anna. Bob played:
move blue; take; guild b
Bob says: write to bob@example.org
say hello
help
Reply with a move, for example one of these, which the server has checked: move green
claim B1 white1 pay
"""


def marked(body=TURN):
    return f"{TOP_MARK}\n{defuse(body)}\n{FOOT_MARK}\n"


def as_html(text):
    return "".join(f"<div>{escape(line) or '<br>'}</div>\n" for line in text.splitlines())


def our_mail(body=TURN):
    message = plain(marked(body))
    html = f"<p>{TOP_MARK}</p>{defuse(as_html(body))}<p>{FOOT_MARK}</p>"
    message.add_alternative(html, "html")
    return message


def plain(text, **options):
    message = EmailMessage()
    message.set_content(text, **options)
    return message


def _in_charset(charset):
    return lambda text: plain(text.encode(charset, "replace").decode(charset), charset=charset)


def _flowed(text):
    lines = [
        wrapped(line, 30).replace("\n", " \n") if line[:1] != ">" else line
        for line in text.splitlines()
    ]
    return plain("\n".join(lines), params={"format": "flowed"})


def _signed(text):
    message = plain(text)
    message.add_attachment(b"move yellow", "application", "pgp-signature")
    message.set_type("multipart/signed")
    return message


def _with_picture(text):
    message = plain(text)
    message.add_attachment(b"\x89PNG" + bytes(300), "image", "png", filename="cat.png")
    return message


ENCODINGS = {
    "8bit": lambda text: plain(text, cte="8bit"),
    "html": lambda text: plain(as_html(text), subtype="html"),
    "quoted-printable": lambda text: plain(text, cte="quoted-printable"),
    "base64": lambda text: plain(text, cte="base64"),
    "iso-8859-2": _in_charset("iso-8859-2"),
    "windows-1250": _in_charset("windows-1250"),
    "flowed": _flowed,
    "signed": _signed,
    "picture": _with_picture,
}
