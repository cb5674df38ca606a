"""What people type, made clean or refused."""

import re
import unicodedata
from functools import cache
from zoneinfo import available_timezones

import email_validator

from pbem.resources import LANGUAGES
from pbem.service.problems import Problem, require

MAX_NAME = 40
MAX_REMARK = 500
MAX_NOTES = 2000

# These would reverse the text that follows a name or a remark.
_DIRECTION_CONTROLS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"

# A trial or a home network may use these; the library documents this way to allow them.
for _name in {"localhost", "local", "test"} & set(email_validator.SPECIAL_USE_DOMAIN_NAMES):
    email_validator.SPECIAL_USE_DOMAIN_NAMES.remove(_name)


def one_line(text: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(
        each
        for each in spaced
        if unicodedata.category(each) not in ("Cc", "Cs") and each not in _DIRECTION_CONTROLS
    ).strip()


def within(text: str, limit: int) -> str:
    require(len(text) <= limit, "too-long", start=text[:20], limit=limit)
    return text


def clean_name(name: str) -> str:
    require(one_line(name), "name-missing")
    return within(one_line(name), MAX_NAME)


def clean_email(address: str) -> str:
    address = one_line(address).lower()
    if address.endswith(">"):  # pasted with its name
        address = address[:-1].rpartition("<")[2].strip()
    try:
        checked = email_validator.validate_email(
            address.removeprefix("mailto:"),
            check_deliverability=False,
            allow_smtputf8=False,
            globally_deliverable=not address.endswith("@localhost"),
        )
    except email_validator.EmailNotValidError:
        raise Problem("bad-email", email=address[:80]) from None
    return str(checked.ascii_email)


def clean_language(language: str) -> str:
    """`CS`, `cs-CZ` and `cs_CZ.UTF-8` are all Czech."""
    code = language.strip().replace("-", "_").lower()
    matches = [each for each in LANGUAGES if each.lower() in (code, code.partition("_")[0])]
    require(matches, "bad-language", language=language[:40], known=", ".join(LANGUAGES))
    return matches[-1]


@cache
def timezones() -> dict[str, str]:
    return {zone.lower(): zone for zone in sorted(available_timezones() - {"localtime", "Factory"})}


def clean_timezone(zone: str) -> str:
    key = zone.strip().replace(" ", "_").lower()
    require(key in timezones(), "bad-timezone", zone=zone[:60])
    return timezones()[key]


def in_range(number: int, low: int, high: int) -> int:
    require(low <= number <= high, "bad-number", given=number, low=low, high=high)
    return number


def whole_number(text: str, low: int, high: int) -> int:
    digits = text.strip()
    require(
        digits.isdecimal() and len(digits) < 10, "bad-number", given=digits[:20], low=low, high=high
    )
    return in_range(int(digits), low, high)


def comparable(text: str) -> str:
    """In lower case, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    return " ".join(re.findall(r"[^\W_]+", plain))
