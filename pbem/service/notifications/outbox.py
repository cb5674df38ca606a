"""Taking mail from the outbox, each reader's one at a time, and recording that it has left."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import DecodeError

from pbem.service.games.loading import lock_table
from pbem.service.games.talk import record_talk_mailed
from pbem.service.notifications.blame import HOSTS_FAULTS
from pbem.service.notifications.kind import Dispatch, Timing, kind_of
from pbem.service.notifications.mailbox import replies_may_wait
from pbem.service.notifications.routing import route
from pbem.service.services import Services
from pbem.store.application import DamagedGame
from pbem.store.outbox import Mail

# It is renewed while a delivery lasts. It is real time, whatever time a tick pretends it is.
LEASE_SECONDS = 120
_LOOK_AGAIN = 15
_USUAL_DELAY = 300  # seconds in the outbox that move no deadline

# What the mail server last said when it could not be reached; empty when all is well.
SENDING_TROUBLE = "sending-trouble"
_LAST_HOLD_UP = "sending-held-up"  # when it last took no mail from us, whoever that was for


def due_readers(services: Services) -> list[str | None]:
    return services.store.outbox.due_readers(services.now(), int(time.time()))


@contextmanager
def lock_recipient(services: Services, reader: str | None) -> Iterator[None]:
    """A transaction with the reader locked, as a person is before their games and mail."""
    with services.store.transaction():
        if reader:
            services.store.people.get(reader, lock=True)
        else:  # the host has no row, so one that every store has stands in
            services.store.meta.value("format", lock=True)
        yield


def lease_next(services: Services) -> Dispatch | None:
    """The most urgent mail that is to go now. Its reader gets no other until it is settled."""
    while readers := due_readers(services):
        with lock_recipient(services, readers[0]):
            mail = services.store.outbox.next_for(readers[0], services.now(), int(time.time()))
            if mail and (dispatch := _lease(services, mail)):
                return dispatch
    return None


def _lease(services: Services, mail: Mail) -> Dispatch | None:
    dispatch = None
    try:
        if kind_of(mail).timing == Timing.WAITS_FOR_MORNING and replies_may_wait(services):
            mail.due = services.now() + _LOOK_AGAIN  # its reader may have answered already
        else:
            dispatch = route(services, mail)
        for each in (dispatch, *dispatch.enclosed) if dispatch else ():
            _make_up_for_delay(services, each)
    except (DamagedGame, DecodeError) as damage:
        dispatch = None
        mail.status, mail.error = "failed", str(damage)
    if dispatch:
        mail.leased_until = int(time.time()) + LEASE_SECONDS
    else:
        mail.fault = None  # nothing need wait behind it now
    services.store.outbox.save(mail)
    return dispatch


def is_held_up(services: Services, mail: Mail) -> bool:
    """By its reader's hours or by the provider. A wait while no server ran is lost time."""
    if services.now() < mail.created + _USUAL_DELAY:
        return False
    was_put_off = mail.status == "held" or mail.due > mail.created
    return was_put_off or int(services.store.meta.value(_LAST_HOLD_UP) or 0) >= mail.created


def _make_up_for_delay(services: Services, dispatch: Dispatch) -> None:
    """This comes before the mail is written, so that it names the deadline that holds."""
    if dispatch.mail.game and is_held_up(services, dispatch.mail):
        with lock_table(services, dispatch.mail.game) as dispatch.game:
            dispatch.kind.make_up_for_delay(dispatch.table, dispatch.mail)


def renew_leases(services: Services, mails: list[str]) -> None:
    for mail in mails:
        with services.store.transaction():
            services.store.outbox.renew_lease(mail, int(time.time()) + LEASE_SECONDS)


def release_lease(services: Services, mail: Mail) -> None:
    mail.leased_until = 0
    with services.store.transaction():
        services.store.outbox.save(mail)
        if mail.role == "last" and mail.status != "owed":
            services.store.outbox.remove(mail.id)
            services.store.database.after_commit(services.store.database.scrub)
        if mail.fault in HOSTS_FAULTS:
            services.store.meta.put(_LAST_HOLD_UP, str(services.now()))


def record_sent(services: Services, dispatch: Dispatch) -> None:
    is_mended = dispatch.mail.fault in HOSTS_FAULTS
    with lock_recipient(services, dispatch.mail.person):
        for each in (dispatch, *dispatch.enclosed):
            mail = each.mail
            mail.status, mail.due, mail.error, mail.fault = "sent", services.now(), None, None
            release_lease(services, mail)
            if mail.game and (each.talk or each.kind.starts_a_clock):
                with lock_table(services, mail.game) as table:
                    if each.kind.starts_a_clock:
                        each.kind.start_clock(table, mail)
                    if each.talk:
                        record_talk_mailed(table, table.seat(mail.seat), each.talk)
    if is_mended:
        with services.store.transaction():
            services.store.outbox.make_due_with(HOSTS_FAULTS, services.now())


def put_back(services: Services, dispatch: Dispatch) -> None:
    """The fault was not this mail's, so it keeps its place."""
    release_lease(services, dispatch.mail)


def note_trouble(services: Services, text: str) -> None:
    if (services.store.meta.value(SENDING_TROUBLE) or "") != text:
        services.store.meta.put(SENDING_TROUBLE, text)
    if text:
        services.store.meta.put(_LAST_HOLD_UP, str(services.now()))
