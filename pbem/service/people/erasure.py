"""Erasing a person. The logs know only colours, so they stay whole."""

from base64 import b64decode

from pbem.service.club.ratings import lock_standings, recount
from pbem.service.games.loading import lock_table, running_tables
from pbem.service.games.seats import BOT
from pbem.service.games.starting import replace_player
from pbem.service.services import Services
from pbem.store.people import Person


def erase(services: Services, person: Person) -> set[str]:
    """Returns the games that they were in. The bot takes their running seats."""
    store = services.store
    addresses = [person.email, *services.store.aliases.of(person.id)]
    with store.transaction():
        store.people.get(person.id, lock=True)  # a person is locked before their games
        for _, seat in running_tables(services, person):
            with lock_table(services, seat.game) as table:
                replace_player(table, table.seat(seat.id), BOT, "host")
        games = {seat.game for seat in store.seats.of_person(person.id)}
        lock_standings(services)
        was_rated = bool(store.placings.latest_of(person.id, 1))
        for rows in reversed(store.tables):  # some find what is theirs through the seats
            rows.erase(person.id)
        _erase_mentions(services, addresses)
        if was_rated:
            recount(services)
    store.database.scrub()
    return games


def _erase_mentions(services: Services, addresses: list[str]) -> None:
    store = services.store
    for row in store.games.with_proposal():
        if row.proposal and row.proposal.email in addresses:
            with lock_table(services, row.id) as table:
                table.row.proposal = None
    for address in addresses:
        store.aliases.erase_mentions(address)
        store.outbox.erase_mentions(address)
        store.questions.erase_mentions(address)
        store.join_requests.erase_mentions(address)
    for key, *_ in store.set_aside.headings():
        raw = b64decode(kept.raw).lower() if (kept := store.set_aside.get(key)) else b""
        if any(address.encode() in raw for address in addresses):
            store.set_aside.remove(key)
