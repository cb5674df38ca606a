"""The default database: one file, readable only by its owner."""

import shutil
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteCursor, SQLiteDatastore

from pbem.store.database import Answer, Database, StoreTrouble, StoreUnavailable, transaction_on

_WAIT_SECONDS = 10
_LEAST_ROOM = 1_000_000  # bytes


class _JoiningDatastore(SQLiteDatastore):
    """The library's own pool stays empty: in it, a waiting writer holds up every reader."""

    def __init__(self, database: Database, path: Path) -> None:
        super().__init__(str(path), originator_id_type="text")
        self._database = database

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        with self._database.connection() as connection:
            yield SQLiteCursor(connection.cursor())


def _trouble_of(error: sqlite3.DatabaseError) -> StoreTrouble:
    if (code := getattr(error, "sqlite_errorcode", None)) is None:
        return "damaged"  # the error is Python's own, about a stored text that is not UTF-8
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE):
        return "full"  # a quota is reported as a failed write
    primary_code = code & 0xFF
    is_damage = primary_code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    return "damaged" if is_damage else "unreachable"


def _identity(path: Path) -> tuple[int, int] | None:
    """Return what tells this file from another of the same name, or None if there is none."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


class SQLite(Database):
    recorder: SQLiteAggregateRecorder
    row_lock = ""  # a writer holds the whole database

    def __init__(self, path: Path) -> None:
        super().__init__(writers=1)
        if not path.exists():
            path.touch(mode=0o600)
        self._path = path.resolve()
        self._files = {self._path: _identity(self._path)}
        self._idle: list[sqlite3.Connection] = []
        self.recorder = SQLiteAggregateRecorder(_JoiningDatastore(self, path))

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.row_factory = sqlite3.Row
        try:
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("PRAGMA cache_size = -256")  # KiB, for each of up to 40 connections
        except sqlite3.Error:
            connection.close()  # Windows cannot put a damaged file aside while it is open
            raise
        return connection

    def _require_own_files(self) -> None:
        """SQLite would go on using a file that has been deleted or replaced, and say nothing."""
        for path, identity in self._files.items():
            if _identity(path) != identity:
                raise StoreUnavailable(f"{path} has been deleted or replaced", "missing")

    @contextmanager
    def _failures_as_unavailable(self) -> Iterator[None]:
        self._require_own_files()
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            raise self._unavailable(error, _trouble_of(error)) from error

    @contextmanager
    def _borrow(self) -> Iterator[sqlite3.Connection]:
        with self._failures_as_unavailable():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                self._idle.append(connection)

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with transaction_on(self._borrow(), "BEGIN IMMEDIATE") as connection:
            yield connection
            self._require_own_files()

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
        # Commits go to this file first. It stays for as long as a connection of ours is open.
        log = self._path.with_name(f"{self._path.name}-wal")
        self._files = self._files | {log: _identity(log)}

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

    def check_files(self) -> None:
        # A new connection, as the others may hold sound copies of pages that are damaged on disk.
        with self._failures_as_unavailable(), closing(self._connect()) as connection:
            if not self._path.stat().st_size:
                raise StoreUnavailable(f"{self._path} has been emptied", "missing")
            if shutil.disk_usage(self._path.parent).free < _LEAST_ROOM:
                raise StoreUnavailable(f"the disk of {self._path} is full", "full")
            (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise StoreUnavailable(" ".join(verdict.split()), "damaged")

    def close(self) -> None:
        self._files = {}
        while self._idle:
            self._idle.pop().close()
