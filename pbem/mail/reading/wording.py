"""A line as sentences, clauses and words."""

import re

from msgspec import Struct

from pbem.notation.vocabulary import fold

GARBLED = "\ufffd"

_TELLING = (
    "❌❎✖🚫⛔🛑👎❓❔🤔🤨😕🤷🙅✋🤚🖐⚠🔙🔄🗑🚧🔴🟥🔵🟦🟢🟩🟡🟨⚪➕➖"  # may say no, or name a die
)
_FRIENDLY = re.compile(
    f"(?![{_TELLING}])[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f\u200d\ufffc]"
    r"|(?<![^\W\d])[:;=]-?[)DPp]++(?!\w)|:-?\)++|<3(?!\d)"
)
_PICTURE = re.compile(r"\[(?:cid|image):[^\]]*+\]|<[\w .-]++(?<=png|jpg|gif|peg)>", re.IGNORECASE)
_STRUCK = re.compile("[\u0335-\u0338]")
_APOSTROPHE = re.compile(r"(?<=\w)['’`´](?=\w)")
_SENTENCE = re.compile(
    r"(?:[^.!?;…]|(?<=\d)(?<![^\W\d]\d)\.(?! ?[A-ZČŘŠŽ])|\.(?=[^\W\d]{2,3}\b))++[.!?;…]*+|[.!?;…]++"
)
_CLAUSE_END = re.compile(
    r"[,()\[\]–—]|(?<!\d):|:(?!\d\d)|\s(?:-++|/)\s|->|=>|→"
    r"|\s(?=(?:but|because|since|if|unless|otherwise|so that|ale|protože|protoze|pokud|jestli"
    r"|jinak|ať|abych)\s)",
    re.IGNORECASE,
)
_WORD = re.compile(
    rf"(?:white|b[ií]l[^\W\d]+|\b[a-z])\d\b|\d++(?:st|nd|rd|th|:\d\d)\b|(?:(?<!\S)-)?\d++"
    rf"|(?:[^\W\d_]|[{GARBLED}\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff])++|\S",
    re.IGNORECASE,
)
_SILENT = set(".!;…\"'“”„‘’‚«»*_`-/=•·")


class Word(Struct, frozen=True):
    written: str
    folded: str


def sentences(line: str) -> list[str]:
    """Without friendly emoji and the placeholders of pictures."""
    line = _FRIENDLY.sub(" , ", _PICTURE.sub(" ", line))
    line = _APOSTROPHE.sub("", _STRUCK.sub("~", line))
    return [each.strip(" ,") for each in _SENTENCE.findall(line) if each.strip(" ,")]


def clauses_of(sentence: str) -> list[str]:
    return [each.strip() for each in _CLAUSE_END.split(sentence) if words_of(each)]


def words_of(text: str) -> list[Word]:
    words = (Word(each, fold(each)) for each in _WORD.findall(text) if each not in _SILENT)
    return [word for word in words if word.folded.strip()]


def plain_words(line: str) -> list[str]:
    """The folded words of a whole line, without any punctuation."""
    clauses = (clause for sentence in sentences(line) for clause in clauses_of(sentence))
    return [word.folded for clause in clauses for word in words_of(clause)]
