"""Sign-in links, and revoking every link."""

from pbem.service.inputs import clean_email
from pbem.service.people.lookup import changing, person_sending_from
from pbem.service.people.subscription import mail_what_waits
from pbem.service.problems import require
from pbem.service.services import DAY, HOUR, Club
from pbem.store.contents import SignIn
from pbem.store.rows import Person

SIGN_INS_AN_HOUR = 3
SIGN_INS_A_DAY = 10
SIGN_IN_REQUESTS_AN_HOUR = 300  # for all addresses together


def ask_to_sign_in(club: Club, person: Person | None) -> None:
    """Does nothing for a stranger or past the limit, and so tells nobody which it was."""
    if (
        person
        and club.allows(f"sign-in-hour:{person.id}", SIGN_INS_AN_HOUR, HOUR)
        and club.allows(f"sign-in-day:{person.id}", SIGN_INS_A_DAY, DAY)
    ):
        club.owe(SignIn(), person.id)


def ask_to_sign_in_by_address(club: Club, address: str) -> None:
    email = clean_email(address)
    with club.store.transaction():  # always one write, so that the time taken tells nothing
        require(club.allows("sign-in", SIGN_IN_REQUESTS_AN_HOUR, HOUR), "too-often")
        ask_to_sign_in(club, person_sending_from(club, email))


def revoke_links(club: Club, person_id: str) -> Person:
    with club.store.transaction():
        with changing(club, person_id) as person:
            person.epoch += 1
        mail_what_waits(club, person)
    return person
