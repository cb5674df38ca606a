"""Larger parts that a game may supply. Without one, the server does not offer that feature."""

from abc import ABC, abstractmethod
from typing import Any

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

    @abstractmethod
    def as_if_to_move(self, position: Any, colour: str) -> Any | None:
        """Gives the position with this colour to move, or None if they have no turn left."""

    @abstractmethod
    def plan(self, position: Any, text: str) -> Plan:
        """Raises `IllegalMove` for a move that cannot be planned."""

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
