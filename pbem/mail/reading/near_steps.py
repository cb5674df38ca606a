"""Tells a step, and a line that is nearly one, from prose."""

import re
from itertools import pairwise

from pbem.mail.reading.typos import FILLERS, mendings
from pbem.notation.reading import read_move
from pbem.notation.refusals import AmongProse, Refusal, UnknownWord
from pbem.notation.vocabulary import COLOUR_WORDS, COUNT_WORDS, MATERIAL_WORDS, VERBS, WORDS, tokens
from pbem.rules.goods import TOKENS

_COUNTS = {*COUNT_WORDS, "#"}
_PADDING = {"the", "+", "plus", "just", "only", "use", "visit", "action", "jen", "pouzij", "akce"}
_SECOND_THOUGHTS = {"no", "not", "wait", "sorry", "oops", "actually", "ne", "vlastne", "radsi"}
_COLOURS = set(COLOUR_WORDS.values())
_TAKES = {
    "move": _COLOURS | {"die"},
    "take": {*TOKENS, *_COUNTS, "none"},
    "workshop": _COLOURS | {"none"},
    "guild": {"a", "b", "pay", "get"},
    "cash": _COUNTS | {"prestige"},
    "reroll": _COUNTS | {"die"},
    **{verb: {"section", *MATERIAL_WORDS.values()} for verb in ("claim", "build", "decorate")},
}
_GOODS = {*_COLOURS, *MATERIAL_WORDS.values(), "section", "#"}
_SECTION = re.compile(r"\b[a-z] #")


def is_step(text: str) -> bool:
    """Whether a line is one or more steps and nothing else."""
    if next(iter(tokens(text)), None) not in VERBS:
        return False
    try:
        return bool(read_move(text))
    except Refusal:
        return False


def near_miss(text: str) -> Refusal | None:
    """Why a line that is no step cannot be passed over as prose, if it cannot."""
    for word, mended in mendings(text):
        if is_step(mended):
            return Refusal(UnknownWord(word, " ".join(map(_canonical, mended.split()))), text)
    if _sounds_like_step(text) or any(_sounds_whole(mended) for _, mended in mendings(text)):
        return _fault(text)
    return None


def could_continue(step: str, text: str) -> bool:
    """Whether a line begins with words that would fit on the end of a step."""
    if _shape(text) == ["#"]:
        return True
    words = text.split()[:3]
    starts = [" ".join(words[:count]) for count in range(1, len(words) + 1)]
    mended = [each for _, each in mendings(f"{step.split()[0]} {text}")]
    longer = [*starts, *(each.partition(" ")[2] for each in mended)]
    return any(is_notation(each) and is_step(f"{step} {each}") for each in longer)


def is_filler(text: str) -> bool:
    return all(word in FILLERS or word == "a" for word in _words(text))


def is_notation(text: str) -> bool:
    small = ("section", "#", "and", "a", "b", "x")
    shape = _shape(text)
    return (bool(shape) or text == "+") and all(word in WORDS or word in small for word in shape)


def _words(text: str) -> list[str]:
    return [token for token in tokens(text) if token.isalnum() or token == "+"]


def _shape(text: str) -> list[str]:
    """The words that matter, with `#` for a small number and `section` for the likes of B1."""
    prose = " ".join(each for each in text.split() if "@" not in each and "://" not in each)
    words = (word for word in _words(prose) if word not in _PADDING)
    shape = " ".join("#" if word.isdigit() and len(word) < 3 else word for word in words)
    return _SECTION.sub("section", shape).split()


def _sounds_like_step(text: str) -> bool:
    shape = _shape(text)
    return (
        any(word in _TAKES.get(verb, ()) for verb, word in pairwise(shape))
        or (bool(shape) and shape[0] in _TAKES and _is_stub(shape[1:]))
        or _sounds_whole(text)
        or _is_fragment(text, shape)
        or _is_mostly_notation(shape)
        or _is_correction(shape)
    )


def _is_stub(after_verb: list[str]) -> bool:
    """`guild`, `guild c`, `move my red die`; but not `take care`."""
    return len("".join(after_verb)) < 2 or not _GOODS.isdisjoint(after_verb[:2])


def _sounds_whole(text: str) -> bool:
    words = [word for word in _words(text) if word not in FILLERS]
    return is_step(" ".join(words[1:] if words[:1] == ["a"] else words))


def _is_fragment(text: str, shape: list[str]) -> bool:
    """`get gold` and `+2`; but not initials, a surname or a telephone number."""
    if shape == ["#"]:
        return text.lower().startswith(("+", "plus"))
    return is_notation(text) and len(shape) > 1 and any(word in WORDS for word in shape)


def _is_correction(shape: list[str]) -> bool:
    """`no workshop` and `no wait, blue`."""
    rest = [word for word in shape if word not in _SECOND_THOUGHTS]
    return 0 < len(rest) < len(shape) and all(word in WORDS or word in _GOODS for word in rest)


def _is_mostly_notation(shape: list[str]) -> bool:
    known = sum(word in WORDS or word == "section" for word in shape)
    return known >= 3 and 2 * known > len(shape)


def _fault(text: str) -> Refusal:
    """The notation's own complaint where it is apt."""
    words = tokens(text)
    if words[0] in VERBS and all(
        word in WORDS or word.isdigit() or _is_sign(word) for word in words
    ):
        try:
            read_move(text)
        except Refusal as refusal:
            return refusal
    return Refusal(AmongProse(), text)


def _is_sign(token: str) -> bool:
    return len(token) == 1 and (token.isalpha() or token in "+,.;")


def _canonical(word: str) -> str:
    is_section = len(word) == 2 and word[1].isdigit()
    return word.upper() if is_section else WORDS.get(word, word)
