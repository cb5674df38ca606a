"""Days away, which stop a person's clocks in all their games."""

from collections import Counter
from math import ceil

from pbem.service.games.loading import lock_table, running_tables
from pbem.service.games.table import Table
from pbem.service.inputs import in_range
from pbem.service.notifications.game_kinds import NoticeMail
from pbem.service.notifications.personal_kinds import AbsenceMail
from pbem.service.notifications.quiet import local
from pbem.service.people.lookup import lock_person
from pbem.service.problems import require
from pbem.service.services import DAY, Services
from pbem.store.people import Absence, Person
from pbem.store.seats import Seat

DAYS_AWAY_A_YEAR = 40
ABSENCES_A_DAY = 3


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
