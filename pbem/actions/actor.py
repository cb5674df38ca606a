"""Who acts, and what they have proved. A door says this much, and decides nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum, auto

from pbem.log.events import Via
from pbem.service.games.loading import load_table, lock_table
from pbem.service.games.table import Table
from pbem.service.people.lookup import person_with_id
from pbem.service.problems import require
from pbem.service.services import Services
from pbem.store.outbox import MailThread
from pbem.store.people import Person
from pbem.store.seats import Seat


class Proof(IntEnum):
    """Up to `PERSON`, each proof includes those before it. The last two stand alone."""

    NONE = auto()
    KNOWN = auto()  # a spent link, or a mail that only claims the player's address
    TABLE = auto()  # a link to the table, or a reply from their address to any mail of the game
    TURN = auto()  # the link, the mail or the API token of the open turn
    PERSON = auto()  # signed in, or a yes to a question that went to the registered address
    NEW_MAILBOX = auto()  # the mail that was sent to an address that is not yet theirs
    HOST = auto()


@dataclass
class Actor:
    services: Services
    proof: Proof
    person_id: str = ""
    game: str | None = None
    seat_id: str | None = None
    prompt: str | None = None  # the turn that their key is for; while it is open, they have `TURN`
    via: Via = "link"
    thread: MailThread | None = None  # the mail that they sent
    message_id: str = ""  # that mail's
    _table: Table | None = field(default=None, init=False)

    def proves(self, needed: Proof) -> bool:
        if max(needed, self.proof) > Proof.PERSON:
            return needed == self.proof
        return self.proof >= needed or (needed <= Proof.TURN and self.holds_open_turn)

    @property
    def holds_open_turn(self) -> bool:
        return bool(self.prompt and self.seat_id and self.prompt == self.table.prompt_of(self.seat))

    @property
    def person(self) -> Person:
        """It is read afresh each time, as any action may change it."""
        return person_with_id(self.services, self.person_id)

    @property
    def table(self) -> Table:
        """Their game, as first read, or as their latest action left it."""
        require(self.game)
        self._table = self._table or load_table(self.services, str(self.game))
        return self._table

    @property
    def seat(self) -> Seat:
        return self.table.seat(self.seat_id)

    @property
    def seat_status(self) -> str | None:
        return self.seat.status if self.seat_id else None

    def forget_table(self) -> None:
        self._table = None

    @contextmanager
    def locking_table(self) -> Iterator[None]:
        require(self.game)
        try:
            with lock_table(self.services, str(self.game)) as self._table:
                yield
        except BaseException:
            self.forget_table()  # what it holds was rolled back
            raise
