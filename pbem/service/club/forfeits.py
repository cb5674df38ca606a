"""A league's table does not wait for someone who is not there, and holding it up does not pay."""

from pbem.games.interface import AnyTitle
from pbem.service.games.ending import end_game
from pbem.service.games.seats import BOT
from pbem.service.games.starting import replace_player
from pbem.service.games.table import Table
from pbem.service.games.timetable import answer_by, awaited
from pbem.service.notifications.club_kinds import LeagueMail, OrganiserMail
from pbem.service.services import DAY, HOUR
from pbem.store.seats import Seat


def is_for_two(title: AnyTitle) -> bool:
    return len(title.colours) == 2


def forfeit(table: Table, seat: Seat) -> None:
    """The bot takes the seat. A game for two, or one that nobody is left in, ends instead."""
    _record(table, seat)
    others = [each for each in table.seats if each.person and each is not seat]
    if others and not is_for_two(table.title):
        replace_player(table, seat, BOT, "unanswered")
        return
    for other in others:  # if neither has answered, neither wins
        if other.status != "seated" and answer_by(table, other) <= table.services.now():
            _record(table, other)
    end_game(table, "host" if table.aggregate.has_begun else "lapsed")


def _record(table: Table, seat: Seat) -> None:
    services, season = table.services, str(table.row.season)
    seat.forfeit = "declined" if seat.status == "declined" else "silent"
    services.store.seats.save(seat)
    if seat.forfeit == "silent" and seat.person:
        services.store.members.sit_out(seat.person)
        services.store.byes.take_back(season, seat.person)
        table.enqueue(LeagueMail("forfeit"), seat)
    if services.claim_once(f"forfeit:{season}", DAY):
        services.enqueue(OrganiserMail(season, "forfeit"), None)


def holding_up(table: Table, at: int) -> list[Seat]:
    """Whoever would be last, if the round ended at that time with no further move.

    That is a player whose turn has outlasted its time, or for whom the table has waited a day or
    more, and over twice as long as for the others on average.
    """
    row, mover = table.row, awaited(table)
    if row.season is None or len(table.players) < 2:
        return []
    totals = row.waits.totals(at)
    waited = {seat.id: totals.get(seat.id, 0) for seat in table.players}

    def is_slow(seat: Seat) -> bool:
        others = [seconds for other, seconds in waited.items() if other != seat.id]
        return waited[seat.id] >= max(DAY, 2 * sum(others) / len(others) + 1)

    since = row.waits.since if row.waits.seat else row.clock.started
    is_late = at - since > row.pace.turn_hours * HOUR
    return [seat for seat in table.players if is_slow(seat) or (is_late and seat is mover)]


def record_stalling(table: Table) -> None:
    """For a game that is about to be ended without everybody's yes."""
    for seat in holding_up(table, table.services.now()):
        seat.forfeit = "stalled"
        table.services.store.seats.save(seat)
