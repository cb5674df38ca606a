"""The default database: one file, readable only by its owner."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteCursor, SQLiteDatastore

from pbem.store.database import Answer, Database, StoreUnavailable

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


class SQLite(Database):
    recorder: SQLiteAggregateRecorder
    row_lock = ""  # a writer holds the whole database
    _begin_write = "BEGIN IMMEDIATE"
    _begin_snapshot = "BEGIN"

    def __init__(self, path: Path) -> None:
        super().__init__()
        if not path.exists():
            path.touch(mode=0o600)
        self._path = path
        # Writers queue here, as SQLite's own waiting is by sleeping. They share one connection,
        # whose page cache then stays valid.
        self._writing = Lock()
        self._idle_writers: list[sqlite3.Connection] = []
        self._idle_readers: list[sqlite3.Connection] = []
        self.recorder = SQLiteAggregateRecorder(_JoiningDatastore(self, path))

    def _take(self, idle: list[sqlite3.Connection]) -> sqlite3.Connection:
        try:
            return idle.pop()
        except IndexError:
            connection = sqlite3.connect(
                self._path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")
        return connection

    @contextmanager
    def _borrow(self, writing: bool) -> Iterator[sqlite3.Connection]:
        if writing and not self._writing.acquire(timeout=_WAIT_SECONDS):
            raise StoreUnavailable("too many writers are waiting")
        idle, connection = self._idle_writers if writing else self._idle_readers, None
        try:
            yield (connection := self._take(idle))
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            raise StoreUnavailable(str(error)) from error
        finally:
            if connection:
                idle.append(connection)
            if writing:
                self._writing.release()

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
        for idle in (self._idle_readers, self._idle_writers):
            while idle:
                idle.pop().close()
