"""This module holds all that the reader of replies asks of a game, and a default for it."""

import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Any, ClassVar

from msgspec import Struct

from pbem.mail.reading.phrasebook import PHRASES
from pbem.mail.reading.wording import EVERYDAY, NUMBERS, Word, plain_words

_CHOOSING = PHRASES.words("small_words.choosing") | PHRASES.words("small_words.option")
_NUMBER_WORDS = NUMBERS | PHRASES.meanings("number_names") | PHRASES.meanings("ordinals")


class Role(IntEnum):
    """A role says how strongly a word points to a move, and so against a name or a signature."""

    NONE = 0
    FILLER = 1
    DETAIL = 2
    PIECE = 3
    VERB = 4
    MAIN_VERB = 5  # even beside a known name, it is no surname


class Clause(Struct, frozen=True):
    text: str
    mentions: tuple[Any, ...] = ()  # what it says of a move, in the game's own terms
    is_clear: bool = True  # every word was understood as it stood
    is_firm: bool = False  # it plainly asks for a step, so no reading may leave it out
    is_mended: bool = False  # a slip of the finger was put right
    corrects: bool = False  # `sorry, I meant …`
    may_be_name: bool = False

    @property
    def is_plain(self) -> bool:
        """It speaks of a move and of nothing else."""
        return bool(self.mentions) and (self.is_clear or self.is_mended)


class MoveWords:
    """This default knows the offered moves by their numbers and spellings. A game may override it.

    `MoveWords([("roll", "Roll the die"), ("hold", "Hold 12 points")])` offers two moves. A
    clause's mentions are the numbers of the moves that it can mean, counted from 1.
    """

    # Further patterns of folded words for the server's commands, by their names.
    commands: ClassVar[Mapping[str, str]] = {}

    def __init__(self, offered: Iterable[Iterable[str]] = ()) -> None:
        self._numbers: dict[tuple[str, ...], set[int]] = {}
        for number, spellings in enumerate(offered, 1):
            for spelling in (str(number), *spellings):
                self._numbers.setdefault(_gist(plain_words(spelling)), set()).add(number)

    def role(self, word: str) -> Role:
        """This gives the role of a folded word."""
        return Role.MAIN_VERB if (word,) in self._numbers else Role.NONE

    def clauses(self, sentence: list[list[Word]]) -> list[Clause]:
        """This reads the clauses of one sentence, from which courtesy and commands are gone."""
        words = [word for clause in sentence for word in clause]
        numbers = self._numbers.get(_gist([word.folded for word in words]), set())
        text, is_known = " ".join(word.written for word in words), bool(numbers)
        if not is_known:  # `roll again` may mean a move, so the player is asked
            # `a` may be a column too, but among other words only at the end.
            telling = [e for e in words if e.folded not in EVERYDAY or e is words[-1]]
            named = (self._numbers.get((e.folded,), ()) for e in telling if not e.folded.isdigit())
            numbers = set().union(*named)
        return [Clause(text, tuple(sorted(numbers)), is_clear=is_known, is_firm=is_known)]

    def is_wrapped(self, above: str, below: str) -> bool:
        """This says whether a line break stands in the middle of one step."""
        return False


def _gist(words: list[str]) -> tuple[str, ...]:
    """`I choose the second` and `2` have the same gist."""
    telling = [word for word in words if word not in _CHOOSING] or words
    numbers = (_NUMBER_WORDS.get(word, word) for word in telling)
    return tuple(re.sub(r"(?<=\d)(?:st|nd|rd|th)$", "", each) for each in numbers)
