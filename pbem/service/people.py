"""A person's own settings, addresses and links."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from pbem.service.club import DAY, HOUR, Club
from pbem.service.inputs import clean_email, clean_language, clean_timezone, in_range
from pbem.service.problems import Problem, require
from pbem.service.routing import DIGEST_IDS
from pbem.service.sitting import sitting, sound_games
from pbem.service.table import Table
from pbem.store.contents import ConfirmAddress, Invitation, Notice, SignIn, Trouble, Turn
from pbem.store.rows import Alias, Blocked, Person, Preferences, Seat

MAX_ALIASES = 10
SIGN_INS_AN_HOUR = 3
SIGN_INS_A_DAY = 10
SIGN_IN_REQUESTS_AN_HOUR = 300  # for all addresses together
ADDRESS_CHANGES_A_DAY = 5
MAILINGS_AFRESH_AN_HOUR = 3
_LATER = "later-"  # begins the id of a mail that waits for that limit


@contextmanager
def changing(club: Club, person_id: str) -> Iterator[Person]:
    with club.store.transaction():
        person = club.store.people.get(person_id, lock=True)
        if person is None:
            raise Problem("no-such-person")
        yield person
        club.store.people.save(person)


def person_at(club: Club, email: str) -> Person | None:
    return next(iter(club.store.people.where("email = ?", email)), None)


def known_person(club: Club, address: str) -> Person:
    person = person_at(club, clean_email(address))
    if person is None:
        raise Problem("no-such-person")
    return person


def aliases_of(club: Club, person: Person) -> list[str]:
    return sorted(alias.email for alias in club.store.aliases.where("person = ?", person.id))


def person_sending_from(club: Club, email: str) -> Person | None:
    aliased = "id IN (SELECT person FROM aliases WHERE email = ?)"
    return person_at(club, email) or next(iter(club.store.people.where(aliased, email)), None)


def add_alias(club: Club, person: Person, address: str) -> None:
    email = clean_email(address)
    with club.store.transaction():
        in_range(len({*aliases_of(club, person), email}), 1, MAX_ALIASES)
        club.store.aliases.add(Alias(f"{person.id} {email}", person.id, email))


def remove_alias(club: Club, person: Person, email: str) -> None:
    with club.store.transaction():
        club.store.aliases.delete("person = ? AND email = ?", person.id, email)


def set_preferences(club: Club, person_id: str, wanted: Preferences) -> None:
    in_range(wanted.quiet_from, 0, 23)
    in_range(wanted.quiet_until, 0, 23)
    language = clean_language(wanted.language) if wanted.language else None
    timezone = clean_timezone(wanted.timezone) if wanted.timezone else None
    with changing(club, person_id) as person:
        person.preferences = replace(wanted, language=language, timezone=timezone, own_choice=True)
        # Mail that waits for a digest or for the morning is routed again.
        waiting = "person = ? AND status IN ('held', 'owed') AND id NOT LIKE ? AND id NOT LIKE ?"
        club.store.outbox.change(
            "status = 'owed', due = ?", waiting, club.now(), person.id, DIGEST_IDS, f"{_LATER}%"
        )


def suggest_timezone(club: Club, person_id: str, zone: str) -> None:
    """The browser's zone serves until there is a better one."""
    with suppress(Problem), changing(club, person_id) as person:
        if person.preferences.timezone is None:
            person.preferences = replace(person.preferences, timezone=clean_timezone(zone))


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
        _mail_what_waits(club, person)
    return person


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
        _mail_what_waits(club, person)
    return person


def resume_mail(club: Club, person_id: str) -> None:
    with club.store.transaction():
        with changing(club, person_id) as person:
            was_blocked, person.blocked = person.blocked, None
        if was_blocked:
            _mail_what_waits(club, person)


def _mail_what_waits(club: Club, person: Person) -> None:
    """Past the limit, all requests share one mail at the next full hour: its link is needed."""
    at_once = club.allows(f"what-waits:{person.id}", MAILINGS_AFRESH_AN_HOUR, HOUR)
    due = 0 if at_once else (club.now() // HOUR + 1) * HOUR
    for _, seat in sound_games(club, person):
        with sitting(club, seat.game) as table:
            prompt = table.prompt_of(seat)
            shared_id = "" if at_once else f"{_LATER}{seat.id}-{prompt}-{due}"
            if seat.status == "invited":
                table.owe(Invitation(), seat, mail_id=shared_id, due=due)
            elif prompt:
                table.owe(Turn(asked_for=True), seat, mail_id=shared_id, due=due)
                if table.row.clock.warned_at is None:
                    table.row.clock.warning_owed = False  # it may have been dropped meanwhile


def stop_mail(club: Club, person_id: str, why: Blocked) -> None:
    """Stop mailing someone. The host and their tables are told, lest a game wait in silence."""
    with club.store.transaction():
        with changing(club, person_id) as person:
            if person.blocked:
                return
            person.blocked = why
        news = club.allows(f"blocked:{person.id}", 3, DAY)
        if news:
            club.owe(Trouble(why, person.id), None)
        for _, seat in sound_games(club, person):
            with sitting(club, seat.game) as table:
                if why == "bounced":  # the warning that left may be the very mail that came back
                    _forget_warning(table, seat)
                if news:
                    table.tell(Notice(why, seat.id), but=seat)


def _forget_warning(table: Table, seat: Seat) -> None:
    if table.prompt_of(seat):
        table.row.clock.warned_at = None
