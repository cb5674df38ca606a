"""This module reads a notice that a mail was not delivered, whether or not it follows RFC 3464."""

import re

from msgspec import Struct

from pbem.mail.reading.letter import MESSAGE_ID
from pbem.mail.reading.limits import OverLimit
from pbem.mail.reading.message import Part, decode_words, parse, parse_start, printable_line
from pbem.mail.reading.robots import (
    FAILURE,
    NOTICE_BYTES,
    REPORTS,
    is_away_notice,
    is_delivery_notice,
    notice_and_copy,
)

_MAX_REASON = 200
_OTHER_REPORTS = ("feedback-report", "disposition-notification")
_ADDRESS = re.compile(r"(?<![\w.+=-])[\w.+=-]++@[\w-]++(?:\.[\w-]++)++")
_STATUS = re.compile(r"(?<![\w.])([45])\.[0-7]\.\d{1,3}(?!\.?\d)")
_SMTP_CODE = re.compile(r"(?:^|[\s:\[(])(4[25]\d|5[0-5]\d)[ -]", re.MULTILINE)
_DELAY = re.compile(
    r"delay|warning only|only a warning|will (?:be )?retr|(?:keep|continue|still) (?:re)?trying"
    r"|not yet been delivered|temporar",
    re.IGNORECASE,
)
_FULL = re.compile(r"\bfull\b(?! details)|quota|exceeded the local limit", re.IGNORECASE)
_FINAL = re.compile(r"permanent(?:ly| error| fail| fatal)", re.IGNORECASE)


class Bounce(Struct, frozen=True):
    permanent: bool
    reason: str
    recipients: tuple[str, ...]
    message_ids: tuple[str, ...]  # of the mail that came back
    status: str = ""  # as a standard report gives it
    subject: str = ""  # of the mail that came back


def read_bounce(raw: bytes) -> Bounce | None:
    """None for anything else: an away notice, a complaint, a receipt or a person's mail."""
    mail = _as_much_as_allowed(raw)
    if is_away_notice(mail) or _is_other_report(mail) or not is_delivery_notice(mail):
        return None
    notice, copy = notice_and_copy(mail)
    reports = (part for part in mail.walk() if part.kind in REPORTS)
    report = next((part.text(NOTICE_BYTES) for part in reports), notice)
    actions = {action.lower().partition(" ")[0] for action in _fields(report, "action")}
    if actions and actions <= {"delivered", "relayed", "expanded", "deliverable"}:
        return None
    subject = decode_words(mail.get("subject", ""))
    return Bounce(
        permanent=_is_permanent(actions, report, f"{subject}\n{notice}"),
        reason=printable_line(_reason(report, notice) or subject)[:_MAX_REASON],
        recipients=_recipients(mail, report, notice),
        message_ids=_message_ids(mail, copy),
        status=next(iter(_fields(report, "status")), "")[:_MAX_REASON],
        subject=decode_words(next(iter(_fields(copy, r"[ >]{0,4}subject")), "")),
    )


def _as_much_as_allowed(raw: bytes) -> Part:
    try:
        return parse(raw)
    except OverLimit:
        return parse_start(raw, NOTICE_BYTES)


def _is_other_report(mail: Part) -> bool:
    declared = mail.parameter("report-type")
    return declared in _OTHER_REPORTS or any(p.kind.endswith(_OTHER_REPORTS) for p in mail.walk())


def _fields(text: str, name: str) -> list[str]:
    pattern = rf"^{name}:[ \t]*+(.*+(?:\n[ \t].*+)*+)"
    return [
        printable_line(value) for value in re.findall(pattern, text, re.IGNORECASE | re.MULTILINE)
    ]


def _is_permanent(actions: set[str], report: str, notice: str) -> bool:
    """In doubt it is not: a permanent bounce may stop a player's mail."""
    if actions == {"delayed"}:
        return False
    if statuses := _STATUS.findall(" ".join(_fields(report, "status"))):
        return "5" in statuses
    final = "failed" in actions or bool(_FINAL.search(notice))
    if _DELAY.search(notice) and not final:
        return False
    if code := _STATUS.search(notice) or _SMTP_CODE.search(notice):
        return code[1].startswith("5")
    return final or not _FULL.search(notice)


def _reason(report: str, notice: str) -> str:
    diagnoses = [each.split(";", 1)[-1] for each in _fields(report, "diagnostic-code")]
    lines = notice.splitlines()
    signs = (_STATUS, _SMTP_CODE, _FULL, FAILURE)
    telling = (line for sign in signs for line in lines if sign.search(line))
    return next(filter(str.strip, diagnoses), "") or next(telling, "")


def _recipients(mail: Part, report: str, notice: str) -> tuple[str, ...]:
    named = [
        *_fields(report, "original-recipient"),
        *_fields(report, "final-recipient"),
        *mail.get_all("x-failed-recipients", []),
    ]
    ours = mail.addresses("to")
    found = _ADDRESS.findall(" ".join(named).lower()) or [
        address for address in _ADDRESS.findall(notice.lower()) if address not in ours
    ]
    return tuple(dict.fromkeys(found))


def _message_ids(mail: Part, copy: str) -> tuple[str, ...]:
    fields = [
        *_fields(copy, r"[ >]{0,4}(?:x-microsoft-original-)?message-id"),
        mail.get("in-reply-to", ""),
    ]
    return tuple(dict.fromkeys(MESSAGE_ID.findall(" ".join(fields))))
