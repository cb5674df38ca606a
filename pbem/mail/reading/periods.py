"""This module reads a length of time or its last day: `a week`, `until Monday`, `until 5/1`."""

import re
from datetime import date, datetime, time, timedelta

from pbem.mail.reading.phrasebook import PHRASES
from pbem.mail.reading.wording import NUMBERS

_UNTIL = PHRASES.pattern("absence.until")
_FILLER = PHRASES.pattern("absence.fillers")
_DATE_WORDS = PHRASES.meanings("date_words")
_DAYS_IN = {unit: int(days) for unit, days in PHRASES.meanings("days_in").items()}
_UNIT = "|".join(map(re.escape, _DAYS_IN))
PERIOD = rf"(?:{_FILLER} ){{0,3}}(?:\w+ )?(?:{_FILLER} )?(?:{_UNIT})|{_UNTIL}(?: \w+){{1,5}}"
_DAY_OF_MONTH = re.compile(r"\d\d?[a-z]{0,2}")


def days_in(period: str, today: date) -> int | None:
    """This counts the days in folded words that fit `PERIOD`, unless they are vague."""
    telling = re.sub(rf"\b(?:{_UNTIL}|{_FILLER})\b", "", period).split()
    words = " ".join(_DATE_WORDS.get(word, word) for word in telling)
    if re.match(f"{_UNTIL} ", period):
        last = _day(words, today)
        if last and last <= today and _DAY_OF_MONTH.fullmatch(words):
            last = _day(words, (today.replace(day=1) + timedelta(31)).replace(day=1))
    else:
        count, _, unit = words.rpartition(" ")
        count = NUMBERS.get(count, count or "1")
        if count.isdecimal():
            return int(count[:9]) * _DAYS_IN[unit]
        last = _day(words, today, precision=("day", "week"))
    return (last - today).days if last and 0 < (last - today).days <= 366 else None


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
