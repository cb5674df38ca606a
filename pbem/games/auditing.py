"""What `pbem verify` asks of a game. The defaults serve any game that takes the server's dice."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, TypeAlias

import msgspec
from msgspec import Struct

from pbem.games.values import Dice, Result, Setup

Drawn: TypeAlias = tuple[tuple[int, int], ...]  # each draw's number of choices, and its value


class Fault(Exception):
    """What is wrong with the line of a log that is being checked."""


class Roll(Struct, frozen=True):
    die: str  # empty if the dice have no names
    sides: int
    face: int

    @property
    def name(self) -> str:
        return f"the {self.die} die" if self.die else "a die"


def check_roll(roll: Roll) -> None:
    if not 1 <= roll.face <= roll.sides:
        raise Fault(f"{roll.name} shows {roll.face}, which no die can")


def outcome(result: Result) -> str:
    ranking = sorted(result.scores.items(), key=lambda each: (-each[1], each[0]))
    totals = ", ".join(f"{colour} {total}" for colour, total in ranking)
    return f"{totals}; {' and '.join(result.winners)} won"


class RecordedDice:
    """Dice that give these values and then zeros, and remember what was asked of them."""

    def __init__(self, values: Iterable[int] = ()) -> None:
        self._values = iter(values)
        self.drawn: list[tuple[int, int]] = []

    def draw(self, choices: int) -> int:
        self.drawn.append((choices, next(self._values, 0)))
        return self.drawn[-1][1]

    def roll(self, sides: int = 6) -> int:
        return self.draw(sides) + 1


def as_json(value: object) -> Any:
    """Gives a value as it reads back from a log."""
    return msgspec.json.decode(msgspec.json.encode(value))


class Auditor:
    """Each check raises `Fault`."""

    # A log lists every draw, unless the game's effects spell them out and its auditor reads those.
    logs_draws: ClassVar[bool] = True
    dice: ClassVar[tuple[str, ...]] = ()  # the names of those whose luck is also counted apart

    def check_components(self, components: Any) -> None:
        pass

    def about_components(self, components: Any) -> list[str]:
        return []

    def check_deal(
        self, setup: Setup, dealt: Any, drawn: Drawn, deal: Callable[[Setup, Dice], Any]
    ) -> int:
        """Checks that some secret could have given this deal, and says how many draws it takes."""
        for choices, value in drawn:
            check_roll(Roll("", choices, value + 1))
        dice = RecordedDice(value for _, value in drawn)
        if (as_json(deal(setup, dice)), tuple(dice.drawn)) != (as_json(dealt), drawn):
            raise Fault("the deal is not what its draws give")
        return len(drawn)

    def compare_deals(self, logged: Any, due: Any) -> None:
        if as_json(logged) != as_json(due):
            raise Fault("the deal is not the one that the revealed secret gives")

    def rolls_of_deal(self, dealt: Any, drawn: Drawn) -> list[Roll]:
        return [Roll("", choices, value + 1) for choices, value in drawn]

    def rolls_of_move(self, effects: Sequence[Any], drawn: Drawn) -> list[Roll]:
        """Lists every draw of a move, in order."""
        return [Roll("", choices, value + 1) for choices, value in drawn]

    def under_version(self, position: Any, version: int) -> Any | None:
        """Gives the position under the version of the rules that a move names, if it is known."""
        return position if version == 1 else None

    def difference(self, logged: Any, due: Any) -> str:
        """Says how two effects differ, if there is a better way than to print both."""
        return ""
