"""Finding a person, to read or to change."""

from collections.abc import Iterator
from contextlib import contextmanager

from pbem.service.inputs import clean_email
from pbem.service.problems import Problem
from pbem.service.services import Services
from pbem.store.rows import Person


@contextmanager
def lock_person(services: Services, person_id: str) -> Iterator[Person]:
    with services.store.transaction():
        person = services.store.people.get(person_id, lock=True)
        if person is None:
            raise Problem("no-such-person")
        yield person
        services.store.people.save(person)


def person_at(services: Services, email: str) -> Person | None:
    return next(iter(services.store.people.where("email = ?", email)), None)


def known_person(services: Services, address: str) -> Person:
    person = person_at(services, clean_email(address))
    if person is None:
        raise Problem("no-such-person")
    return person


def aliases_of(services: Services, person: Person) -> list[str]:
    return sorted(alias.email for alias in services.store.aliases.where("person = ?", person.id))


def person_sending_from(services: Services, email: str) -> Person | None:
    aliased = "id IN (SELECT person FROM aliases WHERE email = ?)"
    return person_at(services, email) or next(
        iter(services.store.people.where(aliased, email)), None
    )
