"""A game goes on with new dice after an import or a restore."""

from collections.abc import Sequence

from pbem.audit.verify import verify
from pbem.log import commands
from pbem.log.dice import new_secret
from pbem.log.events import Resumption, SecretRevealed
from pbem.service.games.ending import report_damage
from pbem.service.games.loading import lock_table
from pbem.service.games.seats import Guest, fill_table, report_unreachable
from pbem.service.games.starting import checked_pace
from pbem.service.games.table import Table
from pbem.service.games.turns import append_event
from pbem.service.notifications.game_kinds import InvitationMail, NoticeMail
from pbem.service.problems import require
from pbem.service.services import DAY, Services
from pbem.store.application import DamagedGame
from pbem.store.games import GameRow, Pace


def import_game(
    services: Services, log: bytes, guests: Sequence[Guest], head: str | None, pace: Pace
) -> Table:
    """Raises `Unsound` if the log does not verify."""
    report = verify(log, head)
    aggregate = report.aggregate
    require(aggregate.to_move and aggregate.ending in (None, "handed-over"), "cannot-continue")
    require(
        len(guests) == aggregate.players,
        "player-count",
        low=aggregate.players,
        high=aggregate.players,
    )
    with services.store.transaction():
        row = GameRow(services.store.new_game_id(), services.now(), checked_pace(pace), secret="")
        require(services.claim_once(f"import:{aggregate.head}", DAY), "imported-before")
        services.store.games.add(row)
        services.store.application.append(row.id, report.entries)
        with lock_table(services, row.id) as table:
            table.row.version, table.row.head = aggregate.version, aggregate.head
            fill_table(table, guests, range(len(guests)), aggregate.colours)
            _resume(table, "import")
            report_unreachable(table, table.seats)
    return table


def _resume(table: Table, why: Resumption) -> None:
    table.row.secret = new_secret()
    entry = append_event(table, commands.resume(table.aggregate, table.row.secret, why))
    table.notify_players(NoticeMail("resumed", number=entry.seq))


def resume_restored_games(services: Services) -> None:
    """Running games get new dice, and their players are told."""
    with services.store.transaction():
        services.store.outbox.drop_unsent()  # these may have gone out after the backup was taken
        for game in services.store.games.running():
            try:
                _restart(services, game)
            except DamagedGame as damage:
                report_damage(services, damage)


def _restart(services: Services, game: str) -> None:
    with lock_table(services, game) as table:
        for seat in table.seats:
            seat.plan = None  # it may have been withdrawn since
        append_event(table, SecretRevealed(table.row.secret))
        _resume(table, "restore")
        for seat in table.seats:
            if table.row.status == "inviting":
                seat.addition = None  # it belonged to the old dice
            if seat.status == "invited":  # they may have accepted since, and that is lost
                seat.since = services.now()
                table.enqueue(InvitationMail(), seat)
            services.store.seats.save(seat)
