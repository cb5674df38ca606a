"""Who is in the club."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from pbem.service.club.contacts import require_member
from pbem.service.club.open_tables import leave_table
from pbem.service.club.spreadsheet import BadRows, MemberRow
from pbem.service.games.seats import Guest, person_for
from pbem.service.inputs import comparable
from pbem.service.people.lookup import lock_person
from pbem.service.problems import Problem
from pbem.service.services import Services
from pbem.store.club import Member
from pbem.store.people import Person
from pbem.store.standings import ALL_TIME


class Change(Struct, frozen=True):
    what: Literal["added", "updated", "unchanged"]
    guest: Guest


def enrol(services: Services, guest: Guest) -> Change:
    """Add a member, or bring one up to date. A language that they chose themselves stays."""
    store = services.store
    with store.transaction():
        person = person_for(services, guest)
        before = store.members.get(person.id)
        member = Member(
            person.id, guest.name, comparable(guest.name), before.in_league if before else True
        )
        store.members.add(member)
        store.members.save(member)
        standing = store.standings.enter(ALL_TIME, person.id, guest.name)
        store.standings.save(replace(standing, name=guest.name))
        chosen = person.preferences
        if guest.language and not chosen.own_choice:
            person.preferences = replace(chosen, language=guest.language)
            store.people.save(person)
    if before is None:
        return Change("added", guest)
    return Change(
        "unchanged" if (before, chosen) == (member, person.preferences) else "updated", guest
    )


def import_members(
    services: Services, rows: list[MemberRow], dry_run: bool = False
) -> list[Change]:
    """All or nothing. Raises `BadRows` if two rows say different things of one person."""
    first: dict[str, MemberRow] = {}
    problems = []
    for row in rows:
        known = services.store.people.sending_from(row.guest.email)
        earlier = first.setdefault(known.id if known else row.guest.email, row)
        if replace(earlier.guest, email="") != replace(row.guest, email=""):
            problems.append(
                (row.number, Problem("row-twice", email=row.guest.email, row=earlier.number))
            )
    if problems:
        raise BadRows(problems)
    with services.store.database.dry_run() if dry_run else services.store.transaction():
        by_address = sorted(first.values(), key=lambda row: row.guest.email)  # so no locks cross
        changes = {row.number: enrol(services, row.guest) for row in by_address}
    return [changes[number] for number in sorted(changes)]


def member_list(services: Services) -> list[tuple[Member, Person]]:
    members = services.store.members.by_name()
    return [(each, person) for each in members if (person := services.store.people.get(each.id))]


def remove_member(services: Services, person_id: str) -> None:
    """Their games and their record stay."""
    with lock_person(services, person_id):
        services.store.members.remove(require_member(services, person_id).id)
        for table in services.store.open_tables.offered(services.now()):
            if any(each.person == person_id for each in table.players):
                leave_table(services, person_id, table.id)


def set_in_league(services: Services, person_id: str, wanted: bool) -> None:
    """From the next round on."""
    with lock_person(services, person_id):
        services.store.members.save(replace(require_member(services, person_id), in_league=wanted))
