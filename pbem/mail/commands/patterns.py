"""This module makes each command's pattern from its phrases in `config/locales`."""

import re

from pbem.mail.reading.clauses import ADDRESS_WORD
from pbem.mail.reading.periods import PERIOD
from pbem.mail.reading.phrasebook import PHRASES
from pbem.mail.reading.wording import plain_words
from pbem.resources import LANGUAGES

LANGUAGE_NAMES = PHRASES.meanings("languages")
LANGUAGE_CODES = {" ".join(plain_words(code)): code for code in LANGUAGES}

_OF_TITLE = rf"(?!(?:{PHRASES.pattern('terms.with')}|{PHRASES.pattern('terms.for')})\b|\d)\w+"
_SLOTS = {
    "game": rf"{_OF_TITLE}(?: {_OF_TITLE}){{0,4}}",
    "text": ".+",
    "word": r"\w+",
    "words": r"\w+(?: \w+){0,3}",
    "address": f"(?:< )?{ADDRESS_WORD}(?: >)?",
    "table": r"\w+ \d+",
    "size": r"\w+",
    "period": PERIOD,
    "language": "|".join(map(re.escape, LANGUAGE_NAMES)),
    "code": "|".join(LANGUAGE_CODES),
    "hours": r"\d+",
    "quiet_from": r"\d\d?",
    "quiet_until": r"\d\d?",
    **{name: PHRASES.pattern(f"terms.{name}") for name in ("on", "off", "scored")},
}
PATTERNS = {
    name: PHRASES.pattern(f"commands.{name}", **_SLOTS) + r"(?!\S)"
    for name in PHRASES.keys_of("commands")
}
