"""The open turn's clock: reminders, snoozes, pokes, more time and days away."""

from datetime import UTC, datetime

from pbem.service.games.loading import lock_table, running_tables
from pbem.service.games.table import Table
from pbem.service.games.timetable import awaited, deadline, warning_due
from pbem.service.inputs import in_range
from pbem.service.notifications.answer_kinds import CommandMail
from pbem.service.notifications.game_kinds import (
    InvitationMail,
    NoticeMail,
    PokeMail,
    ReminderMail,
    TurnMail,
)
from pbem.service.people.lookup import lock_person
from pbem.service.problems import require
from pbem.service.services import DAY, HOUR, Services
from pbem.store.games import GameRow
from pbem.store.people import Person
from pbem.store.seats import Seat

DAYS_AWAY_A_YEAR = 40
FRESH_LINKS_AN_HOUR = 3


def remind(table: Table, seat: Seat) -> None:
    """Queue one reminder, which stands for all that are due."""
    row, clock, now = table.row, table.row.clock, table.services.now()
    passed = [hour for hour in row.pace.reminder_hours if clock.started + hour * HOUR <= now]
    clock.reminded_hour = max([clock.reminded_hour, *passed])
    warning = warning_due(row)
    clock.warning_owed = warning is not None and warning <= now
    clock.snoozed_until = None
    clock.nudges += 1
    table.enqueue(ReminderMail(clock.nudges, clock.warning_owed), seat)


def snooze(table: Table, seat: Seat) -> None:
    """One reminder in a day, and none before. The deadline stays."""
    require(table.prompt_of(seat))
    clock = table.row.clock
    clock.snoozed_until = table.services.now() + DAY
    if clock.warned_at is not None or not clock.warning_owed:
        clock.nudges += 1  # a queued warning must still go


def other_awaited(table: Table, seat: Seat) -> Seat:
    mover = awaited(table)
    require(mover and mover.id != seat.id)
    assert mover
    return mover


def poke(table: Table, by: Seat) -> None:
    mover = other_awaited(table, by)
    require(table.away_until(mover) <= table.services.now())
    require(table.services.consume_quota(f"poke:{by.id}:{mover.id}", 1, DAY), "too-often")
    table.enqueue(PokeMail(by.id), mover)


def give_more_time(table: Table, by: Seat) -> None:
    """A day more, counted from now if the deadline has passed."""
    mover, row, services = other_awaited(table, by), table.row, table.services
    require(services.consume_quota(f"more-time:{by.id}", 7, DAY), "too-often")
    _shift_clock(row, max(0, services.now() - deadline(row)) + DAY)
    row.proposal, row.clock.overdue_told = None, False
    if services.consume_quota(f"more-time-told:{mover.id}", 1, HOUR):
        table.enqueue(NoticeMail("more-time", by.id), mover)


def _shift_clock(row: GameRow, seconds: int) -> None:
    clock = row.clock
    clock.started += seconds
    clock.nudges += 1
    clock.warning_owed, clock.warned_at = False, None
    if row.proposal:
        row.proposal.passes_at += seconds


def mail_again(table: Table, seat: Seat) -> None:
    """A fresh link: the invitation, the open turn if it is theirs, or else the board."""
    person = table.person(seat)
    require(person and seat.status in ("invited", "seated"))
    require(person and not person.blocked, "mail-stopped")
    require(
        table.services.consume_quota(f"fresh:{seat.id}", FRESH_LINKS_AN_HOUR, HOUR), "too-often"
    )
    if seat.status == "invited":
        table.enqueue(InvitationMail(), seat)
    else:
        table.enqueue(
            TurnMail(asked_for=True) if table.prompt_of(seat) else CommandMail("board"), seat
        )


def days_left(services: Services, person: Person) -> int:
    used = person.absence.days_used if person.absence.year == _year(services) else 0
    return DAYS_AWAY_A_YEAR - used


def _year(services: Services) -> int:
    return datetime.fromtimestamp(services.now(), UTC).year


def set_days_away(services: Services, person_id: str, days: int) -> None:
    """Stop the person's clocks for this many days from now. With 0 they are back.

    Days that have not begun are returned to the allowance, so an absence is never free.
    """
    in_range(days, 0, DAYS_AWAY_A_YEAR)
    now = services.now()
    with services.store.transaction():
        with lock_person(services, person_id) as person:
            absence = person.absence
            planned = max(0, absence.until - now)
            unused = max(0, planned - 1) // DAY
            available = min(DAYS_AWAY_A_YEAR, days_left(services, person) + unused)
            require(days <= available, "allowance", days=available)
            require(not days or services.consume_quota(f"away:{person.id}", 3, DAY), "too-often")
            absence.until = now + days * DAY
            absence.year, absence.days_used = _year(services), DAYS_AWAY_A_YEAR - available + days
        if days or planned:
            for _, seat in running_tables(services, person):
                _announce_absence(services, seat, absence.until, days * DAY - planned)


def _announce_absence(services: Services, seat: Seat, until: int, shift: int) -> None:
    with lock_table(services, seat.game) as table:
        if table.prompt_of(seat):
            _shift_clock(table.row, shift)
        if until > services.now() and seat.status == "seated":
            table.notify_players(NoticeMail("away", seat.id, until), but=seat)
