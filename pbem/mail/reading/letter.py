"""This module reads what the server needs to know of a mail from its bytes."""

import hashlib
import json
import re

from msgspec import Struct

from pbem.mail.reading.body import Body, read_body
from pbem.mail.reading.message import Part, decode_words, parse, parse_start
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
    """This may raise `OverLimit`. An unknown envelope sender is `None`, an empty one "" or "<>"."""
    mail = parse(raw)
    return _letter(mail, envelope_sender, read_body(mail))


def read_headers(raw: bytes, envelope_sender: str | None = None) -> Letter:
    """This reads the headers alone, whatever limit the mail is over."""
    return _letter(parse_start(raw), envelope_sender, Body())


def _letter(mail: Part, envelope_sender: str | None, body: Body) -> Letter:
    senders = mail.addresses("from")
    return Letter(
        sender=senders[0] if len(senders) == 1 else "",
        sender_name=decode_words(mail.get("from", "").rpartition("<")[0]).strip('"'),
        recipients=mail.addresses(*_RECIPIENT_FIELDS),
        message_id=next(iter(_ids(mail, "message-id")), ""),
        references=_references(mail),
        subject=decode_words(mail.get("subject", "")),
        fingerprint=_fingerprint(mail, body.text),
        automatic=is_automatic(mail, envelope_sender) or is_reaction(mail, body.text),
        body=body,
    )


def _ids(mail: Part, name: str) -> list[str]:
    return MESSAGE_ID.findall(mail.get(name, ""))


def _references(mail: Part) -> tuple[str, ...]:
    ids = [*_ids(mail, "in-reply-to"), *reversed(_ids(mail, "references"))]
    return tuple(dict.fromkeys(ids))[:_MAX_REFERENCES]


def _fingerprint(mail: Part, text: str) -> str:
    """This covers only what the sender wrote, since relays add headers and change encodings."""
    lines = text.strip().splitlines()
    written = [
        mail.addresses("from"),
        mail.addresses("to", "cc"),
        [mail.get(name, "") for name in ("message-id", "date", "in-reply-to")],
        decode_words(mail.get("subject", "")),
        [line.split() for line in lines[:_LINES_APART]],
        *([" ".join(lines[_LINES_APART:]).replace(" ", "")] if lines[_LINES_APART:] else []),
    ]
    return hashlib.sha256(json.dumps(written).encode()).hexdigest()
