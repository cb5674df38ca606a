"""Everything that is stored, behind one object."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pbem.store.advice import Hints, Reviews
from pbem.store.application import GameApplication
from pbem.store.club import (
    Announcements,
    Byes,
    DrawnTables,
    ImportedMembers,
    JoinRequests,
    Members,
    OpenTables,
    RemovedMembers,
    Rulings,
    Seasons,
)
from pbem.store.counters import Counters
from pbem.store.database import Database, StoreUnavailable
from pbem.store.erasures import Erasures
from pbem.store.game_names import GameNames
from pbem.store.games import GameRow, Games
from pbem.store.idempotency import IdempotencyRecords
from pbem.store.meta import NamedValues
from pbem.store.outbox import Outbox
from pbem.store.people import (
    AT_GAME,
    Aliases,
    FormerAddresses,
    People,
    Person,
    PlannedAbsences,
    SignOuts,
)
from pbem.store.questions import IgnoredLines, Questions
from pbem.store.retirement import Retirement
from pbem.store.rows import Rows
from pbem.store.schema import migrate
from pbem.store.seats import Remarks, Seat, Seats
from pbem.store.set_aside import SetAsideMail
from pbem.store.standings import Placings, Standings

ID_LENGTH = 10
_BASE32 = "abcdefghijklmnopqrstuvwxyz234567"


def new_id(length: int = ID_LENGTH) -> str:
    """Random, and safe in links and mail addresses."""
    return "".join(_BASE32[byte % 32] for byte in secrets.token_bytes(length))


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.retirement = Retirement(database)
        self.transaction = self.retirement.guarded_transaction
        self.application = GameApplication(database)
        self.meta = NamedValues(database)
        self.games = Games(database)
        self.game_names = GameNames(database)
        self.seats = Seats(database)
        self.people = People(database)
        self.aliases = Aliases(database)
        self.planned_absences = PlannedAbsences(database)
        self.former_addresses = FormerAddresses(database)
        self.sign_outs = SignOuts(database)
        self.erasures = Erasures(database)
        self.outbox = Outbox(database)
        self.remarks = Remarks(database)
        self.counters = Counters(database)
        self.set_aside = SetAsideMail(database)
        self.idempotency_records = IdempotencyRecords(database)
        self.questions = Questions(database)
        self.ignored_lines = IgnoredLines(database)
        self.members = Members(database)
        self.removed_members = RemovedMembers(database)
        self.imported_members = ImportedMembers(database)
        self.join_requests = JoinRequests(database)
        self.open_tables = OpenTables(database)
        self.seasons = Seasons(database)
        self.drawn_tables = DrawnTables(database)
        self.byes = Byes(database)
        self.rulings = Rulings(database)
        self.announcements = Announcements(database)
        self.placings = Placings(database)
        self.standings = Standings(database)
        self.hints = Hints(database)
        self.reviews = Reviews(database)
        self.tables: list[Rows[Any]] = [t for t in vars(self).values() if isinstance(t, Rows)]
        migrate(self.meta, self.tables)

    def new_game_id(self) -> str:
        return self.game_names.claim(new_id)

    def lock_game(self, game: str) -> tuple[GameRow, list[Seat], list[Person]] | None:
        """Seats and people are read after the lock is taken, but in the same trip."""
        rows = self.games.ask("id = ?", game, lock=True)
        seats, people = self.seats.ask("game = ?", game), self.people.ask(AT_GAME, game)
        return (found[0], seats(), people()) if (found := rows()) else None

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """A part of the open transaction, which alone is undone if an exception leaves it."""
        self.database.execute("SAVEPOINT action")
        try:
            yield
        except StoreUnavailable:
            raise  # the whole transaction is lost
        except Exception:
            self.database.execute("ROLLBACK TO action")
            raise
