"""The open turn's clock: reminders, snoozes, pokes and more time."""

from pbem.service.games.table import Table
from pbem.service.games.timetable import awaited, timetable_of
from pbem.service.notifications.answer_kinds import CommandMail
from pbem.service.notifications.game_kinds import (
    InvitationMail,
    NoticeMail,
    PokeMail,
    ReminderMail,
    TurnMail,
)
from pbem.service.notifications.routing import expected_at
from pbem.service.problems import Problem, require
from pbem.service.services import DAY, HOUR
from pbem.store.seats import Seat

FRESH_LINKS_AN_HOUR = 3
EXTRA_DAYS_A_DAY = 7


def remind(table: Table, seat: Seat) -> None:
    """Queue one reminder, which stands for all that are due."""
    row, clock, now = table.row, table.row.clock, table.services.now()
    soon = now + DAY // 2 if clock.snoozed_until else now  # a snooze brings one reminder, not two
    passed = [hour for hour in row.pace.reminder_hours if clock.started + hour * HOUR <= soon]
    clock.reminded_hour = max([clock.reminded_hour, *passed])
    warning = timetable_of(table).warning
    clock.warning_owed = warning is not None and warning <= now
    clock.snoozed_until = None
    clock.nudges += 1
    table.enqueue(ReminderMail(clock.nudges, clock.warning_owed), seat)


def check_snooze(table: Table, seat: Seat) -> None:
    require(table.prompt_of(seat), "not-your-turn")
    times, now, last_day = timetable_of(table), table.services.now(), table.row.closes_at
    # A snooze holds the bot back too, so there must be a last one.
    require(times.warning is None or now < times.deadline, "too-late-to-snooze")
    require(not last_day or now + DAY < last_day, "round-ends-first")


def snooze(table: Table, seat: Seat) -> None:
    """One reminder in a day, and until then neither another nor the bot. The deadline stays."""
    check_snooze(table, seat)
    table.row.clock.snoozed_until = table.services.now() + DAY
    table.row.clock.take_back_reminders()


def other_awaited(table: Table, seat: Seat) -> Seat:
    mover = awaited(table)
    if mover is None or mover.id == seat.id:
        raise Problem("nobody-awaited")
    return mover


def check_poke(table: Table, by: Seat) -> Seat:
    mover = other_awaited(table, by)
    require(not table.is_away(mover), "is-away", people=[mover.person], names=mover.name)
    require((person := table.person(mover)) and not person.blocked, "mail-stopped")
    require(table.services.has_quota(f"poke:{by.id}:{mover.id}", 1), "too-often")
    return mover


def poke(table: Table, by: Seat) -> int:
    """Returns when the mail will go."""
    mover, services = check_poke(table, by), table.services
    services.consume_quota(f"poke:{by.id}:{mover.id}", 1, DAY)
    table.enqueue(kind := PokeMail(by.id), mover)
    return expected_at(services, kind.timing, table.person(mover))


def check_more_time(table: Table, by: Seat) -> Seat:
    mover, last_day = other_awaited(table, by), table.row.closes_at
    deadline = max(timetable_of(table).deadline, table.services.now())
    require(not last_day or deadline + DAY <= last_day, "round-ends-first")
    require(table.services.has_quota(f"more-time:{by.id}", EXTRA_DAYS_A_DAY), "too-often")
    return mover


def give_more_time(table: Table, by: Seat) -> None:
    """A day more, counted from now if the deadline has passed. An open proposal waits for it."""
    mover, row, services = check_more_time(table, by), table.row, table.services
    services.consume_quota(f"more-time:{by.id}", EXTRA_DAYS_A_DAY, DAY)
    given = max(0, services.now() - timetable_of(table).deadline) + DAY
    row.clock.started += given
    row.waits.since += given
    row.clock.take_back_reminders()
    deadline = timetable_of(table).deadline
    if row.proposal and not row.proposal.needs_everyone:
        row.proposal.passes_at = max(row.proposal.passes_at + DAY, deadline)
    table.notify_players(NoticeMail("more-time", mover.id, row.clock.started, by=by.id))


def mail_again(table: Table, seat: Seat) -> None:
    """A fresh link: the invitation, the open turn if it is theirs, or else the board."""
    person = table.person(seat)
    require(person and seat.status in ("invited", "seated"))
    require(person and not person.blocked, "mail-stopped")
    require(
        table.services.consume_quota(f"fresh:{seat.id}", FRESH_LINKS_AN_HOUR, HOUR), "too-often"
    )
    if seat.status == "invited":
        table.enqueue(InvitationMail(asked_for=True), seat)
    else:
        table.enqueue(
            TurnMail(asked_for=True) if table.prompt_of(seat) else CommandMail("board"), seat
        )
