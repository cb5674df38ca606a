"""The bytes of a mail to what the server needs to know of it."""

import hashlib
import json
import re

from msgspec import Struct

from pbem.mail.reading.body import Body, read_body
from pbem.mail.reading.decoding import decode_words
from pbem.mail.reading.parts import Headers, MimePart, read_top, read_tree
from pbem.mail.reading.robots import is_automatic, is_reaction

# Printable ASCII that opens no encoded word, and short enough for one header line.
MESSAGE_ID = re.compile(r"<(?:(?!=\?)[!-;=?-~]){1,250}+>")
_MAX_REFERENCES = 50
_LINES_APART = 5000  # a fingerprint takes the rest as one, which is quicker
_RECIPIENT_FIELDS = ("delivered-to", "x-original-to", "envelope-to", "to", "cc")


class Letter(Struct, frozen=True):
    sender: str  # empty unless From holds exactly one address
    sender_name: str
    recipients: tuple[str, ...]
    message_id: str
    references: tuple[str, ...]  # the nearest first
    subject: str
    fingerprint: str  # the same for every copy of one mail
    automatic: bool
    body: Body


def read_letter(raw: bytes, envelope_sender: str | None = None) -> Letter:
    """Raises `OverLimit`. The envelope sender is `None` if unknown, and "" or "<>" if empty."""
    mail = read_tree(raw)
    return _letter(mail, envelope_sender, read_body(mail))


def read_headers(raw: bytes, envelope_sender: str | None = None) -> Letter:
    """What the headers alone tell, whatever limit the mail is over."""
    return _letter(MimePart(read_top(raw).headers, memoryview(b"")), envelope_sender, Body())


def _letter(mail: MimePart, envelope_sender: str | None, body: Body) -> Letter:
    headers = mail.headers
    senders = headers.addresses("from")
    return Letter(
        sender=senders[0] if len(senders) == 1 else "",
        sender_name=decode_words(headers.first("from").rpartition("<")[0]).strip('"'),
        recipients=headers.addresses(*_RECIPIENT_FIELDS),
        message_id=next(iter(_ids(headers, "message-id")), ""),
        references=_references(headers),
        subject=decode_words(headers.first("subject")),
        fingerprint=_fingerprint(headers, body.text),
        automatic=is_automatic(mail, envelope_sender) or is_reaction(mail, body.text),
        body=body,
    )


def _ids(headers: Headers, name: str) -> list[str]:
    return MESSAGE_ID.findall(headers.first(name))


def _references(headers: Headers) -> tuple[str, ...]:
    ids = [*_ids(headers, "in-reply-to"), *reversed(_ids(headers, "references"))]
    return tuple(dict.fromkeys(ids))[:_MAX_REFERENCES]


def _fingerprint(headers: Headers, text: str) -> str:
    """Only what the sender wrote: relays add headers, and change encodings and line ends."""
    lines = text.strip().splitlines()
    written = [
        headers.addresses("from"),
        headers.addresses("to", "cc"),
        [headers.first(name) for name in ("message-id", "date", "in-reply-to")],
        decode_words(headers.first("subject")),
        [line.split() for line in lines[:_LINES_APART]],
        *([" ".join(lines[_LINES_APART:]).replace(" ", "")] if lines[_LINES_APART:] else []),
    ]
    return hashlib.sha256(json.dumps(written).encode()).hexdigest()
