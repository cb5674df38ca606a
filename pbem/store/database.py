"""What SQLite and PostgreSQL have in common.

A thread's open transaction is ambient: the library's recorder and our own rows both join it,
which is how an event and the mail it causes are committed together.
"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, Literal, TypeAlias

from eventsourcing.persistence import AggregateRecorder

Answer: TypeAlias = Callable[[], list[Sequence[Any]]]  # waits for a statement's rows
StoreTrouble: TypeAlias = Literal["missing", "damaged", "full", "unreachable"]

_WAIT_SECONDS = 10  # for a writer's turn


class StoreUnavailable(Exception):
    """The database cannot do this now. Trying again later is safe."""

    def __init__(self, detail: str, trouble: StoreTrouble = "unreachable") -> None:
        super().__init__(detail)
        self.trouble = trouble


class _Undo(Exception):
    pass


class _ThreadState(threading.local):
    connection: Any = None
    after_commit: list[Callable[[], object]]


class Database(ABC):
    recorder: AggregateRecorder
    row_lock: str  # what follows a SELECT to hold its rows until the transaction ends

    def __init__(self, writers: int) -> None:
        """Only `writers` transactions write at once. The rest wait, and hold no connection."""
        self._thread = _ThreadState()
        self._writers = threading.Semaphore(writers)
        # What a statement has met, and the next may not. It stays until a check finds it gone.
        self.lasting_trouble: StoreTrouble | None = None

    def _unavailable(self, error: Exception, trouble: StoreTrouble) -> StoreUnavailable:
        if trouble != "unreachable":
            self.lasting_trouble = trouble
        return StoreUnavailable(" ".join(str(error).split()), trouble)

    @abstractmethod
    def _borrow(self) -> AbstractContextManager[Any]:
        """A connection in auto-commit mode. Turns the driver's failures into `StoreUnavailable`."""

    @abstractmethod
    def _writing(self) -> AbstractContextManager[Any]:
        """Likewise, but inside a transaction that is on disk when the block has ended."""

    @abstractmethod
    def _reading(self) -> AbstractContextManager[Any]:
        """Likewise, but inside a transaction that sees one moment."""

    @abstractmethod
    def _send(self, connection: Any, sql: str, values: Sequence[object]) -> Answer: ...

    @abstractmethod
    def columns_of(self, table: str) -> list[str]:
        """Empty if there is no such table."""

    @abstractmethod
    def changing_schema(self) -> AbstractContextManager[None]:
        """A transaction that only one process at a time can be in."""

    @abstractmethod
    def create_event_table(self) -> None: ...

    @abstractmethod
    def scrub(self) -> None:
        """Let go of the copies of deleted rows, as far as the database allows."""

    @abstractmethod
    def check_files(self) -> None:
        """Raise `StoreUnavailable` if the database's files are damaged or have no room to grow."""

    @abstractmethod
    def close(self) -> None: ...

    @contextmanager
    def connection(self) -> Iterator[Any]:
        if self._thread.connection is not None:
            yield self._thread.connection
        else:
            with self._borrow() as connection:
                yield connection

    def execute(self, sql: str, values: Sequence[object] = ()) -> list[Sequence[Any]]:
        """Run one statement, with `?` for each value."""
        if self._thread.connection is not None:
            return self.ask(sql, values)()
        with self._borrow() as connection:
            return self._send(connection, sql, values)()

    def ask(self, sql: str, values: Sequence[object]) -> Answer:
        """Like `execute`, inside a transaction. Several that are asked in a row share one wait."""
        return self._send(self._thread.connection, sql, values)

    def transaction(self) -> AbstractContextManager[None]:
        """On disk when the outermost block ends, or undone if that is left by an exception."""
        return self._transaction(self._writing_in_turn)

    @contextmanager
    def _writing_in_turn(self) -> Iterator[Any]:
        if not self._writers.acquire(timeout=_WAIT_SECONDS):
            raise StoreUnavailable("too many writers are waiting")
        try:
            with self._writing() as connection:
                yield connection
        finally:
            self._writers.release()

    @contextmanager
    def dry_run(self) -> Iterator[None]:
        """An outermost transaction that is always undone."""
        with suppress(_Undo), self.transaction():
            yield
            raise _Undo

    def snapshot(self) -> AbstractContextManager[None]:
        """Reads that all see one moment, without holding up writers."""
        return self._transaction(self._reading)

    def after_commit(self, action: Callable[[], object]) -> None:
        self._thread.after_commit.append(action)

    @contextmanager
    def _transaction(self, begin: Callable[[], AbstractContextManager[Any]]) -> Iterator[None]:
        thread = self._thread
        if thread.connection is not None:
            yield
            return
        with begin() as connection:
            thread.connection, thread.after_commit = connection, []
            try:
                yield
            finally:
                thread.connection = None
        for action in thread.after_commit:
            action()


@contextmanager
def transaction_on(borrowed: AbstractContextManager[Any], begin: str) -> Iterator[Any]:
    with borrowed as connection:
        connection.execute(begin)
        try:
            yield connection
            connection.execute("COMMIT")  # in a pipeline, `commit()` may see nothing to do
        except BaseException:
            with suppress(Exception):  # in a pipeline it may fail too, and would hide the cause
                connection.rollback()
            raise
