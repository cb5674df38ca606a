"""The open turn's clock: reminders, snoozes, pokes, more time and days away."""

from datetime import UTC, datetime

from pbem.service.games.loading import sitting, sound_games
from pbem.service.games.table import Table
from pbem.service.games.timetable import awaited, deadline, warning_due
from pbem.service.inputs import in_range
from pbem.service.people.lookup import changing
from pbem.service.problems import require
from pbem.service.services import DAY, HOUR, Club
from pbem.store.contents import Answer, Invitation, Notice, Poke, Reminder, Turn
from pbem.store.rows import GameRow, Person, Seat

DAYS_AWAY_A_YEAR = 40
FRESH_LINKS_AN_HOUR = 3


def remind(table: Table, seat: Seat) -> None:
    """Owe one reminder, which stands for all that are due."""
    row, clock, now = table.row, table.row.clock, table.club.now()
    passed = [hour for hour in row.pace.reminder_hours if clock.started + hour * HOUR <= now]
    clock.reminded_hour = max([clock.reminded_hour, *passed])
    warning = warning_due(row)
    clock.warning_owed = warning is not None and warning <= now
    clock.snoozed_until = None
    clock.nudges += 1
    table.owe(Reminder(clock.nudges, clock.warning_owed), seat)


def snooze(table: Table, seat: Seat) -> None:
    """One reminder in a day, and none before. The deadline stays."""
    require(table.prompt_of(seat))
    clock = table.row.clock
    clock.snoozed_until = table.club.now() + DAY
    if clock.warned_at is not None or not clock.warning_owed:
        clock.nudges += 1  # a queued warning must still go


def other_awaited(table: Table, seat: Seat) -> Seat:
    mover = awaited(table)
    require(mover and mover.id != seat.id)
    assert mover
    return mover


def poke(table: Table, by: Seat) -> None:
    mover = other_awaited(table, by)
    require(table.away_until(mover) <= table.club.now())
    require(table.club.allows(f"poke:{by.id}:{mover.id}", 1, DAY), "too-often")
    table.owe(Poke(by.id), mover)


def give_more_time(table: Table, by: Seat) -> None:
    """A day more, counted from now if the deadline has passed."""
    mover, row, club = other_awaited(table, by), table.row, table.club
    require(club.allows(f"more-time:{by.id}", 7, DAY), "too-often")
    _shift_clock(row, max(0, club.now() - deadline(row)) + DAY)
    row.proposal, row.clock.overdue_told = None, False
    if club.allows(f"more-time-told:{mover.id}", 1, HOUR):
        table.owe(Notice("more-time", by.id), mover)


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
    require(table.club.allows(f"fresh:{seat.id}", FRESH_LINKS_AN_HOUR, HOUR), "too-often")
    if seat.status == "invited":
        table.owe(Invitation(), seat)
    else:
        table.owe(Turn(asked_for=True) if table.prompt_of(seat) else Answer("board"), seat)


def days_left(club: Club, person: Person) -> int:
    used = person.absence.days_used if person.absence.year == _year(club) else 0
    return DAYS_AWAY_A_YEAR - used


def _year(club: Club) -> int:
    return datetime.fromtimestamp(club.now(), UTC).year


def set_days_away(club: Club, person_id: str, days: int) -> None:
    """Stop the person's clocks for this many days from now. With 0 they are back.

    Days that have not begun are returned to the allowance, so an absence is never free.
    """
    in_range(days, 0, DAYS_AWAY_A_YEAR)
    now = club.now()
    with club.store.transaction():
        with changing(club, person_id) as person:
            absence = person.absence
            planned = max(0, absence.until - now)
            unused = max(0, planned - 1) // DAY
            available = min(DAYS_AWAY_A_YEAR, days_left(club, person) + unused)
            require(days <= available, "allowance", days=available)
            require(not days or club.allows(f"away:{person.id}", 3, DAY), "too-often")
            absence.until = now + days * DAY
            absence.year, absence.days_used = _year(club), DAYS_AWAY_A_YEAR - available + days
        if days or planned:
            for _, seat in sound_games(club, person):
                _announce_absence(club, seat, absence.until, days * DAY - planned)


def _announce_absence(club: Club, seat: Seat, until: int, shift: int) -> None:
    with sitting(club, seat.game) as table:
        if table.prompt_of(seat):
            _shift_clock(table.row, shift)
        if until > club.now() and seat.status == "seated":
            table.tell(Notice("away", seat.id, until), but=seat)
