"""Days away, which stop a person's clocks in all their games."""

from collections import Counter
from contextlib import suppress
from datetime import date, datetime, time
from math import ceil
from zoneinfo import ZoneInfo

from pbem.service.games.loading import lock_table, running_tables
from pbem.service.games.table import Table
from pbem.service.inputs import in_range
from pbem.service.notifications.game_kinds import NoticeMail
from pbem.service.notifications.personal_kinds import AbsenceMail
from pbem.service.notifications.quiet import local
from pbem.service.people.lookup import lock_person
from pbem.service.problems import Problem, about, require
from pbem.service.services import DAY, Services
from pbem.store.people import Absence, Person, PlannedAbsence
from pbem.store.seats import Seat

DAYS_AWAY_A_YEAR = 40
ABSENCES_A_DAY = 3
_FURTHEST_AHEAD = 731 * DAY


def days_left(services: Services, person: Person) -> int:
    year = local(services.now(), services.timezone_of(person)).year
    return DAYS_AWAY_A_YEAR - _used(person.absence)[year]


def _used(absence: Absence) -> Counter[int]:
    return Counter({absence.year: absence.days_used, absence.year + 1: absence.days_used_next})


def _years_of(since: int, days: int, zone: str) -> Counter[int]:
    """Each day is charged to the year in which it begins."""
    return Counter(local(since + day * DAY, zone).year for day in range(days))


def _replanned(absence: Absence, days: int, now: int, zone: str) -> Absence:
    """An absence under way is charged afresh, from its start. A day that has begun is kept."""
    used, since, year = _used(absence), now, local(now, zone).year
    if absence.until > now:
        since = absence.since
        used -= _years_of(since, (absence.until - since) // DAY, zone)
    elif not days:
        return absence
    behind = (now - since) // DAY if days else max(1, ceil((now - since) / DAY))
    left = DAYS_AWAY_A_YEAR - (used + _years_of(since, behind, zone))[year]
    used += _years_of(since, behind + days, zone)
    require(max(used[year], used[year + 1]) <= DAYS_AWAY_A_YEAR, "allowance", days=left)
    return Absence(now + days * DAY, year, used[year], used[year + 1], since)


def set_days_away(services: Services, person_id: str, days: int) -> None:
    """Stop the person's clocks for this many days from now. With 0 they are back."""
    in_range(days, 0, DAYS_AWAY_A_YEAR)
    now = services.now()
    with services.store.transaction():
        with lock_person(services, person_id) as person:
            planned = max(0, person.absence.until - now)
            person.absence = _replanned(person.absence, days, now, services.timezone_of(person))
            quota = f"away:{person.id}"
            require(not days or services.consume_quota(quota, ABSENCES_A_DAY, DAY), "too-often")
        if days * DAY != planned:
            for _, seat in running_tables(services, person):
                with lock_table(services, seat.game) as table:
                    _move_clocks(table, seat, days * DAY - planned)
            services.enqueue(AbsenceMail(person.absence.until), person.id, role="own")


def start_of(day: date, zone: str) -> int:
    return int(datetime.combine(day, time(), ZoneInfo(zone)).timestamp())


def planned_absence(services: Services, person_id: str) -> PlannedAbsence | None:
    return services.store.planned_absences.get(person_id)


def plan_absence(services: Services, person_id: str, since: int, days: int) -> None:
    """It replaces any that was planned, and is charged only when it begins."""
    in_range(days, 1, DAYS_AWAY_A_YEAR)
    with about("since"):
        require(since <= services.now() + _FURTHEST_AHEAD, "too-far-ahead")
    with lock_person(services, person_id) as person:
        _replanned(person.absence, days, since, services.timezone_of(person))
        services.store.planned_absences.remove(person_id)
        services.store.planned_absences.add(PlannedAbsence(person_id, person_id, since, days))


def call_off_absence(services: Services, person_id: str) -> None:
    with lock_person(services, person_id):
        services.store.planned_absences.remove(person_id)


def begin_planned_absences(services: Services) -> None:
    """Each gets the days that are still to come, as far as the year's allowance goes."""
    for due in services.store.planned_absences.begun(services.now()):
        with services.store.transaction():
            with lock_person(services, due.person) as person:
                if planned_absence(services, person.id) != due:
                    continue
                services.store.planned_absences.remove(person.id)
            days = due.days - (services.now() - due.since) // DAY
            is_longer = services.now() + days * DAY > person.absence.until
            for allowed in range(days, 0, -1) if is_longer else ():
                with suppress(Problem), services.store.savepoint():
                    set_days_away(services, person.id, allowed)
                    break


def _move_clocks(table: Table, seat: Seat, shift: int) -> None:
    row = table.row
    if table.prompt_of(seat):
        row.clock.started += shift
        row.clock.take_back_reminders()
    if seat.status == "seated":
        announce_absence(table, seat)


def announce_absence(table: Table, seat: Seat) -> None:
    until, is_away = table.away_until(seat), table.is_away(seat)
    if is_away and (proposal := table.row.proposal):
        proposal.passes_at = max(proposal.passes_at, until + DAY)  # they too have a say
    table.notify_players(NoticeMail("away" if is_away else "back", seat.id, until), but=seat)
