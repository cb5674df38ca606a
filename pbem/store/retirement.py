"""A store is retired when its games go on elsewhere. It can then be read, but not changed."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Literal, TypeAlias

from msgspec import Struct

from pbem.store.database import Database, StoreUnavailable
from pbem.store.rows import Rows

Reason: TypeAlias = Literal["moved", "superseded", "vanished"]

_EXPLANATIONS: dict[Reason, str] = {
    "moved": "these games have moved to another machine, so this copy has stopped. "
    "To bring them back, run `pbem restore`",
    "superseded": "another copy of these games has taken over their mailbox, so this copy has "
    "stopped. To bring them back, run `pbem restore`",
    "vanished": "the store has vanished. Run `pbem restore`, or `pbem start-afresh`",
}


class Retired(StoreUnavailable):
    def __init__(self, reason: Reason) -> None:
        super().__init__(_EXPLANATIONS[reason])


class RetirementRow(Struct):
    id: str  # the reason


class _Guard(threading.local):
    is_open = False


class Retirement(Rows[RetirementRow]):
    name = "retirement"
    backed_up = False

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._guard = _Guard()

    def reason(self) -> Reason | None:
        return _reason_in(self.where("TRUE"))

    def require_active(self) -> None:
        if reason := self.reason():
            raise Retired(reason)

    def retire(self, reason: Reason) -> None:
        """Once this has returned, no guarded transaction of any process commits."""
        with self.database.transaction():
            if self.database.row_lock:  # on SQLite, a writer has the whole database anyway
                self.database.execute(f"LOCK TABLE {self.name} IN ACCESS EXCLUSIVE MODE")
            self.delete("TRUE")
            self.add(RetirementRow(reason))

    def reinstate(self) -> None:
        with self.database.transaction():
            self.delete("TRUE")

    def guarded_transaction(self) -> AbstractContextManager[None]:
        """This is a transaction that is undone, with `Retired`, if the store is retired."""
        return nullcontext() if self._guard.is_open else self._guarding()

    @contextmanager
    def _guarding(self) -> Iterator[None]:
        with self.database.transaction():
            rows = self.ask("TRUE")  # its answer is read last, so PostgreSQL needs no extra trip
            self._guard.is_open = True
            try:
                yield
            finally:
                self._guard.is_open = False
            if reason := _reason_in(rows()):
                raise Retired(reason)


def _reason_in(rows: list[RetirementRow]) -> Reason | None:
    return next((reason for reason in _EXPLANATIONS if RetirementRow(reason) in rows), None)
