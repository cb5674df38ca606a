"""What our answers to replies have asked, and the lines that a player has told us to ignore."""

from re import Pattern
from typing import Any

import msgspec
from msgspec import Struct

from pbem.store.rows import Rows


class Order(Struct, frozen=True):
    """An action as it is stored, with a digest of what its question showed."""

    action: dict[str, Any]
    shown: str | None = None


class Pending(Struct, frozen=True):
    """What `yes` does."""

    move: str = ""
    orders: tuple[Order, ...] = ()
    odd_lines: tuple[str, ...] = ()  # the keys of those that `always` ignores from then on
    remark: str = ""  # the words that were no move, which the answer may pass on
    answerer: str = ""  # an address that may answer, though it is not yet the player's
    to_new_mailbox: bool = False  # it was asked there, so its answer is not the player's word


class Question(Struct):
    """One mail's numbered moves, or the act that it asks about. Its id is in that mail's token."""

    id: str
    person: str
    asked: int
    expires: int
    seat: str | None = None
    prompt: str | None = None
    moves: tuple[str, ...] = ()
    pending: Pending | None = None
    is_answered: bool = False


class Questions(Rows[Question]):
    name = "questions"
    indexes = {"questions_by_person": "(person)"}

    def erase_mentions(self, mention: Pattern[str]) -> None:
        for question in self.where("pending <> 'null'"):
            if mention.search(msgspec.json.encode(question.pending).decode()):
                self.remove(question.id)


class IgnoredLine(Struct):
    id: str
    person: str
    line_key: str


class IgnoredLines(Rows[IgnoredLine]):
    name = "ignored_lines"
    indexes = {"ignored_lines_by_person": "(person)"}

    def of(self, person: str) -> set[str]:
        return {each.line_key for each in self.where("person = ?", person)}
