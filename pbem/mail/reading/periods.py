"""A length of time or its last day, as people write them: `a week`, `until Monday`, `do 5. 1.`"""

import re
from datetime import date, timedelta
from functools import cache

from babel.dates import get_day_names, get_month_names

from pbem.mail.reading.lexicon import SENSES
from pbem.notation.vocabulary import fold
from pbem.resources import LANGUAGES

_UNITS = {
    r"days?|den|dn[yiu]": 1,
    r"weekend|vikend": 3,
    r"weeks?|tyden|tydn[yu]": 7,
    "fortnight": 14,
}
_UNIT = "|".join(_UNITS)
PERIOD = (
    rf"(?:(?:for|na) )?(?:the )?(?:next |a )?(?:\w+ )?(?:{_UNIT})"
    r"|(?:until|till|til|through|do)(?: \w+){1,5}"
)
_TOMORROW = ("tomorrow", "zitra", "zitrka")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)$")
_STEM = 3


def days_in(period: str, today: date) -> int | None:
    """`period` is folded words that fit `PERIOD`. In a date of numbers the day comes first."""
    words = [_ORDINAL.sub("", word) for word in period.split()]
    numbers = [int(each) for word in words if (each := SENSES.get(word, word)).isdecimal()]
    if words[0] not in ("until", "till", "til", "through", "do"):
        unit = next(days for names, days in _UNITS.items() if re.fullmatch(names, words[-1]))
        is_vague = len(words) > 1 and words[-2] in ("few", "several", "some", "par", "nekolik")
        return None if is_vague else unit * (numbers[0] if numbers else 1)
    last = _date_in(words, numbers, today)
    return (last - today).days if last and last > today else None


def _date_in(words: list[str], numbers: list[int], today: date) -> date | None:
    month = next((_months()[word] for word in words if word in _months()), None)
    if numbers and numbers[0] > 2000:
        numbers = numbers[::-1]
    if numbers:
        return _next_date(today, numbers[0], month or next(iter(numbers[1:]), None))
    if any(word in _TOMORROW for word in words):
        return today + timedelta(1)
    weekday = next((_weekdays()[w[:_STEM]] for w in words if w[:_STEM] in _weekdays()), None)
    return None if weekday is None else today + timedelta((weekday - today.weekday() - 1) % 7 + 1)


def _next_date(today: date, day: int, month: int | None) -> date | None:
    coming = (today + timedelta(days) for days in range(1, 367))
    return next((each for each in coming if each.day == day and month in (None, each.month)), None)


@cache
def _months() -> dict[str, int]:
    return {
        fold(name).rstrip("."): number
        for language in LANGUAGES
        for names in (
            get_month_names("wide", "format", language),
            get_month_names("wide", "stand-alone", language),
            get_month_names("abbreviated", "format", language),
        )
        for number, name in names.items()
    }


@cache
def _weekdays() -> dict[str, int]:
    """By their first letters, which Czech does not inflect."""
    return {
        fold(name)[:_STEM]: number
        for language in LANGUAGES
        for number, name in get_day_names("wide", "format", language).items()
    }
