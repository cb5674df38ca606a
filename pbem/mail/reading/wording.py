"""This module cuts a line into sentences, clauses and words."""

import re

from msgspec import Struct

from pbem.folding import fold
from pbem.mail.reading.phrasebook import PHRASES

FILLERS = PHRASES.words("small_words.fillers")
EVERYDAY = FILLERS | PHRASES.words("small_words.round_a_command")
PLEASE = PHRASES.words("small_words.please")
NUMBERS = PHRASES.meanings("numbers")  # each word, with its number in digits

# These may say no, or name a colour or a piece.
_TELLING = "❌❎✖🚫⛔🛑👎❓❔🤔🤨😕🤷🙅✋🤚🖐⚠🔙🔄🗑🚧🔴🟥🔵🟦🟢🟩🟡🟨⚪➕➖♔-♟🐴🐎👑"
_FRIENDLY = re.compile(
    f"(?![{_TELLING}])[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f\u200d\ufffc]"
    r"|(?:(?<![^\W\d])[:;]|(?<!\w)=)-?[)DPp]++(?!\w)|:-?\)++|<3(?!\d)"
)
_PICTURE = re.compile(r"\[(?:cid|image):[^\]]*+\]|<[\w .-]++(?<=png|jpg|gif|peg)>", re.IGNORECASE)
_NUMBER_SIGN = re.compile(
    rf"\b{PHRASES.written_pattern('small_words.number_signs')} ?(?=\d)", re.IGNORECASE
)
_STRUCK = re.compile("[\u0335-\u0338]")
_MISREAD_LETTER = re.compile(r"[ÃÄÅĂĹ][^\x00-\x7f]")  # UTF-8 under the label of another charset
_APOSTROPHE = re.compile(r"(?<=\w)['’`´](?=\w)")
_CAPITALS = "".join(filter(str.isupper, map(chr, range(0x530))))  # Latin, Greek and Cyrillic
_SENTENCE = re.compile(
    rf"(?:[^.!?;…]|(?<=\d)(?<![^\W\d]\d)\.(?! ?[{_CAPITALS}])"
    r"|\.(?=[^\W\d]{2,3}\b))++[.!?;…]*+|[.!?;…]++"
)
_CLAUSE_END = re.compile(
    r"[,()\[\]–—]|(?<!\d):|:(?!\d\d)|\s(?:-++|/)\s|->|=>|→"
    rf"|\s(?={PHRASES.written_pattern('small_words.conjunctions')}\s)",
    re.IGNORECASE,
)
_WORD = re.compile(
    r"\b[a-z]\d\b|\d++(?:st|nd|rd|th|:\d\d)\b|(?P<suffix>(?<=[^\W\d_])\d\b)|(?:(?<!\S)-)?\d++"
    r"|(?:[^\W\d_]|[\ufffd\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff])++|\S",
    re.IGNORECASE,
)
_SILENT = set(".!;…\"'“”„‘’‚«»*_`-/=•·")


class Word(Struct, frozen=True):
    written: str
    folded: str
    is_suffix: bool = False  # it is a digit that ends the word before it


def sentences(line: str) -> list[str]:
    """This gives a line's sentences, without friendly emoji and the placeholders of pictures."""
    line = _FRIENDLY.sub(" , ", _PICTURE.sub(" ", _NUMBER_SIGN.sub("#", line)))
    line = _APOSTROPHE.sub("", _MISREAD_LETTER.sub("\ufffd", _STRUCK.sub("~", line)))
    return [each.strip(" ,") for each in _SENTENCE.findall(line) if each.strip(" ,")]


def clauses_of(sentence: str) -> list[str]:
    return [each.strip() for each in _CLAUSE_END.split(sentence) if words_of(each)]


def words_of(text: str) -> list[Word]:
    words = (Word(each[0], fold(each[0]), bool(each["suffix"])) for each in _WORD.finditer(text))
    return [word for word in words if word.folded.strip() and word.written not in _SILENT]


def plain_words(line: str) -> list[str]:
    """This gives the folded words of a whole line, without any punctuation."""
    clauses = (clause for sentence in sentences(line) for clause in clauses_of(sentence))
    return [word.folded for clause in clauses for word in words_of(clause)]
