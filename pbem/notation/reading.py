"""Text to wishes. No position is needed yet."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches

from msgspec import Struct

from pbem.folding import fold
from pbem.notation.refusals import Misshapen, Refusal, RublesNamed, TooLong, UnknownWord
from pbem.notation.vocabulary import COUNT_WORDS, QUOTATION_MARKS, VERBS, WORDS, tokens
from pbem.notation.wishes import SomeCash, SomeClaim, SomeWorkshop, TakeNamed, Wish
from pbem.rules import steps
from pbem.rules.goods import DICE, MATERIALS, SLOTS, TOKENS
from pbem.rules.market import slots_of

MAX_STEPS = 200
MAX_CHARACTERS = 10_000
_MAX_MATERIALS = 20
_PAUSE = re.compile(r"(?<=[,.])")


class Written(Struct, frozen=True):
    text: str
    wish: Wish


def read_move(text: str) -> list[Written]:
    """The steps in a text, which may be none. Raises `Refusal`."""
    if len(text) > MAX_CHARACTERS or len(phrases := list(_phrases(text))) > MAX_STEPS:
        raise Refusal(TooLong(MAX_STEPS, MAX_CHARACTERS))
    return [Written(phrase, _read_step(phrase)) for phrase in phrases]


def _phrases(text: str) -> Iterator[str]:
    for part in text.replace(";", "\n").splitlines():
        phrases = [""]
        for piece in _PAUSE.split(part):
            if len(phrases[-1]) and next(iter(tokens(piece)), None) in VERBS:
                phrases.append("")
            phrases[-1] += piece
        for phrase in phrases:
            trimmed = " ".join(phrase.split()).strip(f" ,.!{QUOTATION_MARKS}")
            if fold(trimmed).strip():
                yield trimmed


class _Mismatch(Exception):
    pass


class _Words:
    """The words of one step, taken from the left."""

    def __init__(self, words: list[str]) -> None:
        self.left = words

    def optional(self, *choices: str) -> str | None:
        return self.left.pop(0) if self.left and self.left[0] in choices else None

    def one_of(self, *choices: str) -> str:
        if (word := self.optional(*choices)) is None:
            raise _Mismatch
        return word

    def optional_number(self) -> int | None:
        if self.left and self.left[0].isascii() and self.left[0].isdigit():
            if len(self.left[0]) > 6:
                raise _Mismatch
            return int(self.left.pop(0))
        return None

    def number(self) -> int:
        if (number := self.optional_number()) is None:
            raise _Mismatch
        return number

    def section(self) -> str:
        return f"{self.one_of(*'abcdefghijklmnopqrstuvwxyz').upper()}{self.number()}"

    def slots(self) -> tuple[str, ...] | None:
        colour = self.optional(*DICE)
        if colour == "white" and (number := self.optional("1", "2")):
            return (colour + number,)
        return slots_of(colour) if colour else None

    def materials(self) -> tuple[str, ...]:
        found: list[str] = []
        while self.left and self.left[0] not in ("pay", "get"):
            if found and self.optional("and", "a", "+") and self.left[:1] in (["pay"], ["get"]):
                break
            count = self.optional_number()
            if count is not None:
                self.optional("x", "*")
            if count == 0 or len(found) + (count or 1) > _MAX_MATERIALS:
                raise _Mismatch
            found += [self.one_of(*MATERIALS)] * (count or 1)
        return tuple(sorted(found, key=MATERIALS.index))

    def some_materials(self) -> tuple[str, ...]:
        if not (found := self.materials()):
            raise _Mismatch
        return found


def _claim(words: _Words) -> Wish:
    section, face = words.section(), words.optional("pay", "free")
    slots = words.slots() or SLOTS
    face = face or words.optional("pay", "free")
    if face and len(slots) == 1:
        return steps.Claim(section, slots[0], face == "pay")
    return SomeClaim(section, slots, face == "pay" if face else None)


def _move(words: _Words) -> Wish:
    words.optional("the")
    die = words.one_of(*DICE)
    words.optional("die")
    return steps.MoveDie(die, words.number() if words.optional("+") else 0)


def _take(words: _Words) -> Wish:
    amount = 0 if words.optional("none") else words.optional_number()
    token = words.one_of(*TOKENS) if amount and words.optional("x") else words.optional(*TOKENS)
    return TakeNamed(amount, token) if token else steps.Take(amount)


def _workshop(words: _Words) -> Wish:
    if words.optional("none"):
        return steps.UseWorkshop(None)
    slots = words.slots()
    return steps.UseWorkshop(slots[0]) if slots and len(slots) == 1 else SomeWorkshop(slots)


def _guild(words: _Words) -> Wish:
    if "rubles" in words.left:
        raise Refusal(RublesNamed())
    action = words.one_of("a", "b")
    clauses: dict[str, tuple[str, ...]] = {}
    while keyword := words.optional(*{"pay", "get"} - clauses.keys()):
        clauses[keyword] = words.some_materials()
    return steps.UseGuild(action, **clauses)


def _cash(words: _Words) -> Wish:
    amount = words.optional_number()
    words.optional("prestige")
    return SomeCash() if amount is None else steps.Cash(amount)


_GRAMMAR: dict[str, Callable[[_Words], Wish]] = {
    "claim": _claim,
    "build": lambda words: steps.Build(words.section(), words.some_materials()),
    "decorate": lambda words: steps.Decorate(words.section(), words.materials()),
    "move": _move,
    "take": _take,
    "workshop": _workshop,
    "guild": _guild,
    "cash": _cash,
    "reroll": lambda words: steps.Reroll(words.number()),
    "end": lambda words: steps.End(),
}


def _read_step(phrase: str) -> Wish:
    all_words = [token for token in tokens(phrase) if token != ","]
    words = _Words(list(all_words))
    try:
        wish = _GRAMMAR[words.one_of(*_GRAMMAR)](words)
        if not words.left:
            return wish
    except _Mismatch:
        pass
    except Refusal as refusal:
        raise Refusal(refusal.reason, phrase) from None
    raise Refusal(_fault(all_words), phrase)


def _fault(words: list[str]) -> UnknownWord | Misshapen:
    for index, word in enumerate(words):
        if len(word) > 1 and word.isalpha() and word not in (*WORDS, "the", "and"):
            close = get_close_matches(word, VERBS if index == 0 else WORDS, n=1, cutoff=0.7)
            meant = COUNT_WORDS.get(word) or (WORDS[close[0]] if close else "")
            mended = " ".join([*words[:index], meant, *words[index + 1 :]]) if meant else ""
            return UnknownWord(word, _tidy(mended) or None)
    return Misshapen(next((word for word in words if word in _GRAMMAR), None))


def _tidy(words: str) -> str:
    """Join again what `tokens` took apart: `b 1`, `white 1` and `+ 2`."""
    words = re.sub(r"^(claim|build|decorate) ([a-z]) ", lambda m: f"{m[1]} {m[2].upper()}", words)
    return re.sub(r"(white|\+) (?=\d)", r"\1", words)
