"""Erasing a person. The logs know only colours, so they stay whole."""

from base64 import b64decode

from pbem.service.games.loading import lock_table, running_tables
from pbem.service.games.seats import BOT
from pbem.service.games.starting import replace_player
from pbem.service.people.lookup import aliases_of
from pbem.service.services import Services
from pbem.store.rows import Person


def erase(services: Services, person: Person) -> set[str]:
    """Returns the games that they were in. The bot takes their running seats."""
    store = services.store
    addresses = [person.email, *aliases_of(services, person)]
    with store.transaction():
        store.people.get(person.id, lock=True)  # a person is locked before their games
        for _, seat in running_tables(services, person):
            with lock_table(services, seat.game) as table:
                replace_player(table, table.seat(seat.id), BOT, "host")
        games = {seat.game for seat in store.seats.where("person = ?", person.id)}
        store.remarks.delete("seat IN (SELECT id FROM seats WHERE person = ?)", person.id)
        store.seats.change("name = '', notes = '', person = NULL", "person = ?", person.id)
        store.outbox.delete("person = ?", person.id)
        store.aliases.delete("person = ?", person.id)
        store.people.delete("id = ?", person.id)
        _erase_mentions(services, addresses)
    store.database.scrub()
    return games


def _erase_mentions(services: Services, addresses: list[str]) -> None:
    store = services.store
    for row in store.games.where("proposal <> 'null'"):
        if row.proposal and row.proposal.email in addresses:
            with lock_table(services, row.id) as table:
                table.row.proposal = None
    for address in addresses:
        store.aliases.delete("email = ?", address)
        quoted = f'"{address}"'
        store.outbox.delete("replace(content, ?, '') <> content", quoted)
    for key in store.set_aside.ids("TRUE"):
        raw = b64decode(kept.raw).lower() if (kept := store.set_aside.get(key)) else b""
        if any(address.encode() in raw for address in addresses):
            store.set_aside.delete("id = ?", key)
