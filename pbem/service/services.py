"""The parts that every service is handed."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event

from pbem.rules.components import Components
from pbem.service.keys import Keys
from pbem.store.contents import Content
from pbem.store.rows import Mail, MailThread, Person
from pbem.store.store import Store, new_id

HOUR = 3600
DAY = 24 * HOUR


@dataclass(frozen=True)
class Services:
    store: Store
    now: Callable[[], int]
    keys: Keys
    components: Components  # for new games
    language: str
    timezone: str
    host_email: str | None
    moves_played: Counter[str] = field(default_factory=Counter)  # by this process, by door
    mail_queued: Event = field(default_factory=Event)
    bot_wanted: Event = field(default_factory=Event)

    def language_of(self, person: Person | None) -> str:
        return (person and person.preferences.language) or self.language

    def timezone_of(self, person: Person | None) -> str:
        return (person and person.preferences.timezone) or self.timezone

    def consume_quota(self, what: str, times: int, period: int) -> bool:
        """Count an attempt, and say whether it is within its limit."""
        return self.store.count(what, self.now(), period) <= times

    def enqueue(
        self, content: Content, person: str | None, thread: MailThread | None = None
    ) -> None:
        """Queue a mail that is about no one game, to a person or else to the host."""
        self.enqueue_mail(Mail(new_id(16), self.now(), self.now(), content, person, thread=thread))

    def enqueue_mail(self, mail: Mail) -> None:
        with self.store.transaction():
            self.store.outbox.add(mail)
            self.store.database.after_commit(self.mail_queued.set)
