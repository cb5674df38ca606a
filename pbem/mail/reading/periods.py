"""This module reads a stretch of days: `a week`, `until 5/1`, `from Saturday until Monday`."""

import re
from datetime import date, datetime, time, timedelta

from pbem.mail.reading.phrasebook import PHRASES
from pbem.mail.reading.wording import NUMBERS

_UNTIL = PHRASES.pattern("absence.until")
_FILLER = PHRASES.pattern("absence.fillers")
_DATE_WORDS = PHRASES.meanings("date_words")
_DAYS_IN = {unit: int(days) for unit, days in PHRASES.meanings("days_in").items()}
_UNIT = "|".join(map(re.escape, _DAYS_IN))
_FROM, _TO = PHRASES.pattern("absence.from"), PHRASES.pattern("terms.to")
_LENGTH = rf"(?:{_FILLER} ){{0,3}}(?:\w+ )?(?:{_FILLER} )?(?:{_UNIT})"
_WORDS = r"(?: \w+){1,5}"
PERIOD = (
    rf"{_FROM}{_WORDS}? (?:(?:{_UNTIL}|{_TO}){_WORDS}|{_LENGTH})"
    rf"|{_LENGTH}(?: {_FROM}{_WORDS})?|{_UNTIL}{_WORDS}"
)
_LATER = (
    re.compile(
        rf"{_FROM} (?P<first>.+?) (?:(?:{_UNTIL}|{_TO}) (?P<last>.+)|(?P<length>{_LENGTH}))"
    ),
    re.compile(rf"(?P<length>{_LENGTH}) {_FROM} (?P<first>.+)"),
)
_LONGEST_NOTICE = 300  # days; a date that has just passed is read as next year's
_DAY_OF_MONTH = re.compile(r"\d\d?[a-z]{0,2}")


def first_day_and_length(period: str, today: date) -> tuple[date, int | None]:
    """This reads folded words that fit `PERIOD`. The length is None if they are vague."""
    later = next((found.groupdict() for e in _LATER if (found := e.fullmatch(period))), None)
    if later is None:
        return today, days_in(period, today)
    first = _coming_day(later["first"], today)
    if first is None or not 0 <= (first - today).days <= _LONGEST_NOTICE:
        return today, None
    if later["length"]:
        return first, days_in(later["length"], first)
    last = _coming_day(later["last"], first)
    return first, (last - first).days + (first > today) if last and last > first else None


def days_in(period: str, today: date) -> int | None:
    if re.match(f"{_UNTIL} ", period):
        last = _coming_day(period, today)
    else:
        count, _, unit = _telling(period).rpartition(" ")
        count = NUMBERS.get(count, count or "1")
        if count.isdecimal():
            return int(count[:9]) * _DAYS_IN[unit]
        last = _day(_telling(period), today, precision=("day", "week"))
    return (last - today).days if last and 0 < (last - today).days <= 366 else None


def _telling(text: str) -> str:
    words = re.sub(rf"\b(?:{_UNTIL}|{_FILLER})\b", "", text).split()
    return " ".join(_DATE_WORDS.get(word, word) for word in words)


def _coming_day(text: str, today: date) -> date | None:
    """A day of the month that has passed is next month's."""
    day = _day(words := _telling(text), today)
    if day and day <= today and _DAY_OF_MONTH.fullmatch(words):
        return _day(words, (today.replace(day=1) + timedelta(31)).replace(day=1))
    return day


def _day(words: str, today: date, precision: tuple[str, ...] = ("day",)) -> date | None:
    """This gives the day that the words name. `February` and `next week` name none."""
    from dateparser.date import DateDataParser  # it is slow to import, and few replies need it

    settings = {
        "RELATIVE_BASE": datetime.combine(today, time()),
        "PREFER_DATES_FROM": "future",
        "DATE_ORDER": "YMD" if re.match(r"\d{4} ", words) else "DMY",
    }
    languages = PHRASES.folded("absence.date_languages")
    found = DateDataParser(languages, settings=settings).get_date_data(words)
    return found.date_obj.date() if found.date_obj and found.period in precision else None
