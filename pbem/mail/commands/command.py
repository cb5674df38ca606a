"""What every command must say of itself, and whom it is run for."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from msgspec.structs import replace

from pbem.mail.reading.clauses import Request
from pbem.present.words import Translator, words_in
from pbem.service.games.loading import load_table, lock_table
from pbem.service.games.table import Table
from pbem.service.notifications.answer_kinds import AnswerMail, UnknownSenderMail
from pbem.service.people.questions import answers_left, ask
from pbem.service.problems import require
from pbem.service.services import Services
from pbem.store.outbox import MailThread
from pbem.store.people import Person
from pbem.store.questions import Pending
from pbem.store.seats import Seat

Details: TypeAlias = dict[str, str]


class NotClear(Exception):
    """A command lacks something. The message, in the player's language, says what."""


@dataclass(frozen=True)
class Caller:
    """A player who has written to us. Rows are read afresh, as each command may change them."""

    services: Services
    person_id: str
    game: str | None = None
    seat_id: str | None = None
    thread: MailThread | None = None
    message_id: str = ""

    @property
    def person(self) -> Person:
        person = self.services.store.people.get(self.person_id)
        require(person, "no-such-person")
        assert person
        return person

    @property
    def words(self) -> Translator:
        return words_in(self.services.language_of(self.person))

    @property
    def zone(self) -> str:
        return self.services.timezone_of(self.person)

    def place(self) -> tuple[Table, Seat] | None:
        """Their table, to look at, while they are at it or invited to it."""
        table = load_table(self.services, self.game) if self.game else None
        seat = table.seat(self.seat_id) if table else None
        return (table, seat) if table and seat and seat.status in ("seated", "invited") else None

    @contextmanager
    def locked(self) -> Iterator[tuple[Table, Seat]]:
        require(self.game)
        with lock_table(self.services, self.game or "") as table:
            yield table, table.seat(self.seat_id)

    def answer(
        self, mail: AnswerMail, moves: tuple[str, ...] = (), pending: Pending | None = None
    ) -> None:
        """Within the daily limit. With `moves` or a `pending` act, it gets a token of its own."""
        table, seat = self.place() or (None, None)
        # Someone else's mail must not use up the player's own answers.
        whose = "other" if isinstance(mail, UnknownSenderMail) else "own"
        topic = f"{seat.id}:{table.aggregate.prompt}" if table and seat else self.person_id
        if (left := answers_left(self.services, f"answers:{whose}:{topic}")) < 0:
            return
        if moves or pending:
            prompt = table.prompt_of(seat) if table and seat else None
            question = ask(
                self.services, self.person, seat.id if seat else None, prompt, moves, pending
            )
            mail = replace(mail, question=question)
        self.send(replace(mail, is_last=left == 0))

    def send(self, mail: AnswerMail) -> None:
        if place := self.place():
            place[0].enqueue(mail, place[1], thread=self.thread)
        else:
            self.services.enqueue(mail, self.person_id, thread=self.thread)


COMMANDS: dict[str, "Command"] = {}


def command_patterns() -> dict[str, str]:
    return {name: command.pattern for name, command in COMMANDS.items()}


class Command(ABC):
    """A subclass with a `name` can be typed in a reply, and `help` lists it when it is possible.

    The `pattern` is matched against folded words with one space between them; see `LineParser`.
    """

    name: ClassVar[str]
    pattern: ClassVar[str]
    # For what is grave, or on a page needs signing in: a `From` line proves little.
    asks_first: ClassVar[bool] = False
    # It changes nothing and sends its own answer, so it is run even beside a move or a doubt.
    only_looks: ClassVar[bool] = False
    takes_move: ClassVar[bool] = False  # the reply's move is its to read, and is not played
    needs_no_token: ClassVar[bool] = False  # it may come in a fresh mail, so it must ask or look
    despite_stop: ClassVar[bool] = False  # its answers go even to a person whose mail is stopped

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            COMMANDS[cls.name] = cls()

    @abstractmethod
    def example(self, words: Translator) -> str:
        """As this reader would type it."""

    @abstractmethod
    def meaning(self, words: Translator, details: Details) -> str:
        """What it does, as an order. `help` gives no details."""

    @abstractmethod
    def run(self, caller: Caller, details: Details) -> str | None:
        """May give one more sentence for the receipt. Raises `Problem`."""

    def is_possible(self, caller: Caller) -> bool:
        return True

    def is_listed(self, caller: Caller) -> bool:
        return self.is_possible(caller)

    def details(self, caller: Caller, request: Request) -> Details:
        """Settled before asking, so `yes` does what was shown. Raises `NotClear`, `Problem`."""
        return {}


class PersonalCommand(Command):
    """One that holds for all of a person's games."""

    asks_first = True


class SeatCommand(Command):
    """One that needs a seat at the game of the mail that was answered."""

    status: ClassVar[str] = "seated"

    def is_possible(self, caller: Caller) -> bool:
        place = caller.place()
        return place is not None and place[1].status == self.status and self.fits(*place)

    def fits(self, table: Table, seat: Seat) -> bool:
        return True

    def run(self, caller: Caller, details: Details) -> str | None:
        with caller.locked() as (table, seat):
            self.act(table, seat, details)
        return None

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        raise NotImplementedError
