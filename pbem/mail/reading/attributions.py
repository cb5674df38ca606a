"""This module knows the header of a quotation by its shape, in any language."""

import re
from itertools import takewhile

from msgspec.structs import replace

from pbem.mail.reading.marks import INVISIBLES
from pbem.mail.reading.phrasebook import PHRASES
from pbem.mail.reading.quoting import LineKind, MailLine

_MOST_FIELDS = 8
_MOST_WRAPPED = 5
_LONGEST = 500
_ADDRESS = re.compile(r"[\w\"]@[\w-]++\.\w")
_TIME = re.compile(r"(?<!\d)\d{1,2}[:.h]\d\d(?!\d)")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)|\d[/.]\d\d?[/.]\d\d")
_WROTE = re.compile(rf"(?:>|{PHRASES.written_pattern('quotations.wrote')})\s?[:：]$")
_FIELD = re.compile(r"\*{0,2}[^\W\d]{1,20}+(?:[ -][^\W\d]{1,20}+)?\*{0,2}\s?[:：](?!//)")
_FROM = re.compile(rf"\**{PHRASES.written_pattern('quotations.from')}\**\s?:", re.IGNORECASE)
_TITLE = re.compile(
    r"-{2,}+ ?\w[^\n]{0,60}-{2}|" + PHRASES.written_pattern("quotations.forwarded"), re.IGNORECASE
)
_QUOTING_TITLE = re.compile(PHRASES.written_pattern("quotations.titles"), re.IGNORECASE)


def header_length(lines: list[MailLine], start: int) -> int:
    """This counts the lines from here on that introduce a quotation, which may be none."""
    ahead = takewhile(lambda line: line.kind is LineKind.TEXT, lines[start : start + _MOST_FIELDS])
    short = takewhile(lambda line: len(line.text) < _LONGEST, ahead)
    texts = [replace(line, text=line.text.translate(INVISIBLES)) for line in short]
    if not texts:
        return 0
    if _TITLE.match(texts[0].text):
        fields = _fields(texts[1:])
        return 1 + fields if fields or _QUOTING_TITLE.search(texts[0].text) else 0
    if len(texts) == 1 < len(lines) - start and _FROM.match(texts[0].text):
        return 1  # alone, but straight above a quotation
    return _fields(texts) or _sentence(texts[:_MOST_WRAPPED])


def _fields(lines: list[MailLine]) -> int:
    """`From:`, `Sent:`, `To:` and so on; but not a signature's `Phone:` and `Mail:`."""
    fields = list(takewhile(_FIELD.match, (line.text for line in lines)))
    signs = sum(any(map(sign.search, fields)) for sign in (_ADDRESS, _TIME))
    if len(fields) < 2 or not signs:
        return 0
    if any(map(_FROM.match, fields)):
        return len(fields) if _FROM.match(fields[0]) or _is_dated(fields[0]) else 0
    return len(fields) if signs == 2 and len(fields) > 2 else 0


def _sentence(lines: list[MailLine]) -> int:
    """`On DATE at TIME, NAME <ADDRESS> wrote:`, which may be wrapped."""
    text = lines[0].text
    if not any(sign.search(text) for sign in (_ADDRESS, _YEAR, _TIME)):
        return 0
    length = 1
    while not text.endswith((":", "：")):
        # A line with the date begins the header, and what stands above it is the sender's.
        if length == len(lines) or lines[length].apart or _is_dated(lines[length].text):
            return 0
        text, length = f"{text} {lines[length].text}", length + 1
    signs = (_ADDRESS.search(text), _YEAR.search(text), _TIME.search(text), _WROTE.search(text))
    return length if sum(map(bool, signs)) >= 2 else 0


def _is_dated(text: str) -> bool:
    return bool(_YEAR.search(text) and _TIME.search(text))
