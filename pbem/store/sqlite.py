"""The default database: one file, readable only by its owner."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteCursor, SQLiteDatastore

from pbem.store.database import Answer, Database, StoreUnavailable, transaction_on

_WAIT_SECONDS = 10


class _JoiningDatastore(SQLiteDatastore):
    """The library's own pool stays empty: in it, a waiting writer holds up every reader."""

    def __init__(self, database: Database, path: Path) -> None:
        super().__init__(str(path), originator_id_type="text")
        self._database = database

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        with self._database.connection() as connection:
            yield SQLiteCursor(connection.cursor())


@contextmanager
def _failures_as_unavailable() -> Iterator[None]:
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except sqlite3.DatabaseError as error:
        raise StoreUnavailable(str(error)) from error


class SQLite(Database):
    recorder: SQLiteAggregateRecorder
    row_lock = ""  # a writer holds the whole database

    def __init__(self, path: Path) -> None:
        super().__init__(writers=1)
        if not path.exists():
            path.touch(mode=0o600)
        self._path = path
        self._idle: list[sqlite3.Connection] = []
        self.recorder = SQLiteAggregateRecorder(_JoiningDatastore(self, path))

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")
        return connection

    @contextmanager
    def _borrow(self) -> Iterator[sqlite3.Connection]:
        with _failures_as_unavailable():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                self._idle.append(connection)

    def _writing(self) -> AbstractContextManager[sqlite3.Connection]:
        return transaction_on(self._borrow(), "BEGIN IMMEDIATE")

    def _reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return transaction_on(self._borrow(), "BEGIN")

    def _send(self, connection: Any, sql: str, values: Sequence[object]) -> Answer:
        rows = connection.execute(sql, values).fetchall()
        return lambda: rows

    def columns_of(self, table: str) -> list[str]:
        return [row[0] for row in self.execute("SELECT name FROM pragma_table_info(?)", (table,))]

    @contextmanager
    def changing_schema(self) -> Iterator[None]:
        self._use_write_ahead_log()
        with self.transaction():
            yield

    def _use_write_ahead_log(self) -> None:
        """SQLite does not wait for this lock, so two first starts must take turns."""
        for attempts_left in reversed(range(100)):
            try:
                self.execute("PRAGMA journal_mode = WAL")
                return
            except StoreUnavailable:
                if not attempts_left:
                    raise
                time.sleep(0.02)

    def create_event_table(self) -> None:
        self.recorder.create_table()

    def scrub(self) -> None:
        self.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
