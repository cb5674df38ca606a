"""Whom a player can pick by name: fellow members, and people they have played with."""

from collections import Counter
from collections.abc import Callable
from itertools import takewhile
from zlib import crc32

from msgspec import Struct

from pbem.service.games.seats import Guest
from pbem.service.inputs import MAX_NAME, comparable
from pbem.service.problems import Problem, require
from pbem.service.services import Services
from pbem.store.club import Member

_GAMES_REMEMBERED = 100


class Contact(Struct, frozen=True):
    person: str
    name: str
    label: str  # with a mark, if another has the same name


def find_member(services: Services, person_id: str) -> Member | None:
    return services.store.members.get(person_id)


def require_member(services: Services, person_id: str) -> Member:
    member = find_member(services, person_id)
    if member is None:
        raise Problem("not-a-member")
    return member


def known_name(services: Services, person_id: str) -> str:
    """Their name in the club, or else at their latest table. It is empty once they are erased."""
    store = services.store
    named = store.members.get(person_id) or next(iter(store.seats.latest_of(person_id, 1)), None)
    return named.name if named else ""


def own_name(services: Services, person_id: str) -> str:
    require(name := known_name(services, person_id), "not-a-member")
    return name


def is_member(services: Services, person_id: str) -> bool:
    return find_member(services, person_id) is not None


def marked(name: str, person: str) -> str:
    """The mark is theirs for good, and tells nothing about them."""
    return f"{name} #{crc32(person.encode()) % 9000 + 1000}"


def label_of(services: Services, person: str, name: str) -> str:
    namesakes = [
        each for each in services.store.members.named(comparable(name)) if each.id != person
    ]
    return marked(name, person) if namesakes else name


def contacts_of(services: Services, person_id: str) -> list[Contact]:
    """Those they have played with come first."""
    store = services.store
    names: dict[str, str] = {}
    for seat in store.seats.past_opponents(person_id, _GAMES_REMEMBERED):
        names.setdefault(str(seat.person), seat.name)
    if store.members.get(person_id):
        names |= {each.id: each.name for each in store.members.by_name() if each.id != person_id}
    bearers = Counter(map(comparable, names.values()))
    return [
        Contact(person, name, marked(name, person) if bearers[comparable(name)] > 1 else name)
        for person, name in names.items()
    ]


def contact_named(contacts: list[Contact], typed: str) -> Contact:
    """By label, by name, by a part of it, or by an inflected form such as “Bořkem”."""
    key = comparable(typed)

    def each_word(fits: Callable[[str, str], bool]) -> Callable[[str], bool]:
        return lambda label: all(any(fits(w, part) for part in label.split()) for w in key.split())

    for matches in (key.__eq__, each_word(str.__eq__), each_word(_shares_stem)) if key else ():
        found = [each for each in contacts if matches(comparable(each.label))]
        if len(found) == 1:
            return found[0]
        require(
            not found,
            "name-unclear",
            given=typed[:MAX_NAME],
            people=[each.person for each in found[:6]],
            names=", ".join(each.label for each in found[:6]),
        )
    raise Problem("name-unknown", given=typed[:MAX_NAME])


def _shares_stem(typed: str, name: str) -> bool:
    stem = len(list(takewhile(bool, map(str.__eq__, typed, name))))
    return typed.isalpha() and stem >= max(2, len(name) - 2) and len(typed) - stem <= 3


def as_guest(services: Services, person_id: str, name: str) -> Guest:
    person = services.store.people.get(person_id)
    if person is None:
        raise Problem("no-such-person")
    return Guest(name, person.email)
