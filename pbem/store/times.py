"""Moves stored times in bulk, when time was lost or the clock was set back."""

from pbem.store.games import RUNNING, GameRow
from pbem.store.outbox import UNSENT, Mail
from pbem.store.store import Store

_AT_RUNNING_GAME = f"game IN (SELECT id FROM games WHERE {RUNNING})"
# These remember a mail or a link that can come again, and forgetting one early would let it in.
_REMEMBERED = "substr(id, 1, 5) IN ('seen:', 'used:')"


class StoredTimes:
    """Each method must be called inside a transaction."""

    def __init__(self, store: Store, now: int) -> None:
        self._store, self._now = store, now

    def lock_running_games(self) -> list[GameRow]:
        return self._store.games.where(f"{RUNNING} ORDER BY id", lock=True)

    def unsent_mail_mentioning(self, text: str) -> list[Mail]:
        return self._store.outbox.where(f"{UNSENT} AND content LIKE ?", f"%{text}%", lock=True)

    def move_seats(self, seconds: int) -> None:
        """Move the times at which seats were taken, but never into the future.

        An invitation that is not in the future stays when the clock goes back, since it may have
        been made by the new clock.
        """
        seats, now = self._store.seats, self._now
        stays = "status = 'invited' AND since <= ? AND ? < 0"
        moving = f"{_AT_RUNNING_GAME} AND NOT ({stays})"
        seats.change("since = since + ?", moving, seconds, now, seconds)
        seats.change("since = ?", f"{_AT_RUNNING_GAME} AND since > ?", now, now)

    def move_open_tables(self, seconds: int, offered_at: int, latest: int) -> None:
        """Move the end of each offer that was open at `offered_at`, but not past `latest`."""
        tables = self._store.open_tables
        tables.change("expires = expires + ?", "expires > ?", seconds, offered_at)
        tables.change("expires = ?", "expires > ?", latest, latest)

    def move_unsent_mail(self, seconds: int) -> None:
        """Move the times from which mail counts towards being given up."""
        outbox = self._store.outbox
        outbox.change("created = created + ?", f"{UNSENT} AND ? > 0", seconds, seconds)
        outbox.change("created = ?", "created > ?", self._now, self._now)

    def set_back_outbox(self, seconds: int) -> None:
        outbox = self._store.outbox
        outbox.change("due = due - ?", UNSENT, seconds)
        outbox.change("due = ?", f"NOT {UNSENT} AND due > ?", self._now, self._now)
        outbox.change("leased_until = leased_until - ?", "leased_until > ?", seconds, seconds)

    def set_back_expiries(self, seconds: int) -> None:
        """Keep leases, limits and all else that expires from outlasting their span."""
        store = self._store
        store.announcements.change("due = due - ?", "TRUE", seconds)
        for table in store.tables:
            if "expires" in table.columns and table is not store.open_tables:
                which = f"NOT {_REMEMBERED}" if table is store.counters else "TRUE"
                table.change("expires = expires - ?", which, seconds)
