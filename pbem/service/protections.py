"""A protection is something that a restore must not undo.

People revoke links, sign out, change their address, unsubscribe and are erased. All of that is
found by looking at the rows, so no service has to report it.
"""

import secrets
from collections.abc import Iterable
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from pbem.service.club.joining import JOIN_CODE
from pbem.service.keys import HOST_TOKEN, SECRET_KEY
from pbem.service.people.addresses import close_pending
from pbem.service.people.erasure import erase
from pbem.service.services import Services
from pbem.store.archive import add_rows
from pbem.store.people import Person
from pbem.store.store import Store, new_id

_REVOCABLE_VALUES = (SECRET_KEY, HOST_TOKEN, JOIN_CODE)
_USED_UP = ("used:", "seen:")  # the markers of sign-in links and of incoming mail


def digest_of_protections(services: Services) -> str:
    """This changes with every protection, and not with play or with a new player."""
    store = services.store
    with store.database.snapshot():
        people = (_without_tastes(each) for each in store.people.all())
        facts = [
            [each for each in people if each != Person(each.id, each.email)],
            *(list(table.all()) for table in (store.aliases, store.sign_outs, store.erasures)),
            store.games.shares(),
            [services.keys.secret_key, services.keys.host_token, store.meta.value(JOIN_CODE)],
        ]
    return sha256(msgspec.json.encode(facts)).hexdigest()


def _without_tastes(person: Person) -> Person:
    plain = Person(person.id, person.email)
    return replace(person, preferences=plain.preferences, absence=plain.absence)


def apply_protections(services: Services, newer: Store) -> None:
    """This brings into the store of `services` what a later backup of it knows."""
    store = services.store
    erase_all(services, newer.erasures.ids("TRUE"))
    with store.transaction():
        for person in list(store.people.all()):
            if newer.people.get(person.id) is None:  # a restore in between has lost them
                _end_links_of(store, person)
        for person in newer.people.all():
            _take_over(store, person)
        for alias in list(store.aliases.all()):
            if newer.people.get(alias.person):
                store.aliases.remove(alias.id)
        add_rows(newer.aliases, store.aliases)
        add_rows(newer.sign_outs, store.sign_outs)
        for marker in newer.counters.all():
            if marker.id.startswith(_USED_UP):
                store.counters.add(marker)
        shares = newer.games.shares()
        for game in store.games.shares():
            store.games.set_share(game, shares.get(game))
        for name in _REVOCABLE_VALUES:
            if (value := newer.meta.value(name)) is not None:
                store.meta.put(name, value)


def _take_over(store: Store, person: Person) -> None:
    """Whoever had the address before is parked on their id, until their own row is taken over."""
    if (holder := store.people.at(person.email)) and holder.id != person.id:
        store.people.save(replace(holder, email=f"{holder.id}@unknown.invalid", blocked="bounced"))
    store.people.add(person)
    store.people.save(person)


def end_all_links(store: Store) -> None:
    """This is for when nobody can know which links were revoked."""
    with store.transaction():
        for person in list(store.people.all()):
            _end_links_of(store, person)
        for game in store.games.shares():
            store.games.set_share(game, None)
        if store.meta.value(JOIN_CODE):
            store.meta.put(JOIN_CODE, new_id(16))


def _end_links_of(store: Store, person: Person) -> None:
    # A step of one would bring back the links that were mailed after a lost revocation.
    step = 2**20 + secrets.randbelow(2**40)
    person.epoch += step
    person.revocations += step
    close_pending(person)
    store.people.save(person)


def erase_all(services: Services, people: Iterable[str]) -> None:
    """This repeats erasures in a backup, where some of these people may not exist yet."""
    store = services.store
    for key in people:
        if person := store.people.get(key):
            erase(services, person)
        with store.transaction():
            store.erasures.erase(key)
