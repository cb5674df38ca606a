"""What our answers to replies have asked, and the lines that a player has told us to ignore."""

from msgspec import Struct

from pbem.store.rows import Rows


class Order(Struct, frozen=True):
    """A command of a reply, with its details settled."""

    command: str
    details: dict[str, str] = {}


class Pending(Struct, frozen=True):
    """What `yes` does."""

    move: str = ""
    orders: tuple[Order, ...] = ()
    say: str = ""
    odd_lines: tuple[str, ...] = ()  # the keys of those that `always` ignores from then on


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

    def erase_mentions(self, address: str) -> None:
        self.delete("replace(pending, ?, '') <> pending", f'"{address}"')


class IgnoredLine(Struct):
    id: str
    person: str
    line_key: str


class IgnoredLines(Rows[IgnoredLine]):
    name = "ignored_lines"
    indexes = {"ignored_lines_by_person": "(person)"}

    def of(self, person: str) -> set[str]:
        return {each.line_key for each in self.where("person = ?", person)}
