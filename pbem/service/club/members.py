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
from pbem.store.club import ImportedMember, Member
from pbem.store.people import Person
from pbem.store.pieces import giving_way
from pbem.store.standings import ALL_TIME

_ROWS_A_PIECE = 100


class Change(Struct, frozen=True):
    what: Literal["added", "updated", "unchanged"]
    guest: Guest


def enrol(services: Services, guest: Guest) -> None:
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
        if _changes_language(person, guest):
            person.preferences = replace(person.preferences, language=guest.language)
            store.people.save(person)


def _changes_language(person: Person, guest: Guest) -> bool:
    chosen = person.preferences
    return not chosen.own_choice and guest.language not in (None, chosen.language)


def import_members(
    services: Services, rows: list[MemberRow], dry_run: bool = False
) -> list[Change]:
    """Import all rows or none. This raises `BadRows` if two say different things of one person.

    The list is stored in one step and then enrolled in pieces, so call this outside a transaction.
    """
    store = services.store
    first: dict[str, MemberRow] = {}
    changes, problems = [], []
    for row in rows:
        known = store.people.sending_from(row.guest.email)
        earlier = first.setdefault(known.id if known else row.guest.email, row)
        if earlier is row:
            changes.append(_change_for(services, known, row.guest))
        elif replace(earlier.guest, email="") != replace(row.guest, email=""):
            problems.append(
                (row.number, Problem("row-twice", email=row.guest.email, row=earlier.number))
            )
    if problems:
        raise BadRows(problems)
    if not dry_run:
        finish_imports(services)  # an earlier list must not overrule this one
        with store.transaction():
            for guest in sorted((each.guest for each in changes), key=lambda each: each.email):
                store.imported_members.add(ImportedMember(guest.email, guest.name, guest.language))
        finish_imports(services)
    return changes


def _change_for(services: Services, person: Person | None, guest: Guest) -> Change:
    member = services.store.members.get(person.id) if person else None
    if not (person and member):
        return Change("added", guest)
    differs = member.name != guest.name or _changes_language(person, guest)
    return Change("updated" if differs else "unchanged", guest)


def finish_imports(services: Services) -> None:
    """Enrol the rows that wait. The scheduler calls this too, and so resumes after a crash."""
    waiting = services.store.imported_members
    for _ in giving_way(iter(waiting.count, 0)):
        with services.store.transaction():
            for row in waiting.lock_next(_ROWS_A_PIECE):
                enrol(services, Guest(row.name, row.id, row.language))
                waiting.remove(row.id)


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
