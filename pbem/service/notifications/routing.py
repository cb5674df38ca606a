"""Whether a queued mail should go now, later, in a digest, or not at all."""

import time
from contextlib import suppress

from msgspec import Struct

from pbem.service.games.loading import load_table
from pbem.service.games.table import Table
from pbem.service.notifications.quiet import is_quiet, local, next_hour
from pbem.service.services import Services
from pbem.store import contents
from pbem.store.application import DamagedGame
from pbem.store.rows import Mail, Person
from pbem.store.store import new_id

DIGEST_IDS = "digest-%"  # as an SQL pattern
_HELD_FOR = "status = 'held' AND person = ?"

# Somebody has just asked for these, so they go even to an address that is otherwise blocked.
_PROOFS_OF_ADDRESS = (contents.SignIn, contents.ConfirmAddress)
_UNASKED = (
    contents.Invitation,
    contents.Turn,
    contents.Reminder,
    contents.Poke,
    contents.Result,
    contents.Notice,
)


class Dispatch(Struct):
    """A mail that is ready to be rendered."""

    mail: Mail
    person: Person | None
    table: Table | None
    address: str
    enclosed: tuple["Dispatch", ...] = ()  # what a digest stands for

    @property
    def mails(self) -> list[Mail]:
        return [self.mail, *(each.mail for each in self.enclosed)]

    def __str__(self) -> str:
        """For logs, so it holds no address or token."""
        return f"game {self.mail.game or '-'}: mail {type(self.mail.content).__name__}"


def route(services: Services, mail: Mail) -> Dispatch | None:
    """If the mail is not to go now, its `status` or `due` is changed to say so."""
    dispatch = _if_still_wanted(services, mail)
    if dispatch is None:
        mail.status = "dropped"
        if isinstance(mail.content, contents.Digest):
            services.store.outbox.change("status = 'dropped'", _HELD_FOR, mail.person)
    elif (person := dispatch.person) is None:
        return dispatch
    elif isinstance(mail.content, contents.Digest):
        return _digest(services, dispatch, person)
    elif person.preferences.digest and _is_unasked(mail):
        _hold_for_digest(services, mail, person)
    elif _must_wait_for_morning(services, mail, person):
        mail.due = _next_morning(services, person, services.now())
    else:
        return dispatch
    return None


def _if_still_wanted(services: Services, mail: Mail) -> Dispatch | None:
    person = services.store.people.get(mail.person) if mail.person else None
    table = load_table(services, mail.game) if mail.game else None
    if isinstance(mail.content, contents.Trouble):
        address = services.host_email
    elif person is None or (person.blocked and not isinstance(mail.content, _PROOFS_OF_ADDRESS)):
        address = None
    else:
        address = (
            mail.content.email
            if isinstance(mail.content, contents.ConfirmAddress)
            else person.email
        )
    if address is None or (table and mail.seat and not _is_current(mail, table)):
        return None
    return Dispatch(mail, person, table, address)


def _is_current(mail: Mail, table: Table) -> bool:
    seat = table.seat(mail.seat)
    match mail.content:
        case contents.Invitation():
            return table.running and seat.status == "invited"
        case contents.Notice(topic="replaced"):
            return True
        case contents.Notice(topic="proposed"):
            return table.row.proposal is not None
        case contents.Notice(topic="overdue"):
            mover = table.to_move
            return (
                mover is not None
                and mover.id == mail.content.about
                and table.row.clock.overdue_told
            )
        case contents.Reminder() if mail.content.nudge != table.row.clock.nudges:
            return False
        case contents.Turn() | contents.Reminder() | contents.Poke():
            return mail.prompt == table.prompt_of(seat)
    return seat.status == "seated"


def _is_unasked(mail: Mail) -> bool:
    return isinstance(mail.content, _UNASKED) and mail.content != contents.Turn(asked_for=True)


def _must_wait_for_morning(services: Services, mail: Mail, person: Person) -> bool:
    match mail.content:
        case contents.Reminder() | contents.Poke() | contents.Invitation(again=True):
            held = True
        case contents.Notice(topic="overdue" | "stood-in"):
            held = True  # these come by the clock, too
        case _:
            held = person.preferences.quiet_turns and _is_unasked(mail)
    return held and is_quiet(person.preferences, services.now(), services.timezone_of(person))


def _next_morning(services: Services, person: Person, after: int) -> int:
    return next_hour(person.preferences.quiet_until, after, services.timezone_of(person))


def _hold_for_digest(services: Services, mail: Mail, person: Person) -> None:
    mail.status = "held"
    due = _next_morning(services, person, services.now())
    waiting = "person = ? AND status = 'owed' AND id LIKE ? AND due = ?"
    if not services.store.outbox.count(waiting, person.id, DIGEST_IDS, due):
        digest = Mail(f"digest-{new_id(16)}", due, services.now(), contents.Digest(), person.id)
        services.store.outbox.add(digest)


def _digest(services: Services, dispatch: Dispatch, person: Person) -> Dispatch | None:
    mail, now, zone = dispatch.mail, services.now(), services.timezone_of(person)
    midnight = int(local(now, zone).replace(hour=0, minute=0, second=0).timestamp())
    # One that has gone today, or that another process is sending, leaves this one for tomorrow.
    others = "person = ? AND id LIKE ? AND ((status = 'sent' AND due >= ?) OR leased_until > ?)"
    had_one = services.store.outbox.count(others, person.id, DIGEST_IDS, midnight, int(time.time()))
    if had_one or is_quiet(person.preferences, now, zone):
        mail.due = _next_morning(services, person, now)
        return None
    for held in services.store.outbox.where(f"{_HELD_FOR} ORDER BY created", person.id):
        enclosed = None
        with suppress(DamagedGame):
            enclosed = _if_still_wanted(services, held)
        if enclosed:
            dispatch.enclosed += (enclosed,)
        else:
            held.status = "dropped"
            services.store.outbox.save(held)
    if not dispatch.enclosed:
        mail.status = "dropped"
    return dispatch if dispatch.enclosed else None
