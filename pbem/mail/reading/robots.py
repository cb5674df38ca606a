"""This module knows mail that no person wrote, by RFC 3834 and by the habits of servers."""

import re

from pbem.folding import fold
from pbem.mail.reading.marks import TOP_MARK
from pbem.mail.reading.message import Part, decode_words
from pbem.mail.reading.phrasebook import PHRASES

NOTICE_BYTES = 32 * 1024  # a server says what went wrong at the start
REPORTS = ("message/delivery-status", "message/global-delivery-status")
COPIES = ("message/rfc822", "message/global", "text/rfc822-headers", "message/global-headers")
FAILURE = re.compile(
    r"(?:not|n't) (?:be |been )?delivered|(?:unable|able|failed) to deliver|undeliver"
    r"|delivery (?:has )?fail|user unknown|unknown user|no such user|did not reach"
    r"|\b[45]\d\d[ -][45]\.\d{1,3}\.\d",
    re.IGNORECASE,
)

# A person's reply begins with "Re:" or the like, so these count only at the subject's start.
_AWAY_SUBJECT = re.compile(PHRASES.pattern("robots.away_subjects"))
_FAILURE_SUBJECT = re.compile(PHRASES.pattern("robots.failure_subjects"))
_REACTED = re.compile(
    rf"\s*+(?:.*+\n\s*+)?.*{PHRASES.pattern('robots.reactions')}:?\s*$", re.MULTILINE
)
_ANSWER_SUBJECT = re.compile(r"[a-z]{1,4} ?:")
_TAG = re.compile(r"\A\[[^\]]*+\] ?")
_SMTP_TRANSCRIPT = re.compile(r"^[ \t]*+RCPT TO:", re.MULTILINE)
_DAEMON = re.compile(r"(?:^|[<\s\"])mailer[-_.]?daemon(?:[@>\"]| <>|$)", re.IGNORECASE)
_POSTMASTER = re.compile(r"post_?master@")
_COPY_BEGINS = re.compile(
    rf"^[ >]{{0,4}}(?:received|return-path|message-id|dkim-signature):|{re.escape(TOP_MARK)}",
    re.IGNORECASE | re.MULTILINE,
)


def is_automatic(mail: Part, envelope_sender: str | None) -> bool:
    return (
        _is_empty(envelope_sender)
        or bool(_DAEMON.search(envelope_sender or ""))
        or ("return-path" in mail and _is_empty(mail.get("return-path", "")))
        or mail.keyword("auto-submitted") not in ("", "no")
        or mail.keyword("precedence") in ("bulk", "junk", "list")
        or mail.keyword("x-auto-response-suppress") == "all"
        or mail.kind == "multipart/report"
        or is_away_notice(mail)
        or is_delivery_notice(mail)
    )


def is_reaction(mail: Part, text: str) -> bool:
    """A reaction is an emoji that was pressed, not typed: Gmail's, RFC 9078's or Outlook's."""
    return bool(_REACTED.match(fold(text[:300]))) or any(
        part.kind == "text/vnd.google.email-reaction+json"
        or part.keyword("content-disposition") == "reaction"
        for part in mail.walk()
    )


def _is_empty(address: str | None) -> bool:
    return address is not None and not address.strip("<> ")


def is_away_notice(mail: Part) -> bool:
    return (
        any(mail.keyword(name) not in ("", "no") for name in ("x-autoreply", "x-autorespond"))
        or "auto_reply" in (mail.keyword("precedence"), mail.keyword("x-precedence"))
        or mail.keyword("x-apple-action") == "vacation"
        or bool(_AWAY_SUBJECT.match(_subject(mail)))
    )


def is_delivery_notice(mail: Part) -> bool:
    return (
        "x-failed-recipients" in mail
        or mail.parameter("report-type") == "delivery-status"
        or any(part.kind in REPORTS for part in mail.walk())
        or bool(_DAEMON.search(mail.get("from", "")))
        or bool(_FAILURE_SUBJECT.match(_subject(mail)))
        or _reads_like_a_failure(mail)
    )


def _reads_like_a_failure(mail: Part) -> bool:
    """People write about lost mail too, so words alone are not enough."""
    notice, copy = notice_and_copy(mail)
    quotes_us = copy.startswith(TOP_MARK)
    if FAILURE.search(notice) and _SMTP_TRANSCRIPT.search(notice) and not quotes_us:
        return True
    if _ANSWER_SUBJECT.match(_subject(mail)):
        return False
    senders = mail.addresses("from", "return-path")
    signs = (
        FAILURE.search(notice),
        copy and not quotes_us,
        any(map(_POSTMASTER.match, senders)) or _DAEMON.search(mail.get("return-path", "")),
    )
    return sum(map(bool, signs)) >= 2


def notice_and_copy(mail: Part) -> tuple[str, str]:
    """This gives what a server says in its own words, and what it returns of the failed mail."""
    leaves = [part for part in mail.walk() if not part.children]
    own = [part for part in leaves if part.kind.startswith(("text/plain", "multipart/"))]
    notice = _start_of(own or [part for part in leaves if part.kind == "text/html"])
    cut = begins.start() if (begins := _COPY_BEGINS.search(notice)) else len(notice)
    return notice[:cut], notice[cut:] + _start_of([each for each in leaves if each.kind in COPIES])


def _start_of(parts: list[Part]) -> str:
    return "\n".join(part.text(NOTICE_BYTES) for part in parts[:3])


def _subject(mail: Part) -> str:
    return _TAG.sub("", fold(decode_words(mail.get("subject", ""))))
