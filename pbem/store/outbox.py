"""Mail that is to be sent, and for a while what became of it."""

from typing import Literal

from msgspec import Struct

from pbem.store.rows import Rows

KEEP_MAIL = 30 * 24 * 3600
# How the ids begin of digests, of mail that waits for a limit to pass, and of a person's
# copy of what they did themselves.
DIGEST, LATER, OWN_COPY = "digest-", "later-", "own-"
_UNSENT = "status IN ('owed', 'held')"
_DIGESTS = f"person = ? AND substr(id, 1, {len(DIGEST)}) = '{DIGEST}'"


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


class Outbox(Rows[Mail]):
    name = "outbox"
    indexes = {"outbox_by_status": "(status, due, created)", "outbox_by_person": "(person)"}

    def due(self, now: int, real_now: int) -> list[str]:
        free = "status = 'owed' AND due <= ? AND leased_until <= ? "
        return self.ids(f"{free}ORDER BY priority, due, created LIMIT 50", now, real_now)

    def longest_due(self, now: int) -> Mail | None:
        return self.first("status = 'owed' AND due <= ? ORDER BY due LIMIT 1", now)

    def count_with(self, status: str) -> int:
        return self.count("status = ?", status)

    def in_error(self, limit: int) -> list[Mail]:
        condition = "status IN ('owed', 'failed') AND error IS NOT NULL"
        return self.where(f"{condition} ORDER BY created DESC LIMIT ?", limit)

    def unsent_about(self, game: str) -> list[Mail]:
        return self.where(f"{_UNSENT} AND game = ?", game)

    def held_for(self, person: str | None) -> list[Mail]:
        return self.where("status = 'held' AND person = ? ORDER BY created", person)

    def has_digest_due(self, person: str, due: int) -> bool:
        return self.count(f"{_DIGESTS} AND status = 'owed' AND due = ?", person, due) > 0

    def has_digest_gone(self, person: str, since: int, real_now: int) -> bool:
        """One that another process is sending counts too."""
        gone = f"{_DIGESTS} AND ((status = 'sent' AND due >= ?) OR leased_until > ?)"
        return self.count(gone, person, since, real_now) > 0

    def reroute(self, person: str, now: int) -> None:
        """Make due again what waits for a digest or for the morning."""
        waiting = f"person = ? AND {_UNSENT} AND id NOT LIKE ? AND id NOT LIKE ?"
        self.change("status = 'owed', due = ?", waiting, now, person, f"{DIGEST}%", f"{LATER}%")

    def has_reached(self, person: str | None, seat: str) -> bool:
        return self.count("person = ? AND seat = ? AND status = 'sent'", person, seat) > 0

    def drop_own_copies(self, person: str, since: int) -> None:
        """For when a receipt says the same."""
        fresh = "person = ? AND status = 'owed' AND created >= ? AND id LIKE ?"
        self.change("status = 'dropped'", fresh, person, since, f"{OWN_COPY}%")

    def drop_unsent(self) -> None:
        self.change("status = 'dropped'", _UNSENT)

    def tidy(self, now: int) -> None:
        self.delete(f"NOT {_UNSENT} AND due < ?", now - KEEP_MAIL)

    def erase_mentions(self, address: str) -> None:
        self.delete("replace(content, ?, '') <> content", f'"{address}"')
