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
