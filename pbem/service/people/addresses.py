"""Changing a person's address, and adding others that they write from.

A slip of the finger may name a stranger's mailbox, whoever types it. So an address takes effect
only when its mailbox has said yes, and then the player too: at their old mailbox, signed in, or by
a code that the host tells them some other way.
"""

from typing import Literal, TypeAlias

from pbem.service.inputs import clean_email, in_range
from pbem.service.keys import same
from pbem.service.notifications.personal_kinds import AddressMail, AddressNewsMail, ApprovalMail
from pbem.service.people.lookup import lock_person
from pbem.service.people.subscription import mail_what_waits
from pbem.service.people.tokens import LIFETIMES
from pbem.service.problems import Problem, require
from pbem.service.services import DAY, Services
from pbem.store.people import Alias, PendingAddress, Person
from pbem.store.store import new_id

MAX_ALIASES = 10
ADDRESS_CHANGES_A_DAY = 5
CODE_DIGITS, CODE_TRIES = 6, 5

Step: TypeAlias = Literal["waiting", "wrong-code", "moved", "added"]  # where a yes has led


def pending_address(services: Services, person: Person) -> PendingAddress | None:
    return person.pending if person.pending and person.pending.expires > services.now() else None


def close_pending(person: Person) -> None:
    """Its trace stays, which ends the links that format 1 mailed."""
    person.pending = PendingAddress("", "", "move", expires=0)


def offered_by_host(services: Services) -> list[tuple[Person, PendingAddress]]:
    people = services.store.people.with_pending_address()
    return [(e, p) for e in people if (p := pending_address(services, e)) and p.by_host]


def aliases_of(services: Services, person: Person) -> list[str]:
    return services.store.aliases.of(person.id)


def code_of(services: Services, pending: PendingAddress) -> str:
    """What the host tells the player. No mail holds it."""
    number = int(services.keys.sign("address-code", pending.id), 36)
    return str(number)[-CODE_DIGITS:]


def ask_for_address(
    services: Services,
    person_id: str,
    address: str,
    purpose: Literal["move", "alias"] = "move",
    *,
    by_host: bool = False,
    player_agrees: bool = False,
) -> None:
    """Mails the address. `player_agrees` is for one that nobody typed, as a reply came from it."""
    email = clean_email(address)
    # Counted even if it is refused, or this would tell without limit who plays here.
    require(services.consume_quota(f"address:{person_id}", ADDRESS_CHANGES_A_DAY, DAY), "too-often")
    with lock_person(services, person_id) as person:
        _require_free(services, person, email)
        if purpose == "alias":
            in_range(len({*aliases_of(services, person), email}), 1, MAX_ALIASES)
        expires = services.now() + LIFETIMES["address"]
        agrees = player_agrees or email == person.email  # their own mailbox speaks for them
        person.pending = PendingAddress(new_id(), email, purpose, expires, agrees, by_host=by_host)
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
        return PendingAddress(request, request, "move", services.now() + LIFETIMES["address"])
    pending = pending_address(services, person)
    if pending is None or pending.id != request:
        raise Problem("request-gone")
    return pending


def confirm_by_mailbox(services: Services, person_id: str, request: str, code: str = "") -> Step:
    """Takes the new mailbox's yes. With the host's code it is the player's yes too."""
    with services.store.transaction():
        with lock_person(services, person_id) as person:
            person.pending = pending = request_named(services, person, request)
            has_code = pending.by_host and same(code, code_of(services, pending))
            if code and pending.by_host and not has_code:
                return _count_wrong_code(services, person, pending)
            pending.player_agrees |= has_code
            if not (pending.mailbox_agrees or pending.player_agrees):
                services.enqueue(ApprovalMail(request), person.id)
            pending.mailbox_agrees = True
        return _complete(services, person_id, has_code) if pending.player_agrees else "waiting"


def _count_wrong_code(services: Services, person: Person, pending: PendingAddress) -> Step:
    pending.wrong_codes += 1
    if pending.wrong_codes >= CODE_TRIES:
        close_pending(person)
    return "wrong-code"


def approve_by_player(services: Services, person_id: str, request: str) -> Step:
    """Takes the player's yes, which counts only once they know that the mailbox has answered."""
    with services.store.transaction():
        with lock_person(services, person_id) as person:
            if not request_named(services, person, request).mailbox_agrees:
                return "waiting"
        return _complete(services, person_id, by_code=False)


def _complete(services: Services, person_id: str, by_code: bool) -> Step:
    with lock_person(services, person_id) as person:
        pending = person.pending
        assert pending
        _require_free(services, person, email := pending.email)
        close_pending(person)
        if pending.purpose == "alias":
            if email != person.email:
                services.store.aliases.add(Alias(f"{person.id} {email}", person.id, email))
                services.enqueue(AddressNewsMail("added", email), person.id)
            return "added"
        if email != person.email and person.blocked != "bounced":
            # The old address may be a stranger's. If it had no say, it does not learn the new one.
            person.epoch += 1
            services.enqueue(
                AddressNewsMail("left" if by_code else "moved", person.email), person.id
            )
        services.store.former_addresses.note(person.email, person.id)
        person.email, person.blocked = email, None
        remove_alias(services, person, email)
    mail_what_waits(services, person)
    return "moved"


def remove_alias(services: Services, person: Person, email: str) -> None:
    with services.store.transaction():
        services.store.aliases.remove(f"{person.id} {email}")


def address_refused(services: Services, person_id: str, email: str) -> None:
    """A mail to an address that was not yet confirmed has failed, or has come back."""
    with lock_person(services, person_id) as person:
        if (pending := pending_address(services, person)) and pending.email == email:
            close_pending(person)
            services.enqueue(AddressNewsMail("refused", email), person.id)
