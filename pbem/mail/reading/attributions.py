"""Knows the header of a quotation by its shape, in any language."""

import re
from itertools import takewhile

from pbem.mail.reading.quoting import Kind, Line

_MOST_FIELDS = 8
_MOST_WRAPPED = 5
_ADDRESS = re.compile(r"[\w\"]@[\w-]++\.\w")
_TIME = re.compile(r"(?<!\d)\d{1,2}[:.h]\d\d(?!\d)")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)|\d[/.]\d\d?[/.]\d\d")
_FIELD = re.compile(r"\*{0,2}[^\W\d]{1,20}+(?:[ -][^\W\d]{1,20}+)?\*{0,2}\s?[:：](?!//)")
_TITLED_RULE = re.compile(r"-{5,}+ ?(?!BEGIN PGP SIGNED)\w[^\n]{0,60}-{5}")


def has_address(text: str) -> bool:
    return bool(_ADDRESS.search(text))


def header_length(lines: list[Line], start: int) -> int:
    """How many lines from here on introduce a quotation; 0 if they do not."""
    ahead = lines[start : start + _MOST_FIELDS]
    texts = list(takewhile(lambda line: line.kind is Kind.TEXT, ahead))
    if not texts:
        return 0
    if _TITLED_RULE.match(texts[0].text):
        return 1 + _fields(texts[1:])
    return _fields(texts) or _sentence(texts[:_MOST_WRAPPED])


def _fields(lines: list[Line]) -> int:
    """`From:`, `Sent:`, `To:` and so on."""
    fields = list(takewhile(_FIELD.match, (line.text for line in lines)))
    telling = len(fields) > 1 and any(has_address(each) or _TIME.search(each) for each in fields)
    return len(fields) if telling else 0


def _sentence(lines: list[Line]) -> int:
    """`On DATE at TIME, NAME <ADDRESS> wrote:`, which may be wrapped."""
    text = lines[0].text
    if not (has_address(text) or _YEAR.search(text) or _TIME.search(text)):
        return 0
    length = 1
    while not text.endswith((":", "：")):
        if length == len(lines) or lines[length].apart:
            return 0
        text, length = f"{text} {lines[length].text}", length + 1
    return length if has_address(text) or (_YEAR.search(text) and _TIME.search(text)) else 0
