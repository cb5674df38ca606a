"""When something is due in a game. Only reads; `tick` does the work."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from pbem.service.games.table import Table
from pbem.service.services import DAY, HOUR
from pbem.store.games import GameRow
from pbem.store.seats import Seat

INVITATION_REMINDER = DAY
INVITATION_LAPSES = 14 * DAY
WARNING = DAY
OVERDUE = 7 * DAY


class Duty(Struct, frozen=True):
    at: int
    kind: Literal["remind-invited", "lapse", "remind", "announce-overdue", "pass-proposal"]
    seat: Seat


def deadline(row: GameRow) -> int:
    return row.clock.started + row.pace.turn_hours * HOUR


def warning_due(row: GameRow) -> int | None:
    """When to warn that the bot will play: a day before the deadline, but not before half time."""
    if row.pace.on_timeout != "bot":
        return None
    return deadline(row) - min(WARNING, row.pace.turn_hours * HOUR // 2)


def overdue_at(table: Table, seat: Seat) -> int:
    return max(deadline(table.row) + OVERDUE, table.away_until(seat))


def awaited(table: Table) -> Seat | None:
    """The person whose clock is running."""
    seat = table.to_move
    return seat if seat and seat.person and seat.status == "seated" else None


def duties(table: Table) -> Iterator[Duty]:
    if not table.running or table.row.damaged:
        return
    for seat in table.seats:
        if seat.status == "invited" and not seat.reminded:
            yield Duty(seat.since + INVITATION_REMINDER, "remind-invited", seat)
        if seat.status != "seated":
            back = table.away_until(seat) if seat.status == "invited" else 0
            yield Duty(max(seat.since + INVITATION_LAPSES, back + 3 * DAY), "lapse", seat)
    if mover := awaited(table):
        yield from _turn_duties(table, mover)


def _turn_duties(table: Table, seat: Seat) -> Iterator[Duty]:
    row, clock, back = table.row, table.row.clock, table.away_until(seat)
    hours_left = [hour for hour in row.pace.reminder_hours if hour > clock.reminded_hour]
    if clock.snoozed_until is not None:
        yield Duty(max(clock.snoozed_until, back), "remind", seat)
    elif hours_left:
        yield Duty(max(clock.started + hours_left[0] * HOUR, back), "remind", seat)
    # A snooze does not hold the warning back, or it would hold the bot back for ever.
    if (warning := warning_due(row)) is not None and not clock.warning_owed:
        yield Duty(max(warning, back), "remind", seat)
    if not clock.overdue_told:
        yield Duty(overdue_at(table, seat), "announce-overdue", seat)
    if row.proposal:
        yield Duty(max(row.proposal.passes_at, back), "pass-proposal", seat)


def bot_due(table: Table) -> int | None:
    row = table.row
    seat = None if row.damaged else table.to_move
    if seat and seat.person is None:
        return row.clock.started
    if seat and row.clock.warned_at is not None:
        return max(deadline(row), row.clock.warned_at + WARNING, table.away_until(seat))
    return None
