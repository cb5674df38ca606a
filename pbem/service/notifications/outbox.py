"""Taking mail from the outbox, and recording what became of it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import DecodeError

from pbem.service.games.loading import lock_table
from pbem.service.games.talk import record_talk_mailed
from pbem.service.notifications.host_kinds import HostMail
from pbem.service.notifications.kind import Dispatch
from pbem.service.notifications.routing import route
from pbem.service.people.addresses import address_refused
from pbem.service.people.subscription import stop_mail
from pbem.service.problems import Problem
from pbem.service.services import DAY, HOUR, Services
from pbem.store.application import DamagedGame
from pbem.store.outbox import Mail

# Longer than a delivery can take. It is real time, whatever time a tick pretends it is.
LEASE_SECONDS = 120
GIVE_UP_AFTER = 5 * DAY
_FIRST_RETRY = 5

# What the mail server last said when no mail at all could be sent; empty when all is well.
SENDING_TROUBLE = "sending-trouble"


def due_mail(services: Services) -> list[str]:
    return services.store.outbox.due(services.now(), int(time.time()))


@contextmanager
def _handling(services: Services, mail_id: str) -> Iterator[None]:
    """A transaction with the mail's reader locked, as a person is before their games and mail."""
    with services.store.transaction():
        services.store.people.lock_reader_of(mail_id)
        yield


def lease(services: Services, mail_id: str) -> Dispatch | None:
    """The mail, if it is to go now and no other process has it."""
    with _handling(services, mail_id):
        mail = services.store.outbox.get(mail_id, lock=True)
        if (
            not mail
            or mail.status != "owed"
            or mail.due > services.now()
            or mail.leased_until > time.time()
        ):
            return None
        try:
            dispatch = route(services, mail)
        except (DamagedGame, DecodeError) as damage:
            dispatch, mail.status, mail.error = None, "failed", str(damage)
        if dispatch:
            mail.leased_until = int(time.time()) + LEASE_SECONDS
        services.store.outbox.save(mail)
        return dispatch


def _settle(services: Services, mail: Mail) -> None:
    mail.leased_until = 0
    with services.store.transaction():
        services.store.outbox.save(mail)


def record_sent(services: Services, dispatch: Dispatch) -> None:
    with _handling(services, dispatch.mail.id):
        for each in (dispatch, *dispatch.enclosed):
            mail = each.mail
            mail.status, mail.due, mail.error = "sent", services.now(), None
            _settle(services, mail)
            if mail.game and (each.talk or each.kind.starts_a_clock):
                with lock_table(services, mail.game) as table:
                    if each.kind.starts_a_clock:
                        each.kind.start_clock(table, mail)
                    if each.talk:
                        record_talk_mailed(table, table.seat(mail.seat), each.talk)


def put_back(services: Services, dispatch: Dispatch) -> None:
    """The fault was not this mail's, so it keeps its place."""
    _settle(services, dispatch.mail)


def record_deferral(services: Services, dispatch: Dispatch, error: str) -> None:
    mail = dispatch.mail
    mail.attempts, mail.error = mail.attempts + 1, error
    if mail.attempts > 20 and services.now() - mail.created > GIVE_UP_AFTER:
        record_failure(services, dispatch, error, address_is_bad=True)
    else:
        mail.due = services.now() + min(HOUR, _FIRST_RETRY * 3 ** (mail.attempts - 1))
        _settle(services, mail)


def record_failure(
    services: Services, dispatch: Dispatch, error: str, address_is_bad: bool
) -> None:
    mail, person = dispatch.mail, dispatch.person
    with _handling(services, mail.id):
        for each in dispatch.mails:
            each.status, each.error = "failed", error
            _settle(services, each)
        if person and dispatch.address != person.email:
            address_refused(services, person.id, dispatch.address)
        elif person and address_is_bad:
            stop_mail(services, person.id, "bounced")
        elif person and services.consume_quota(f"rejected:{person.id}", 1, DAY):
            services.enqueue(HostMail("rejected", person.id), None)


def retry(services: Services, mail_id: str) -> None:
    with services.store.transaction():
        mail = services.store.outbox.get(mail_id, lock=True)
        if mail is None or mail.status not in ("failed", "owed"):
            raise Problem("no-such-mail")
        mail.status, mail.due = "owed", services.now()
        services.store.outbox.save(mail)
        services.store.database.after_commit(services.mail_queued.set)
