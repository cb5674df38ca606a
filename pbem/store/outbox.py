"""Mail that is to be sent, and for a while what became of it."""

import time
from collections.abc import Iterator
from re import Pattern
from typing import Literal, TypeAlias

from msgspec import Struct, field

from pbem.store.rows import Rows

KEEP_MAIL = 30 * 24 * 3600
KEEP_LAST_MAIL = 5 * 24 * 3600
CHASES = 2  # the priority of a reminder. 0 is for what was just asked for, and 1 for news
UNSENT = "status IN ('owed', 'held')"
_DIGESTS = "person = ? AND role = 'digest'"

# The first clause leaves out readers to whom a mail is on its way. The second keeps what nobody has
# just asked for behind the reader's mail that waits to be tried again. The third saves what the
# provider's limit allows for news.
_FREE = f"""status = 'owed' AND due <= ?
    AND COALESCE(person, '') NOT IN (
        SELECT COALESCE(person, '') FROM outbox WHERE status = 'owed' AND leased_until > ?)
    AND (priority = 0 OR fault IS NOT NULL OR COALESCE(person, '') NOT IN (
        SELECT COALESCE(person, '') FROM outbox
        WHERE status = 'owed' AND fault IS NOT NULL AND priority = 1))
    AND (priority < {CHASES} OR NOT EXISTS (
        SELECT 1 FROM outbox WHERE status = 'owed' AND fault = 'quota' AND priority < {CHASES}))"""
_IN_TURN = "ORDER BY priority, due, created, serial"

Fault: TypeAlias = Literal[
    "address",  # its code says that the address is bad
    "likely-address",  # a recipient is refused with no telling code
    "full",
    "policy",
    "delay",
    "crowded",  # too many connections
    "other",
    "unwritten",
    "login",
    "sender",
    "quota",
    "relay",
    "shared",  # several recipients are refused alike
]


Role: TypeAlias = Literal[
    "usual",
    "digest",
    "later",  # it waits for a limit to pass
    "own",  # a person's copy of what they did themselves
    "last",  # to someone who is erased, so no backup has it and it is forgotten once it is settled
]


class MailThread(Struct, frozen=True):
    """The incoming mail that an outgoing one answers."""

    references: tuple[str, ...]
    subject: str


class Mail(Struct):
    """A mail that is queued. It is rendered only when it is sent."""

    id: str
    due: int
    created: int
    content: str  # its kind, as JSON
    person: str | None = None  # None for the host
    game: str | None = None
    seat: str | None = None
    prompt: str | None = None  # the seat's open prompt when the mail was queued
    thread: MailThread | None = None
    status: Literal["owed", "held", "sent", "dropped", "failed"] = "owed"
    attempts: int = 0
    leased_until: int = 0
    error: str | None = None
    priority: int = 1
    fault: Fault | None = None  # why it was last refused
    serial: int = field(default_factory=time.time_ns)  # orders the mail of one second
    role: Role = "usual"


class Outbox(Rows[Mail]):
    name = "outbox"
    indexes = {"outbox_by_status": "(status, due, created)", "outbox_by_person": "(person)"}

    def due_readers(self, now: int, real_now: int) -> list[str | None]:
        """Those whose mail can go now, the most urgent first."""
        sql = f"SELECT person FROM outbox WHERE {_FREE} {_IN_TURN} LIMIT 50"
        return list(dict.fromkeys(row[0] for row in self.database.execute(sql, (now, real_now))))

    def next_for(self, person: str | None, now: int, real_now: int) -> Mail | None:
        theirs = f"{_FREE} AND COALESCE(person, '') = ? {_IN_TURN} LIMIT 1"
        return self.first(theirs, now, real_now, person or "", lock=True)

    def renew_lease(self, mail: str, until: int) -> None:
        self.change("leased_until = ?", "id = ? AND leased_until > 0", until, mail)

    def refused_since(self, since: int) -> list[Mail]:
        refused = "status IN ('owed', 'failed') AND due >= ? AND fault <> 'address'"
        return self.where(f"{refused} ORDER BY due DESC LIMIT 100", since)

    def waiting_with(self, faults: tuple[Fault, ...]) -> Mail | None:
        return self.first(f"{_owed_with(faults)} ORDER BY due DESC LIMIT 1", *faults)

    def make_due_with(self, faults: tuple[Fault, ...], now: int) -> None:
        self.change("due = ?", f"{_owed_with(faults)} AND due > ?", now, *faults, now)

    def retry_all(self, now: int) -> int:
        stuck = "status = 'failed' OR (status = 'owed' AND fault IS NOT NULL)"
        count = self.count(stuck)
        self.change("status = 'owed', fault = NULL, due = ?", stuck, now)
        return count

    def failed_for(self, person: str) -> list[Mail]:
        return self.where("person = ? AND status = 'failed'", person)

    def drop_unsent_saying(self, content: str) -> None:
        self.change("status = 'dropped'", f"{UNSENT} AND leased_until = 0 AND content = ?", content)

    def last_sent_to(self, person: str) -> list[Mail]:
        sent = "person = ? AND status = 'sent' ORDER BY due DESC, serial DESC LIMIT 200"
        return self.where(sent, person)

    def longest_due(self, now: int) -> Mail | None:
        return self.first("status = 'owed' AND due <= ? ORDER BY due LIMIT 1", now)

    def count_with(self, status: str) -> int:
        return self.count("status = ?", status)

    def in_error(self, limit: int) -> list[Mail]:
        condition = "status IN ('owed', 'failed') AND error IS NOT NULL"
        return self.where(f"{condition} ORDER BY created DESC LIMIT ?", limit)

    def unsent_about(self, game: str) -> list[Mail]:
        return self.where(f"{UNSENT} AND game = ?", game)

    def held_for(self, person: str | None) -> list[Mail]:
        return self.where("status = 'held' AND person = ? ORDER BY created", person)

    def has_digest_due(self, person: str, due: int) -> bool:
        return self.count(f"{_DIGESTS} AND status = 'owed' AND due = ?", person, due) > 0

    def has_digest_gone(self, person: str, since: int, real_now: int) -> bool:
        """One that another process is sending counts too."""
        gone = f"{_DIGESTS} AND ((status = 'sent' AND due >= ?) OR leased_until > ?)"
        return self.count(gone, person, since, real_now) > 0

    def reroute(self, person: str, now: int) -> None:
        """Make due again what waits for a digest or for the morning. It finds its digest anew."""
        planned = f"{_DIGESTS} AND status = 'owed' AND fault IS NULL AND due > ?"
        self.delete(planned, person, now)
        waiting = f"person = ? AND {UNSENT} AND role NOT IN ('digest', 'later')"
        self.change("status = 'owed', due = ?", waiting, now, person)

    def has_reached(self, person: str | None, seat: str) -> bool:
        return self.count("person = ? AND seat = ? AND status = 'sent'", person, seat) > 0

    def first_unsent(self, person: str | None, seat: str) -> Mail | None:
        """A seat's oldest mail, if that still waits and no other has reached it."""
        waiting = f"person = ? AND seat = ? AND {UNSENT} ORDER BY created, serial LIMIT 1"
        return None if self.has_reached(person, seat) else self.first(waiting, person, seat)

    def drop_own_copies(self, person: str, since: int) -> None:
        """For when a receipt says the same."""
        fresh = "person = ? AND status = 'owed' AND created >= ? AND role = 'own'"
        self.change("status = 'dropped'", fresh, person, since)

    def drop_unsent(self) -> None:
        self.change("status = 'dropped'", UNSENT)

    def tidy(self, now: int) -> None:
        self.delete(f"NOT {UNSENT} AND due < ?", now - KEEP_MAIL)
        if self.count(given_up := "role = 'last' AND created < ?", now - KEEP_LAST_MAIL):
            self.delete(given_up, now - KEEP_LAST_MAIL)
            self.database.after_commit(self.database.scrub)

    def to_copy(self) -> Iterator[Mail]:
        return (mail for mail in self.all() if mail.role != "last")

    def erase_mentions(self, address: str) -> None:
        self.delete("replace(content, ?, '') <> content", f'"{address}"')

    def erase_quotations(self, mention: Pattern[str]) -> None:
        """Answers quote what a player typed, which may name anyone in any spelling.

        So all that have gone are forgotten, and so are those that wait and plainly name them.
        """
        self.delete("thread <> 'null' AND status IN ('sent', 'dropped')")
        for mail in self.where("thread <> 'null'"):
            if mention.search(f"{mail.content} {mail.thread and mail.thread.subject}"):
                self.remove(mail.id)


def _owed_with(faults: tuple[Fault, ...]) -> str:
    return f"status = 'owed' AND fault IN ({', '.join('?' * len(faults))})"
