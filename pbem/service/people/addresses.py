"""Changing a person's address, and adding others that they write from."""

from pbem.service.inputs import clean_email, in_range
from pbem.service.people.lookup import aliases_of, changing, known_person, person_at
from pbem.service.people.subscription import mail_what_waits
from pbem.service.problems import require
from pbem.service.services import DAY, Club
from pbem.store.contents import ConfirmAddress
from pbem.store.rows import Alias, Person

MAX_ALIASES = 10
ADDRESS_CHANGES_A_DAY = 5


def add_alias(club: Club, person: Person, address: str) -> None:
    email = clean_email(address)
    with club.store.transaction():
        in_range(len({*aliases_of(club, person), email}), 1, MAX_ALIASES)
        club.store.aliases.add(Alias(f"{person.id} {email}", person.id, email))


def remove_alias(club: Club, person: Person, email: str) -> None:
    with club.store.transaction():
        club.store.aliases.delete("person = ? AND email = ?", person.id, email)


def ask_to_change_address(club: Club, person: Person, address: str) -> None:
    email = clean_email(address)
    require(club.allows(f"address:{person.id}", ADDRESS_CHANGES_A_DAY, DAY), "too-often")
    club.owe(ConfirmAddress(email), person.id)


def offer_address(club: Club, old: str, new: str) -> None:
    """For the host, who may learn at once that an address is another player's."""
    person = known_person(club, old)
    _require_free(club, person.id, clean_email(new))
    ask_to_change_address(club, person, new)


def _require_free(club: Club, person_id: str, email: str) -> None:
    holder = person_at(club, email)
    require(holder is None or holder.id == person_id, "email-in-use", email=email)


def confirm_address(club: Club, person_id: str, email: str) -> Person:
    with club.store.transaction():
        _require_free(club, person_id, email)
        with changing(club, person_id) as person:
            if email != person.email and person.blocked != "bounced":
                person.epoch += 1  # the old address may be a stranger's
            person.email, person.blocked = email, None
        mail_what_waits(club, person)
    return person
