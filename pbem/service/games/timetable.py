"""What happens next in a game, and when. The scheduler acts on it, and pages and mails quote it.

A time that has been quoted may move later. It moves earlier only when its player comes back
early, or the clock is set back by a day or more, and then the bot waits for a new warning.
"""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from pbem.service.games.table import Table
from pbem.service.services import DAY, HOUR
from pbem.store.games import Clock, Pace, Proposal
from pbem.store.seats import Seat

INVITATION_REMINDER = DAY
INVITATION_LAPSES = 14 * DAY
WARNING = DAY
OVERDUE = 7 * DAY


class Timetable(Struct, frozen=True, kw_only=True):
    deadline: int
    reminder: int | None  # the next one
    warning: int | None  # from when a reminder warns of the bot
    bot: int | None  # the earliest that it can play
    forfeit: int | None = None  # in its place, for a league's player who has not moved yet
    bot_is_free: bool  # its warning has really left, so that time is final
    overdue: int  # from when the others may propose to go on without this player
    proposal: int | None  # when it passes, or lapses


def timetable(
    pace: Pace, clock: Clock, proposal: Proposal | None, back: int, now: int
) -> Timetable:
    """For the player to move, who is away until `back`. Extra days have moved the clock's start."""
    deadline = clock.started + pace.turn_hours * HOUR
    left_alone = max(back, clock.snoozed_until or 0)
    reminders = [clock.started + h * HOUR for h in pace.reminder_hours if h > clock.reminded_hour]
    if clock.snoozed_until is not None:
        reminders = [clock.snoozed_until]
    warning = bot = None
    if pace.on_timeout == "bot":
        warning = max(deadline - min(WARNING, pace.turn_hours * HOUR // 2), left_alone)
        bot = max(deadline, back, (clock.warned_at or max(warning, now)) + WARNING)
        reminders = [at for at in reminders if at < bot] + [warning] * (not clock.warning_owed)
    return Timetable(
        deadline=deadline,
        reminder=max(min(reminders), left_alone) if reminders else None,
        warning=warning,
        bot=bot,
        bot_is_free=clock.warned_at is not None,
        # Another day for someone who is overdue is a day, and not a new week.
        overdue=max(deadline + (0 if clock.overdue_told else OVERDUE), back),
        proposal=proposal.passes_at if proposal else None,
    )


def awaited(table: Table) -> Seat | None:
    """The person whose clock is running."""
    seat = table.to_move
    return seat if seat and seat.person and seat.status == "seated" else None


def timetable_of(table: Table) -> Timetable:
    row, mover = table.row, awaited(table)
    back = table.away_until(mover) if mover else 0
    now, pace = table.services.now(), row.pace
    if row.season and mover and mover.colour not in table.aggregate.last_turns:
        times = timetable(replace(pace, on_timeout="bot"), row.clock, row.proposal, back, now)
        times = replace(times, bot=None, forfeit=times.bot)
        if (person := table.person(mover)) and person.blocked:  # no warning can reach them
            times = replace(times, forfeit=times.deadline, bot_is_free=True)
    else:
        times = timetable(pace, row.clock, row.proposal, back, now)
    return _within_round(times, row.closes_at) if row.closes_at else times


def _within_round(times: Timetable, last_day: int) -> Timetable:
    """Nothing is promised for a time when the round is over."""

    def in_time(at: int | None) -> int | None:
        return at if at is not None and at < last_day else None

    return replace(
        times,
        deadline=min(times.deadline, last_day),
        reminder=in_time(times.reminder),
        bot=in_time(times.bot),
        forfeit=in_time(times.forfeit),
    )


def answer_by(table: Table, seat: Seat) -> int:
    """When an invitation lapses. In a league that is soon, as the others' round is running."""
    row, back = table.row, table.away_until(seat) if seat.status == "invited" else 0
    if row.season is None:
        return max(seat.since + INVITATION_LAPSES, back + 3 * DAY)
    if seat.status == "declined":
        return seat.since
    third_of_round = (row.closes_at - row.created) // 3 if row.closes_at else INVITATION_LAPSES
    allowed = min(row.pace.turn_hours * HOUR, third_of_round)
    at = max(seat.since, back) + max(allowed, INVITATION_REMINDER + WARNING)
    return min(at, max(row.closes_at or at, seat.since + DAY))


class Duty(Struct, frozen=True):
    at: int
    kind: Literal[
        "remind-invited",
        "lapse",
        "forfeit",
        "remind",
        "announce-overdue",
        "close-proposal",
        "play-held",
    ]
    seat: Seat


def held_until(table: Table) -> int | None:
    return table.row.held.plays_at if table.row.held else None


def duties(table: Table) -> Iterator[Duty]:
    if not table.running or table.row.damaged:
        return
    for seat in table.seats:
        back = table.away_until(seat) if seat.status == "invited" else 0
        if seat.status == "invited" and not seat.reminded:
            yield Duty(max(seat.since, back) + INVITATION_REMINDER, "remind-invited", seat)
        if seat.status != "seated":
            yield Duty(answer_by(table, seat), "lapse", seat)
    times, mover = timetable_of(table), awaited(table)
    if mover and (plays_at := held_until(table)):  # their clock is stopped
        yield Duty(plays_at, "play-held", mover)
        return
    if mover:
        if times.reminder is not None:
            yield Duty(times.reminder, "remind", mover)
        if times.forfeit is not None and times.bot_is_free:
            yield Duty(times.forfeit, "forfeit", mover)
        if not table.row.clock.overdue_told:
            yield Duty(times.overdue, "announce-overdue", mover)
    if table.row.proposal and times.proposal is not None:
        yield Duty(times.proposal, "close-proposal", table.seat(table.row.proposal.by))


def bot_due(table: Table) -> int | None:
    seat = None if table.row.damaged or held_until(table) else table.to_move
    if seat and (seat.person is None or seat.plan):
        return min(table.row.clock.started, table.services.now())
    is_warned = table.row.clock.warned_at is not None
    return timetable_of(table).bot if seat and is_warned else None
