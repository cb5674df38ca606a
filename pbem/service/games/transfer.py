"""A game outlives its server: import, backup and restore."""

from collections.abc import Sequence
from pathlib import Path

from pbem.audit.verify import verify
from pbem.log import commands
from pbem.log.dice import new_secret
from pbem.log.events import Resumption, SecretRevealed
from pbem.rules.goods import COLOURS
from pbem.service.games.ending import report_damage
from pbem.service.games.loading import sitting
from pbem.service.games.outages import HEARTBEAT, is_being_served
from pbem.service.games.seats import Guest, fill_table, report_unreachable
from pbem.service.games.starting import checked_pace
from pbem.service.games.table import Table
from pbem.service.keys import HOST_TOKEN, SECRET_KEY
from pbem.service.problems import require
from pbem.service.services import DAY, Club
from pbem.store.archive import copy_store, new_archive, opened_archive
from pbem.store.contents import Invitation, Notice
from pbem.store.records import DamagedGame
from pbem.store.rows import GameRow, Pace
from pbem.store.store import new_id


def import_game(
    club: Club, log: bytes, guests: Sequence[Guest], head: str | None, pace: Pace
) -> Table:
    """Raises `Unsound` if the log does not verify."""
    report = verify(log, head)
    record = report.record
    unfinished = record.game is not None and record.game.result is None
    require(unfinished and record.ending in (None, "handed-over"), "cannot-continue")
    require(len(guests) == record.players, "player-count", low=record.players, high=record.players)
    row = GameRow(new_id(), club.now(), checked_pace(pace), secret="")
    with club.store.transaction():
        require(club.allows(f"import:{record.head}", 1, DAY), "imported-before")
        club.store.games.add(row)
        club.store.records.append(row.id, report.entries)
        with sitting(club, row.id) as table:
            fill_table(table, guests, range(len(guests)), COLOURS)
            table.row.version, table.row.head = record.version, record.head
            _resume(table, "import")
            report_unreachable(table, table.seats)
    return table


def _resume(table: Table, why: Resumption) -> None:
    table.row.secret = new_secret()
    entry = table.append(commands.resume(table.record, table.row.secret, why))
    table.tell(Notice("resumed", number=entry.seq))


def back_up(club: Club, path: Path) -> int:
    """Returns the number of games."""
    with new_archive(path) as archive:
        copy_store(club.store, archive)
        # These may come from the settings, and no link would open without them.
        archive.note(SECRET_KEY, club.keys.secret_key)
        archive.note(HOST_TOKEN, club.keys.host_token)
        return archive.games.count()


def restore(club: Club, path: Path) -> int:
    """Returns the number of games. Running ones get new dice, and their players are told."""
    store = club.store
    with opened_archive(path) as archive, store.transaction():
        require(not store.games.count() and not store.people.count(), "store-not-empty")
        require(not is_being_served(club), "store-in-use")
        copy_store(archive, store)
        store.meta.delete("id = ?", HEARTBEAT)
        # These may have gone out after the backup was taken.
        store.outbox.change("status = 'dropped'", "status IN ('owed', 'held')")
        for game in store.games.ids("status IN ('inviting', 'playing')"):
            try:
                _restart(club, game)
            except DamagedGame as damage:
                report_damage(club, damage)
        return store.games.count()


def _restart(club: Club, game: str) -> None:
    with sitting(club, game) as table:
        table.append(SecretRevealed(table.row.secret))
        _resume(table, "restore")
        for seat in table.seats:
            if table.row.status == "inviting":
                seat.addition = None  # it belonged to the old dice
            if seat.status == "invited":  # they may have accepted since, and that is lost
                seat.since = club.now()
                table.owe(Invitation(), seat)
            club.store.seats.save(seat)
