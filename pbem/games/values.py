"""The values that pass between the server and a game."""

from collections.abc import Mapping
from typing import Any, Protocol, TypeAlias

from msgspec import Struct

from pbem.translator import Translator

Names: TypeAlias = Mapping[str, str]  # the players' names, by colour

# The shape that stands for each seat, so that nobody need tell colours apart. Each is a path in a
# square of 24.
EMBLEMS = (
    "M12 22 C-5 10 5 -3 12 7 C19 -3 29 10 12 22 Z",
    "M3.5 3.5 L20.5 3.5 L20.5 20.5 L3.5 20.5 Z",
    "M12 2 L22.5 21 L1.5 21 Z",
    "M12 1 L22 12 L12 23 L2 12 Z",
)


class Dice(Protocol):
    """The server's chance, which anyone can check once the game is over. Use no other."""

    def draw(self, choices: int) -> int:
        """Gives a whole number from 0 to `choices - 1`."""

    def roll(self, sides: int = 6) -> int:
        """Gives a whole number from 1 to `sides`."""


class Setup(Struct, frozen=True):
    """What is settled when a game is created."""

    rules: str
    players: int
    components: Any = None


class Move(Struct, frozen=True):
    """A legal move, and what it does. The log keeps both, and a replay applies only the effects."""

    notation: str  # its one canonical spelling
    effects: tuple[Any, ...]  # each fit for JSON, with whole numbers only
    added: str = ""  # steps that the player left unsaid, for their receipt


class IllegalMove(Exception):
    """The rules refuse a move. The message says why, and is looked up in the game's catalogue."""

    code = "illegal"  # the API's: or "unreadable", or "ambiguous"
    step = ""  # the part of the move that is at fault

    def explain(self, words: Translator) -> str:
        return words.lookup(str(self))


class Offer(Struct, frozen=True):
    """A move that a mail numbers and a page offers."""

    move: str
    label: str
    group: str = ""  # a heading, which offers that follow each other may share


class TextBlock(Struct, frozen=True):
    heading: str
    lines: list[str]
    is_diagram: bool = False  # its lines are set in letters of one width


class Result(Struct, frozen=True):
    scores: dict[str, int]
    winners: tuple[str, ...]

    @classmethod
    def won_by(cls, winners: tuple[str, ...], colours: tuple[str, ...]) -> "Result":
        """Gives the result of a game without points, where each winner has 1."""
        return cls({each: int(each in winners) for each in colours}, winners)


class ScorePart(Struct, frozen=True):
    """One of the sums that make up a score."""

    heading: str  # short enough for a column
    label: str
    points: int
    detail: str = ""
