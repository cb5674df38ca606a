"""The parts that every service is handed."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from threading import Event
from typing import Any, Protocol

from pbem.games.interface import AnyTitle
from pbem.service.keys import Keys
from pbem.service.pulse import Pulse
from pbem.store.outbox import Mail
from pbem.store.people import Person
from pbem.store.store import Store, new_id

HOUR = 3600
DAY = 24 * HOUR


class Queued(Protocol):
    """This is all that the outbox needs of a kind of mail."""

    @property
    def priority(self) -> int: ...

    def as_json(self) -> str: ...


@dataclass(frozen=True, kw_only=True)
class Services:
    store: Store
    now: Callable[[], int]
    keys: Keys
    components: Mapping[str, Any]  # as they were loaded, by title
    language: str
    timezone: str
    host_email: str | None
    # It encloses an erasure, and takes the person out of the mail that is kept on this machine.
    erasing_local_mail: Callable[["Services", Person], AbstractContextManager[None]]
    moves_played: Counter[str] = field(default_factory=Counter)  # by this process, by door
    mail_queued: Event = field(default_factory=Event)
    bot_wanted: Event = field(default_factory=Event)
    pulse: Pulse = field(default_factory=Pulse)

    def language_of(self, person: Person | None) -> str:
        return (person and person.preferences.language) or self.language

    def timezone_of(self, person: Person | None) -> str:
        return (person and person.preferences.timezone) or self.timezone

    def components_for_new_games(self, title: AnyTitle) -> Any:
        return title.components_in_use(self.components[title.name], self.store.meta.value)

    def consume_quota(self, what: str, times: int, period: int) -> bool:
        """Count an attempt, and say whether it is within its limit."""
        return self.store.counters.add_one(what, self.now(), period) <= times

    def has_quota(self, what: str, times: int) -> bool:
        """Whether an attempt would be within its limit."""
        used = self.store.counters.get(what)
        return used is None or used.expires <= self.now() or used.count < times

    def claim_once(self, what: str, period: int) -> bool:
        """True for one caller in each period: the holder of a lease, or the first to see a mail."""
        return self.store.counters.set_marker(what, self.now(), period)

    def is_marked(self, what: str) -> bool:
        """Whether somebody has been first."""
        return not self.has_quota(what, 1)

    def enqueue(self, kind: Queued, person: str | None, **details: Any) -> None:
        """Queue a mail to a person, or else to the host. `details` are fields of `Mail`."""
        fields: dict[str, Any] = {"id": new_id(16), "due": self.now(), "priority": kind.priority}
        fields |= details
        mail = Mail(created=self.now(), content=kind.as_json(), person=person, **fields)
        with self.store.transaction():
            self.store.outbox.add(mail)
            self.store.database.after_commit(self.mail_queued.set)
