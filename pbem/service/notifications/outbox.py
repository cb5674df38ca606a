"""Taking mail from the outbox, and recording what became of it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import DecodeError

from pbem.service.games.loading import sitting
from pbem.service.games.proposals import announces_proposal, count_from_now
from pbem.service.notifications.routing import Dispatch, route
from pbem.service.people.subscription import stop_mail
from pbem.service.problems import require
from pbem.service.services import DAY, HOUR, Club
from pbem.store.contents import ConfirmAddress, Reminder, Trouble
from pbem.store.records import DamagedGame
from pbem.store.rows import Mail

# Longer than a delivery can take. It is real time, whatever time a tick pretends it is.
LEASE_SECONDS = 120
GIVE_UP_AFTER = 5 * DAY
_FIRST_RETRY = 5

# What the mail server last said when no mail at all could be sent; empty when all is well.
SENDING_TROUBLE = "sending-trouble"


def due_mail(club: Club) -> list[str]:
    condition = "status = 'owed' AND due <= ? AND leased_until <= ? ORDER BY due, created LIMIT 50"
    return club.store.outbox.ids(condition, club.now(), int(time.time()))


@contextmanager
def _handling(club: Club, mail_id: str) -> Iterator[None]:
    """A transaction with the mail's reader locked, as a person is before their games and mail."""
    with club.store.transaction():
        club.store.people.where("id = (SELECT person FROM outbox WHERE id = ?)", mail_id, lock=True)
        yield


def claim(club: Club, mail_id: str) -> Dispatch | None:
    """The mail, if it is to go now and no other process has it."""
    with _handling(club, mail_id):
        mail = club.store.outbox.get(mail_id, lock=True)
        if (
            not mail
            or mail.status != "owed"
            or mail.due > club.now()
            or mail.leased_until > time.time()
        ):
            return None
        try:
            dispatch = route(club, mail)
        except (DamagedGame, DecodeError) as damage:
            dispatch, mail.status, mail.error = None, "failed", str(damage)
        if dispatch:
            mail.leased_until = int(time.time()) + LEASE_SECONDS
        club.store.outbox.save(mail)
        return dispatch


def _settle(club: Club, mail: Mail) -> None:
    mail.leased_until = 0
    with club.store.transaction():
        club.store.outbox.save(mail)


def record_sent(club: Club, dispatch: Dispatch) -> None:
    with _handling(club, dispatch.mail.id):
        for mail in dispatch.mails:
            mail.status, mail.due, mail.error = "sent", club.now(), None
            _settle(club, mail)
            if isinstance(mail.content, Reminder) and mail.content.warning and mail.game:
                _record_warning(club, mail.game, mail, mail.content)
            elif announces_proposal(mail) and mail.game:
                with sitting(club, mail.game) as table:
                    count_from_now(table)


def _record_warning(club: Club, game: str, mail: Mail, reminder: Reminder) -> None:
    with sitting(club, game) as table:
        clock = table.row.clock
        if (table.record.prompt, clock.nudges) == (mail.prompt, reminder.nudge):
            clock.warned_at = clock.warned_at or club.now()


def put_back(club: Club, dispatch: Dispatch) -> None:
    """The fault was not this mail's, so it keeps its place."""
    _settle(club, dispatch.mail)


def record_deferral(club: Club, dispatch: Dispatch, error: str) -> None:
    mail = dispatch.mail
    mail.attempts, mail.error = mail.attempts + 1, error
    if mail.attempts > 20 and club.now() - mail.created > GIVE_UP_AFTER:
        record_failure(club, dispatch, error, address_is_bad=True)
    else:
        mail.due = club.now() + min(HOUR, _FIRST_RETRY * 3 ** (mail.attempts - 1))
        _settle(club, mail)


def record_failure(club: Club, dispatch: Dispatch, error: str, address_is_bad: bool) -> None:
    mail, person = dispatch.mail, dispatch.person
    with _handling(club, mail.id):
        for each in dispatch.mails:
            each.status, each.error = "failed", error
            _settle(club, each)
        if person and address_is_bad and not isinstance(mail.content, ConfirmAddress):
            stop_mail(club, person.id, "bounced")
        elif person and club.allows(f"rejected:{person.id}", 1, DAY):
            club.owe(Trouble("rejected", person.id), None)


def retry(club: Club, mail_id: str) -> None:
    with club.store.transaction():
        mail = club.store.outbox.get(mail_id, lock=True)
        require(mail and mail.status in ("failed", "owed"), "no-such-mail")
        club.store.outbox.change("status = 'owed', due = ?", "id = ?", club.now(), mail_id)
        club.store.database.after_commit(club.mail_owed.set)
