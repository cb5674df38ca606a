"""Changing a person's address, and adding others that they write from.

Being signed in is enough to ask, but a slip of the finger may name a stranger's mailbox. So a
move needs the player again after that mailbox has answered, unless the host has vouched for it.
"""

from typing import Literal

from pbem.service.inputs import clean_email, in_range
from pbem.service.notifications.personal_kinds import AddressMail, AddressNewsMail, ApprovalMail
from pbem.service.people.lookup import known_person, lock_person
from pbem.service.people.subscription import mail_what_waits
from pbem.service.people.tokens import LIFETIMES
from pbem.service.problems import Problem, require
from pbem.service.services import DAY, Services
from pbem.store.people import Alias, PendingAddress, Person
from pbem.store.store import new_id

MAX_ALIASES = 10
ADDRESS_CHANGES_A_DAY = 5


def pending_address(services: Services, person: Person) -> PendingAddress | None:
    return person.pending if person.pending and person.pending.expires > services.now() else None


def close_pending(person: Person) -> None:
    """Its trace stays, which ends the links that format 1 mailed."""
    person.pending = PendingAddress("", "", "move", expires=0)


def ask_to_change_address(services: Services, person: Person, address: str) -> None:
    _ask(services, person.id, address, "move", player_agrees=False)


def offer_address(services: Services, old: str, new: str) -> None:
    """The host speaks for a player whose mailbox is dead."""
    _ask(services, known_person(services, old).id, new, "move", player_agrees=True)


def add_alias(services: Services, person: Person, address: str) -> None:
    """It counts once its mailbox has confirmed it."""
    _ask(services, person.id, address, "alias", player_agrees=True)


def _ask(
    services: Services,
    person_id: str,
    address: str,
    purpose: Literal["move", "alias"],
    player_agrees: bool,
) -> None:
    email = clean_email(address)
    # Counted even if it is refused, or this would tell without limit who plays here.
    require(services.consume_quota(f"address:{person_id}", ADDRESS_CHANGES_A_DAY, DAY), "too-often")
    with lock_person(services, person_id) as person:
        _require_free(services, person, email)
        if purpose == "alias":
            in_range(len({*services.store.aliases.of(person.id), email}), 1, MAX_ALIASES)
        expires = services.now() + LIFETIMES["address"]
        person.pending = PendingAddress(new_id(), email, purpose, expires, player_agrees)
        services.enqueue(AddressMail(email, person.pending.id), person.id)


def _require_free(services: Services, person: Person, email: str) -> None:
    holder = services.store.people.sending_from(email)
    require(holder is None or holder.id == person.id, "email-in-use", email=email)


def cancel_address(services: Services, person_id: str) -> None:
    with lock_person(services, person_id) as person:
        close_pending(person)


def request_named(services: Services, person: Person, request: str) -> PendingAddress:
    """By its id. A link of format 1 names the address, and holds until another is asked for."""
    if "@" in request and person.pending is None:
        return PendingAddress(request, request, "move", services.now() + 1, player_agrees=True)
    pending = pending_address(services, person)
    if pending is None or pending.id != request:
        raise Problem("request-gone")
    return pending


def confirm_address(
    services: Services,
    person_id: str,
    request: str,
    *,
    by_player: bool = False,
    by_mailbox: bool = True,
) -> Person | None:
    """Take one side's yes, or both. Returns the person if the address has taken effect."""
    with services.store.transaction():
        with lock_person(services, person_id) as person:
            person.pending = pending = request_named(services, person, request)
            _require_free(services, person, pending.email)
            if by_mailbox and not (pending.mailbox_agrees or pending.player_agrees or by_player):
                services.enqueue(ApprovalMail(request), person.id)
            pending.mailbox_agrees |= by_mailbox
            pending.player_agrees |= by_player and pending.mailbox_agrees
            if not (pending.mailbox_agrees and pending.player_agrees):
                return None
            close_pending(person)
            if pending.purpose == "move":
                _move(services, person, pending.email)
            elif pending.email != person.email:
                services.store.aliases.add(
                    Alias(f"{person.id} {pending.email}", person.id, pending.email)
                )
        if pending.purpose == "move":
            mail_what_waits(services, person)
    return person


def _move(services: Services, person: Person, email: str) -> None:
    if email != person.email and person.blocked != "bounced":
        person.epoch += 1  # the old address may be a stranger's
        services.enqueue(AddressNewsMail("moved", person.email), person.id)
    person.email, person.blocked = email, None
    remove_alias(services, person, email)


def remove_alias(services: Services, person: Person, email: str) -> None:
    with services.store.transaction():
        services.store.aliases.remove(f"{person.id} {email}")


def address_refused(services: Services, person_id: str, email: str) -> None:
    """A mail to an address that was not yet confirmed has failed, or has come back."""
    with lock_person(services, person_id) as person:
        if (pending := pending_address(services, person)) and pending.email == email:
            close_pending(person)
            services.enqueue(AddressNewsMail("refused", email), person.id)
