"""Finding a person, to read or to change."""

from collections.abc import Iterator
from contextlib import contextmanager

from pbem.service.inputs import clean_email
from pbem.service.problems import Problem
from pbem.service.services import Club
from pbem.store.rows import Person


@contextmanager
def changing(club: Club, person_id: str) -> Iterator[Person]:
    with club.store.transaction():
        person = club.store.people.get(person_id, lock=True)
        if person is None:
            raise Problem("no-such-person")
        yield person
        club.store.people.save(person)


def person_at(club: Club, email: str) -> Person | None:
    return next(iter(club.store.people.where("email = ?", email)), None)


def known_person(club: Club, address: str) -> Person:
    person = person_at(club, clean_email(address))
    if person is None:
        raise Problem("no-such-person")
    return person


def aliases_of(club: Club, person: Person) -> list[str]:
    return sorted(alias.email for alias in club.store.aliases.where("person = ?", person.id))


def person_sending_from(club: Club, email: str) -> Person | None:
    aliased = "id IN (SELECT person FROM aliases WHERE email = ?)"
    return person_at(club, email) or next(iter(club.store.people.where(aliased, email)), None)
