"""Opening a table, to look at it or to change it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pbem.service.games.table import Table
from pbem.service.games.timetable import bot_due, duties
from pbem.service.inputs import one_line
from pbem.service.problems import Problem
from pbem.service.services import Services
from pbem.store.application import DamagedGame
from pbem.store.people import Person
from pbem.store.seats import Seat


def load_table(services: Services, game: str) -> Table:
    row = services.store.games.get(game) if game.isascii() else None
    if row is None:
        raise _no_such(game)
    return Table(services, row)


def _no_such(game: str) -> Problem:
    return Problem("no-such-game", game=one_line(game[:40]))


@contextmanager
def lock_table(services: Services, game: str) -> Iterator[Table]:
    """One transaction with the game locked, which is why a prompt accepts only one move."""
    with services.store.transaction():
        if not (found := game.isascii() and services.store.lock_game(game)):
            raise _no_such(game)
        table = Table(services, *found)
        yield table
        row = table.row
        row.wake_at = min((duty.at for duty in duties(table)), default=None)
        row.bot_at = bot_due(table)
        services.store.games.save(row)
        if row.bot_at is not None:
            services.store.database.after_commit(services.bot_wanted.set)


def running_tables(services: Services, person: Person) -> Iterator[tuple[Table, Seat]]:
    """A person's running games, apart from any that is damaged."""
    for seat in services.store.seats.running_of(person.id):
        table = load_table(services, seat.game)
        with suppress(DamagedGame):
            if table.aggregate:
                yield table, seat
