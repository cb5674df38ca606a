"""What every action must say of itself. `performing` enforces it for every door."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from hashlib import sha256
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from pbem.actions.actor import Actor, Proof
from pbem.service.problems import require
from pbem.translator import Translator


class Outcome(Struct, frozen=True, omit_defaults=True):
    """What came of an action, as facts and ids. Words are added when it is shown or sent."""

    how: str = ""  # which of several ways it went
    games: tuple[str, ...] = ()  # that it created
    number: int = 0  # a count, or a place in the log
    text: str = ""  # the actor's own words, or steps of a move


class Confirmation(Struct, frozen=True):
    """What a person is asked before an action."""

    question: str
    yes: str
    details: tuple[str, ...] = ()
    is_final: bool = True  # it cannot be undone


class Action(Struct, frozen=True, tag=True):
    """Something that a person can do. Its fields are its arguments, and its tag is its name.

    Each field has a default, so that a door can ask whether the action is possible at all.
    Questions and receipts store the fields, so they name other people by id.
    """

    needs: ClassVar[Proof]
    always_asks: ClassVar[bool] = False
    seat_statuses: ClassVar[tuple[str, ...]] = ()  # the actor's seat must have one, if any is given
    only_looks: ClassVar[bool] = False  # it changes nothing, and sends its own answer
    despite_stop: ClassVar[bool] = False  # its answers go even to a person whose mail is stopped

    @classmethod
    def tag(cls) -> str:
        return str(cls.__struct_config__.tag)

    def lock(self, actor: Actor) -> AbstractContextManager[None]:
        """What is held from the check to the end of the run. Services lock what else they need."""
        return nullcontext()

    def check(self, actor: Actor) -> None:
        """Raises `Problem` if it is not possible now."""

    def is_useful(self, actor: Actor) -> bool:
        """Whether it is worth offering, given that it is possible."""
        return True

    def stakes(self, actor: Actor) -> object:
        """The facts that a yes is to. Once they change, a button or a question has lapsed."""
        return None

    def asks_first(self, actor: Actor) -> bool:
        return self.always_asks

    def run(self, actor: Actor) -> Outcome | None:
        raise NotImplementedError

    def meaning(self, words: Translator, actor: Actor) -> str:
        """What it does, as an order. A receipt repeats it after the run."""
        raise NotImplementedError

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        question = f"{self.meaning(words, actor)}?"
        return Confirmation(question, words._("Yes, do it"), is_final=False)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        """The sentence that tells of success, if there is more to say than that it is done."""
        return ""

    def require_possible(self, actor: Actor) -> None:
        require(not self.seat_statuses or actor.seat_status in self.seat_statuses)
        self.check(actor)

    def shown(self, actor: Actor) -> str:
        """A digest of the stakes, which a form or a question keeps."""
        return sha256(msgspec.json.encode(self.stakes(actor), order="sorted")).hexdigest()[:16]

    def to_store(self) -> dict[str, Any]:
        stored: dict[str, Any] = msgspec.to_builtins(self)
        return stored


class GameAction(Action, frozen=True):
    """An action that runs with the actor's game locked."""

    def lock(self, actor: Actor) -> AbstractContextManager[None]:
        return actor.locking_table()


class SeatAction(GameAction, frozen=True):
    """An action of a player who sits at the table."""

    needs = Proof.TABLE
    seat_statuses = ("seated",)


class HostAction(Action, frozen=True):
    needs = Proof.HOST


def _descendants(base: type[Action]) -> Iterator[type[Action]]:
    for kind in base.__subclasses__():
        yield from (kind, *_descendants(kind))


@cache
def all_actions(of_host: bool = False) -> dict[str, type[Action]]:
    """The players' actions or the host's, by name. A base class has no name of its own."""
    named = (kind for kind in _descendants(Action) if kind.tag() != kind.__name__)
    return {kind.tag(): kind for kind in named if (kind.needs == Proof.HOST) == of_host}


def from_store(stored: dict[str, Any]) -> Action:
    return msgspec.convert(stored, all_actions()[stored["type"]])
