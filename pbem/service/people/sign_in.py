"""Sign-in links, and revoking every link."""

from pbem.service.inputs import clean_email
from pbem.service.notifications.personal_kinds import SignInMail
from pbem.service.people.lookup import lock_person
from pbem.service.people.subscription import mail_what_waits
from pbem.service.problems import require
from pbem.service.services import DAY, HOUR, Services
from pbem.store.people import Person

SIGN_INS_AN_HOUR = 3
SIGN_INS_A_DAY = 10
SIGN_IN_REQUESTS_AN_HOUR = 300  # for all addresses together


def ask_to_sign_in(services: Services, person: Person | None) -> None:
    """Does nothing for a stranger or past the limit, and so tells nobody which it was."""
    if (
        person
        and services.consume_quota(f"sign-in-hour:{person.id}", SIGN_INS_AN_HOUR, HOUR)
        and services.consume_quota(f"sign-in-day:{person.id}", SIGN_INS_A_DAY, DAY)
    ):
        services.enqueue(SignInMail(), person.id)


def ask_to_sign_in_by_address(services: Services, address: str) -> None:
    email = clean_email(address)
    with services.store.transaction():  # always one write, so that the time taken tells nothing
        require(services.consume_quota("sign-in", SIGN_IN_REQUESTS_AN_HOUR, HOUR), "too-often")
        ask_to_sign_in(services, services.store.people.sending_from(email))


def revoke_links(services: Services, person_id: str) -> Person:
    with services.store.transaction():
        with lock_person(services, person_id) as person:
            person.epoch += 1
        mail_what_waits(services, person)
    return person
