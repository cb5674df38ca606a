"""Opening a table, to look at it or to change it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pbem.service.games.table import PEOPLE_OF_GAME, Table
from pbem.service.games.timetable import bot_due, duties
from pbem.service.inputs import one_line
from pbem.service.problems import Problem
from pbem.service.services import Services
from pbem.store.application import DamagedGame
from pbem.store.rows import Person, Seat

_RUNNING = (
    "game IN (SELECT id FROM games WHERE id = seats.game AND status IN ('inviting', 'playing'))"
)


def load_table(services: Services, game: str) -> Table:
    row = services.store.games.get(game) if game.isascii() else None
    if row is None:
        raise _no_such(game)
    return Table(services, row)


def _locked(services: Services, game: str) -> Table:
    """Seats and people are read after the lock is taken, but in the same trip to the database."""
    store, key = services.store, game if game.isascii() else ""
    rows = store.games.ask("id = ?", key, lock=True)
    seats, people = store.seats.ask("game = ?", key), store.people.ask(PEOPLE_OF_GAME, key)
    if not (found := rows()):
        raise _no_such(game)
    return Table(services, found[0], seats(), people())


def _no_such(game: str) -> Problem:
    return Problem("no-such-game", game=one_line(game[:40]))


@contextmanager
def lock_table(services: Services, game: str) -> Iterator[Table]:
    """One transaction with the game locked, which is why a prompt accepts only one move."""
    with services.store.transaction():
        table = _locked(services, game)
        yield table
        row = table.row
        row.wake_at = min((duty.at for duty in duties(table)), default=None)
        row.bot_at = bot_due(table)
        services.store.games.save(row)
        if row.bot_at is not None:
            services.store.database.after_commit(services.bot_wanted.set)


def running_seats(services: Services, person: Person) -> list[Seat]:
    """In one order, so that two transactions never lock games crosswise."""
    condition = f"person = ? AND status IN ('invited', 'seated') AND {_RUNNING} ORDER BY game"
    return services.store.seats.where(condition, person.id)


def running_tables(services: Services, person: Person) -> Iterator[tuple[Table, Seat]]:
    """A person's running games, apart from any that is damaged."""
    for seat in running_seats(services, person):
        table = load_table(services, seat.game)
        with suppress(DamagedGame):
            if table.aggregate:
                yield table, seat
