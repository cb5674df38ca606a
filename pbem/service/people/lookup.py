"""Finding a person, to read or to change."""

from collections.abc import Iterator
from contextlib import contextmanager

from pbem.service.inputs import clean_email
from pbem.service.problems import Problem
from pbem.service.services import Services
from pbem.store.people import Person


@contextmanager
def lock_person(services: Services, person_id: str) -> Iterator[Person]:
    with services.store.transaction():
        person = services.store.people.get(person_id, lock=True)
        if person is None:
            raise Problem("no-such-person")
        yield person
        services.store.people.save(person)


def known_person(services: Services, address: str) -> Person:
    person = services.store.people.at(clean_email(address))
    if person is None:
        raise Problem("no-such-person")
    return person


def find_person(services: Services, person_id: str | None) -> Person | None:
    return services.store.people.get(person_id)


def person_with_id(services: Services, person_id: str) -> Person:
    person = find_person(services, person_id)
    if person is None:
        raise Problem("no-such-person")
    return person


def person_sending_from(services: Services, email: str) -> Person | None:
    return services.store.people.sending_from(email)


def has_played(services: Services, person: Person) -> bool:
    return services.store.seats.has_seated(person.id)
