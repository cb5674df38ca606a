"""Changing a person's address, and adding others that they write from."""

from pbem.service.inputs import clean_email, in_range
from pbem.service.notifications.personal_kinds import AddressMail, AddressNewsMail
from pbem.service.people.lookup import known_person, lock_person
from pbem.service.people.subscription import mail_what_waits
from pbem.service.problems import require
from pbem.service.services import DAY, Services
from pbem.store.people import Alias, Person

MAX_ALIASES = 10
ADDRESS_CHANGES_A_DAY = 5


def add_alias(services: Services, person: Person, address: str) -> None:
    email = clean_email(address)
    with services.store.transaction():
        in_range(len({*services.store.aliases.of(person.id), email}), 1, MAX_ALIASES)
        services.store.aliases.add(Alias(f"{person.id} {email}", person.id, email))


def remove_alias(services: Services, person: Person, email: str) -> None:
    with services.store.transaction():
        services.store.aliases.remove(f"{person.id} {email}")


def ask_to_change_address(services: Services, person: Person, address: str) -> None:
    email = clean_email(address)
    require(services.consume_quota(f"address:{person.id}", ADDRESS_CHANGES_A_DAY, DAY), "too-often")
    services.enqueue(AddressMail(email), person.id)


def offer_address(services: Services, old: str, new: str) -> None:
    """For the host, who may learn at once that an address is another player's."""
    person = known_person(services, old)
    _require_free(services, person.id, clean_email(new))
    ask_to_change_address(services, person, new)


def _require_free(services: Services, person_id: str, email: str) -> None:
    holder = services.store.people.at(email)
    require(holder is None or holder.id == person_id, "email-in-use", email=email)


def confirm_address(services: Services, person_id: str, email: str) -> Person:
    with services.store.transaction():
        _require_free(services, person_id, email)
        with lock_person(services, person_id) as person:
            if email != person.email and person.blocked != "bounced":
                person.epoch += 1  # the old address may be a stranger's
            person.email, person.blocked = email, None
        mail_what_waits(services, person)
    return person


def address_refused(services: Services, person_id: str, email: str) -> None:
    """A mail to an address that was not yet confirmed has failed, or has come back."""
    services.enqueue(AddressNewsMail("refused", email), person_id)
