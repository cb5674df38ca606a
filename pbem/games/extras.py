"""Larger parts that a game may supply. Without one, the server does not offer that feature."""

from abc import ABC, abstractmethod
from datetime import date
from typing import Any, ClassVar

from msgspec import Struct

from pbem.games.values import Names
from pbem.translator import Translator


class Plan(Struct, frozen=True):
    """A move as its planner was shown it."""

    move: str
    shown: str  # it is played only if planning it again in its turn gives the same value
    facts: dict[str, Any]  # fit for JSON, for the game's own words about it


class Planner(ABC):
    """Lets a player leave their next move in advance."""

    # True if a plan is no move but answers to the moves of another, as in `if A then B`. It is
    # then made in the position as it stands, `plan` gets the player's own text, and `carry_out`
    # must be replaced.
    is_conditional: ClassVar[bool] = False

    @abstractmethod
    def as_if_to_move(self, position: Any, colour: str) -> Any | None:
        """Gives the position with this colour to move, or None if they have no turn left."""

    @abstractmethod
    def plan(self, position: Any, text: str) -> Plan:
        """Raises `IllegalMove` for a move that cannot be planned."""

    def carry_out(self, position: Any, plan: Plan) -> tuple[str, Plan | None] | None:
        """Gives the move to play now and what is left of the plan, or None if it does not fit."""
        return (plan.move, None) if self.plan(position, plan.move).shown == plan.shown else None

    def example(self, words: Translator) -> str:
        """Gives a plan for `help`, if an example of a move would not do."""
        return ""

    @abstractmethod
    def terms(self, words: Translator, plan: Plan) -> str:
        """Says what the move costs and gives."""

    @abstractmethod
    def order(self, words: Translator, plan: Plan) -> str:
        """Says what keeping the plan means, as an order."""

    @abstractmethod
    def what_changed(self, words: Translator, position: Any, names: Names, plan: Plan) -> str:
        """Says why the plan is not played in this position."""


class Reviewer(ABC):
    """Looks back at a game that is over."""

    @abstractmethod
    def work_out(self, moves: list[tuple[Any, str]]) -> dict[str, Any]:
        """Judges each move in the position before it, in another process. It gives JSON."""

    @abstractmethod
    def view(self, words: Translator, table: Any, worked_out: dict[str, Any]) -> Any:
        """Gives what the game's template `review.html` gets as `review`."""


class Record(Struct, frozen=True):
    """A game as an exporter gets it."""

    name: str  # of the table
    day: date  # on which it was created
    names: Names
    position: Any  # None if it never began
    winners: tuple[str, ...]  # empty if it has no result


class Exporter(ABC):
    """Writes a game in a format that other programs read."""

    label: ClassVar[str]
    media_type: ClassVar[str]

    @abstractmethod
    def write(self, record: Record) -> str: ...
