"""Erasing a person. The logs know only colours, so they stay whole."""

import re
from base64 import b64decode

from pbem.service.club.contacts import known_name
from pbem.service.club.ratings import ask_for_recount, lock_standings
from pbem.service.games.loading import lock_table, running_tables
from pbem.service.games.seats import BOT
from pbem.service.games.starting import replace_player
from pbem.service.notifications.personal_kinds import ErasedMail
from pbem.service.people.addresses import cancel_address
from pbem.service.services import Services
from pbem.store.people import Person


def erase(services: Services, person: Person, tell_them: bool = False) -> None:
    """Removes all that is theirs or names them. The bot takes their running seats."""
    store = services.store
    addresses = [person.email, *store.aliases.of(person.id)]
    names = {known_name(services, person.id), *(e.name for e in store.seats.of_person(person.id))}
    with services.erasing_local_mail(services, person), store.transaction():
        store.people.get(person.id, lock=True)  # a person is locked before their games
        lock_standings(services)  # so are the standings
        ask_for_recount(services)  # also with no placings, as one under way may hold their name
        for _, seat in running_tables(services, person):
            with lock_table(services, seat.game) as table:
                replace_player(table, table.seat(seat.id), BOT, "host")
        for rows in reversed(store.tables):  # some find what is theirs through the seats
            rows.erase(person.id)
        _erase_mentions(services, addresses, names - {""})
        if tell_them and not person.blocked:
            last = ErasedMail(person.email, services.language_of(person))
            services.enqueue(last, None, role="last")
    store.database.scrub()


def _erase_mentions(services: Services, addresses: list[str], names: set[str]) -> None:
    store = services.store
    mention = re.compile(rf"\b(?:{'|'.join(map(re.escape, [*addresses, *names]))})(?!\w)", re.I)
    store.questions.erase_mentions(mention)
    store.outbox.erase_quotations(mention)
    store.rulings.erase_mentions(mention)
    for other in store.people.with_pending_address():
        if other.pending and other.pending.email in addresses:
            cancel_address(services, other.id)
    for row in store.games.with_proposal():
        if row.proposal and row.proposal.email in addresses:
            with lock_table(services, row.id) as table:
                table.row.proposal = None
    for address in addresses:
        store.aliases.erase_mentions(address)
        store.outbox.erase_mentions(address)
        store.join_requests.erase_mentions(address)
    for key, *_ in store.set_aside.headings():
        kept = store.set_aside.get(key)
        if kept and mention.search(f"{kept.sender} {b64decode(kept.raw).decode(errors='replace')}"):
            store.set_aside.remove(key)
