"""Writers take turns on one SQLite connection, and those who arrive together share a commit."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock

from pbem.store.database import StoreUnavailable

_MOST_SHARERS = 16
_PATIENCE = 0.02  # seconds; the writer who was to commit may have given up waiting


class _Batch:
    """An open transaction. Each writer's part of it is a savepoint."""

    def __init__(self) -> None:
        self.size, self.ended = 0, Event()
        self.failure: sqlite3.Error | None = None


class SharedCommits:
    def __init__(self, connect: Callable[[], sqlite3.Connection], wait_seconds: float) -> None:
        self._connect, self._wait_seconds = connect, wait_seconds
        self._turn = Lock()  # writers queue here, as SQLite's own waiting is by sleeping
        self._waiting: set[object] = set()
        self._connection: sqlite3.Connection | None = None
        self._batch: _Batch | None = None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """It ends only when the batch is on disk, even by an exception: that may tell of it."""
        self._await_turn()
        try:
            connection = self._connection = self._connection or self._connect()
            batch = self._batch = self._batch or self._begin(connection)
        except BaseException:
            self._turn.release()
            raise
        batch.size += 1
        try:
            with self._savepoint(connection, batch):
                yield connection
        finally:
            self._leave(connection, batch)

    def _await_turn(self) -> None:
        self._waiting.add(me := object())
        try:
            if not self._turn.acquire(timeout=self._wait_seconds):
                raise StoreUnavailable("too many writers are waiting")
        finally:
            self._waiting.remove(me)

    @staticmethod
    def _begin(connection: sqlite3.Connection) -> _Batch:
        connection.execute("BEGIN IMMEDIATE")
        return _Batch()

    @contextmanager
    def _savepoint(self, connection: sqlite3.Connection, batch: _Batch) -> Iterator[None]:
        """The first writer needs none, since undoing everything undoes only its own part."""
        is_first = batch.size == 1
        try:
            if not is_first:
                connection.execute("SAVEPOINT part")
            yield
            if not is_first:
                connection.execute("RELEASE part")
        except BaseException:
            try:
                if is_first:
                    connection.rollback()
                    self._end(batch)
                else:
                    connection.execute("ROLLBACK TO part")
                    connection.execute("RELEASE part")
            except sqlite3.Error as error:  # on a full disk SQLite has undone the whole batch
                self._fail(connection, batch, error)
            raise

    def _leave(self, connection: sqlite3.Connection, batch: _Batch) -> None:
        if self._waiting and batch.size < _MOST_SHARERS and not batch.ended.is_set():
            self._turn.release()
            has_turn = False
            while not has_turn and not batch.ended.wait(_PATIENCE):
                has_turn = self._turn.acquire(blocking=False)
        else:
            has_turn = True
        if has_turn:
            try:
                self._commit(connection, batch)
            finally:
                self._turn.release()
        if batch.failure:
            raise StoreUnavailable(str(batch.failure)) from batch.failure

    def _commit(self, connection: sqlite3.Connection, batch: _Batch) -> None:
        if not batch.ended.is_set():
            try:
                connection.execute("COMMIT")
            except sqlite3.Error as error:
                self._fail(connection, batch, error)
            else:
                self._end(batch)

    def _fail(self, connection: sqlite3.Connection, batch: _Batch, error: sqlite3.Error) -> None:
        batch.failure = error
        with suppress(sqlite3.Error):
            connection.rollback()
        self._end(batch)

    def _end(self, batch: _Batch) -> None:
        self._batch = None
        batch.ended.set()

    def close(self) -> None:
        with self._turn:
            if self._connection:
                if self._batch:
                    self._commit(self._connection, self._batch)
                self._connection.close()
                self._connection = None
