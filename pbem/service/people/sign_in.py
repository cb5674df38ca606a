"""Signing in and out, and revoking every link."""

from contextlib import suppress
from hashlib import sha256

from pbem.service.games.loading import lock_table
from pbem.service.inputs import clean_email
from pbem.service.notifications.personal_kinds import SignInMail
from pbem.service.people.addresses import close_pending
from pbem.service.people.lookup import lock_person
from pbem.service.people.subscription import mail_what_waits, resume_mail
from pbem.service.people.tokens import LIFETIMES, open_person, person_token
from pbem.service.problems import require
from pbem.service.services import DAY, HOUR, Services
from pbem.store.application import DamagedGame
from pbem.store.people import Person, SignOut
from pbem.store.store import new_id

SIGN_INS_AN_HOUR = 3
SIGN_INS_A_DAY = 10
SIGN_IN_REQUESTS_AN_HOUR = 300  # for all addresses together


def ask_to_sign_in(services: Services, person: Person | None) -> bool:
    """Whether a mail goes: none does to a stranger, or past the limit."""
    if (
        person
        and services.consume_quota(f"sign-in-hour:{person.id}", SIGN_INS_AN_HOUR, HOUR)
        and services.consume_quota(f"sign-in-day:{person.id}", SIGN_INS_A_DAY, DAY)
    ):
        services.enqueue(SignInMail(), person.id)
        return True
    return False


def ask_to_sign_in_by_address(services: Services, address: str) -> None:
    email = clean_email(address)
    with services.store.transaction():  # always one write, so that the time taken tells nothing
        require(services.consume_quota("sign-in", SIGN_IN_REQUESTS_AN_HOUR, HOUR), "too-often")
        ask_to_sign_in(services, services.store.people.sending_from(email))


def _name_of(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def is_unused(services: Services, token: str) -> bool:
    return not services.is_marked(f"used:{_name_of(token)}")


def use_sign_in_link(services: Services, person: Person, token: str) -> None:
    with services.store.transaction():
        require(services.claim_once(f"used:{_name_of(token)}", LIFETIMES["sign-in"]), "link-used")
        if person.blocked == "bounced":  # this very link has just arrived there
            resume_mail(services, person.id)


def start_session(services: Services, person: Person) -> str:
    """A token for the cookie."""
    return person_token(services, "cookie", person, new_id())


def session_holder(services: Services, token: str) -> Person | None:
    found = open_person(services, "cookie", token)
    return found[0] if found and not services.store.sign_outs.get(_name_of(token)) else None


def end_session(services: Services, person: Person, token: str) -> None:
    with services.store.transaction():
        services.store.sign_outs.add(SignOut(_name_of(token), person.id))


def revoke_links(services: Services, person_id: str) -> Person:
    """The spectators' links of their games go too, as any of their own links showed those."""
    with services.store.transaction():
        with lock_person(services, person_id) as person:
            person.epoch += 1
            person.revocations += 1
            close_pending(person)
        for game in services.store.games.shared_with(person.id):
            with suppress(DamagedGame), lock_table(services, game) as table:
                table.row.share = None
        mail_what_waits(services, person)
    return person
