"""What the store knows and keeps of incoming mail, whatever it says."""

from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256

from pbem.service.inputs import one_line
from pbem.service.notifications.host_kinds import HostMail
from pbem.service.services import DAY, Services
from pbem.store.outbox import Mail
from pbem.store.set_aside import SetAside

REMEMBER_MAIL = 30 * DAY
SET_ASIDE_A_DAY = 20
_SET_ASIDE_BYTES = 1_000_000


@contextmanager
def taking_mail(
    services: Services, key: str, person: str | None = None, game: str | None = None
) -> Iterator[bool]:
    """One transaction for all that a mail does. It yields False for a copy of an earlier mail."""
    store = services.store
    with store.transaction():
        if person:  # a person is locked before their games
            store.people.get(person, lock=True)
        if game:
            store.games.get(game, lock=True)
        yield services.claim_once(f"seen:{key}", REMEMBER_MAIL)


def drop_own_copies(services: Services, person: str) -> None:
    """A receipt says what the notices of their own doing would."""
    services.store.outbox.drop_own_copies(person, services.now())


def last_sent_to(services: Services, person: str) -> list[Mail]:
    return services.store.outbox.last_sent_to(person)


def set_aside(services: Services, raw: bytes, sender: str, error: Exception) -> None:
    with services.store.transaction():
        if services.consume_quota("set-aside", SET_ASIDE_A_DAY, DAY):
            kept, cause = b64encode(raw[:_SET_ASIDE_BYTES]).decode(), one_line(repr(error))[:300]
            services.store.set_aside.add(
                SetAside(sha256(raw).hexdigest(), services.now(), one_line(sender), cause, kept)
            )
        if services.consume_quota("set-aside-told", 1, DAY):
            services.enqueue(HostMail("unreadable"), None)


def mail_set_aside(services: Services, key: str) -> bytes | None:
    kept = services.store.set_aside.get(key)
    return b64decode(kept.raw) if kept else None
