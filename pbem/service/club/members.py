"""Who is in the club."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from pbem.service.club.contacts import require_member
from pbem.service.club.open_tables import leave_table
from pbem.service.club.spreadsheet import BadRows, MemberRow, once_each
from pbem.service.games.seats import Guest, person_for
from pbem.service.inputs import comparable
from pbem.service.people.lookup import lock_person
from pbem.service.services import Services
from pbem.store.club import ImportedMember, Member, RemovedMember
from pbem.store.people import Person
from pbem.store.pieces import giving_way
from pbem.store.standings import ALL_TIME

_ROWS_A_PIECE = 100


class Change(Struct, frozen=True):
    what: Literal["added", "updated", "unchanged", "moved", "removed", "namesake"]
    row: MemberRow
    language: str  # in which they will be written to
    address: str = ""  # of a member who has moved, or of the one who has that name already

    @property
    def is_left_out(self) -> bool:
        return self.what in ("removed", "namesake")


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
        store.removed_members.remove(person.id)
        if store.standings.enter(ALL_TIME, person.id, guest.name).name != guest.name:
            store.standings.rename(person.id, guest.name)
        if _changes_language(person, guest):
            person.preferences = replace(person.preferences, language=guest.language)
            store.people.save(person)


def _changes_language(person: Person, guest: Guest) -> bool:
    chosen = person.preferences
    return not chosen.own_choice and guest.language not in (None, chosen.language)


def import_members(
    services: Services, rows: list[MemberRow], dry_run: bool = False, everyone: bool = False
) -> list[Change]:
    """Import all rows or none. This raises `BadRows` if two say different things of one person.

    Only with `everyone` does it add someone who was removed, or who may be a member at a new
    address. The list is stored and then enrolled in pieces, so call this outside a transaction.
    """
    store = services.store
    known = {row.number: _listed_person(services, row.guest.email) for row in rows}
    rows, problems = once_each(rows, lambda row: (known[row.number] or row.guest).email)
    if problems:
        raise BadRows(problems)
    listed = {person.id for person in known.values() if person}
    changes = [_change_for(services, known[row.number], row, listed) for row in rows]
    if everyone:
        changes = [replace(each, what="added") if each.is_left_out else each for each in changes]
    if not dry_run:
        finish_imports(services)  # an earlier list must not overrule this one
        waiting = [
            ImportedMember((known[row.number] or guest).email, guest.name, guest.language)
            for row, guest in ((e.row, e.row.guest) for e in changes if not e.is_left_out)
        ]
        with store.transaction():
            for each in sorted(waiting, key=lambda each: each.id):
                store.imported_members.add(each)
        finish_imports(services)
    return changes


def _listed_person(services: Services, email: str) -> Person | None:
    store = services.store
    if person := store.people.sending_from(email):
        return person
    former = store.former_addresses.get(email)
    return store.people.get(former.person) if former else None


def _change_for(
    services: Services, person: Person | None, row: MemberRow, listed: set[str]
) -> Change:
    store, guest = services.store, row.guest
    is_as_listed = person is None or _changes_language(person, guest)
    language = (is_as_listed and guest.language) or services.language_of(person)
    if person and (member := store.members.get(person.id)):
        if store.people.sending_from(guest.email) is None:
            return Change("moved", row, language, person.email)
        differs = member.name != guest.name or is_as_listed
        return Change("updated" if differs else "unchanged", row, language)
    if person and store.removed_members.get(person.id):
        return Change("removed", row, language)
    for namesake in store.members.named(comparable(guest.name)):
        if namesake.id not in listed and (other := store.people.get(namesake.id)):
            return Change("namesake", row, language, other.email)
    return Change("added", row, language)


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
        services.store.removed_members.add(RemovedMember(person_id))
        services.store.standings.remove_if_unplayed(person_id)
        for table in services.store.open_tables.lock_with_player(person_id):
            if table.game is None and table.expires > services.now():
                leave_table(services, person_id, table.id)


def set_in_league(services: Services, person_id: str, wanted: bool) -> None:
    """From the next round on."""
    with lock_person(services, person_id):
        services.store.members.save(replace(require_member(services, person_id), in_league=wanted))
