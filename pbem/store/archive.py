"""A backup is a gzipped SQLite store, whichever database it came from.

So gzip's checksum finds damage, and the ordinary migrations bring an old backup up to date.
"""

import gzip
import os
import sqlite3
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from io import BufferedIOBase
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from pbem.store.application import DamagedGame
from pbem.store.cancelling import cancellable
from pbem.store.database import Database, StoreUnavailable
from pbem.store.rows import Rows
from pbem.store.sqlite import SQLite
from pbem.store.store import Store

_SQLITE_HEADER = b"SQLite format 3\0"
_CHUNK_BYTES = 2**20
_DAMAGE = (gzip.BadGzipFile, EOFError, zlib.error)


class BadBackup(Exception):
    """The message says why a backup cannot be made or used."""


def copy_store(source: Store, target: Store) -> None:
    """The target loses all that it held, and is no longer retired."""
    with source.database.snapshot(), target.database.transaction():
        target.database.execute("DELETE FROM stored_events")
        for origin, destination in zip(source.tables, target.tables, strict=True):
            destination.delete("TRUE")
            if origin.backed_up:
                add_rows(origin, destination)
        _copy_events(source.database, target.database)


def add_rows(source: Rows[Any], target: Rows[Any]) -> None:
    for row in cancellable(source.to_copy()):
        target.add(row)


def _copy_events(source: Database, target: Database) -> None:
    for (game,) in cancellable(source.execute("SELECT id FROM games")):
        target.recorder.insert_events(source.recorder.select_events(game))


def copy_unmigrated(source: Database, target: Database) -> None:
    """This copies a store of an older format as it is, which today's row classes cannot do."""
    with source.snapshot(), target.transaction():
        target.create_event_table()
        for table, columns in _tables_of(source).items():
            if table != "stored_events":
                declared = ", ".join(f"{name} {kind}" for name, kind in columns.items())
                target.execute(f"CREATE TABLE {table} ({declared}, PRIMARY KEY (id))")
                insert = f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})"
                for row in source.execute(f"SELECT {', '.join(columns)} FROM {table}"):
                    target.execute(insert, tuple(row))
        _copy_events(source, target)


def _tables_of(database: Database) -> dict[str, dict[str, str]]:
    """The result has the type of each column of each table that has an `id`, as all ours do."""
    sql = (
        "SELECT t.name, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c "
        "WHERE t.type = 'table'"
        if isinstance(database, SQLite)
        else "SELECT table_name, column_name, data_type FROM information_schema.columns "
        "WHERE table_schema = current_schema() ORDER BY ordinal_position"
    )
    tables: dict[str, dict[str, str]] = {}
    for table, column, kind in database.execute(sql):
        tables.setdefault(table, {})[column] = kind
    return {table: columns for table, columns in tables.items() if "id" in columns}


def _copy_bytes(source: BufferedIOBase, target: BufferedIOBase) -> None:
    for chunk in cancellable(iter(partial(source.read, _CHUNK_BYTES), b"")):
        target.write(chunk)


def is_backup(path: Path) -> bool:
    try:
        with gzip.open(path) as file:
            return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    except _DAMAGE:
        return False


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """This gives the name of a private file from which a rename to `path` is atomic."""
    if not path.parent.is_dir():
        raise BadBackup(f"there is no folder {path.parent}")
    with TemporaryDirectory(dir=path.parent) as folder:
        yield Path(folder, "draft")


@contextmanager
def new_archive(path: Path) -> Iterator[Database]:
    """This gives an empty database, which appears at `path` whole or not at all."""
    with draft_beside(path) as packed:
        plain = packed.with_name("store")
        with closing(SQLite(plain)) as database:
            yield database
        packed.touch(mode=0o600)
        with plain.open("rb") as source, packed.open("wb") as file:
            with gzip.GzipFile("", "wb", 6, file) as target:
                _copy_bytes(source, target)
            file.flush()
            os.fsync(file.fileno())
        packed.replace(path)


@contextmanager
def opened_archive(path: Path) -> Iterator[Store]:
    """This gives a scratch copy in today's format. Changing it does not change the file."""
    if not is_backup(path):
        raise BadBackup(f"{path} is damaged, or is not a pbem backup")
    with TemporaryDirectory() as folder:
        plain = Path(folder, "store")
        try:
            with gzip.open(path) as source, plain.open("wb") as target:
                _copy_bytes(source, target)
        except _DAMAGE as error:
            raise BadBackup(f"{path} is damaged: {error}") from None
        if is_corrupt(plain):
            raise BadBackup(f"{path} is damaged")
        with closing(SQLite(plain)) as database:
            if not database.columns_of("games"):
                raise BadBackup(f"{path} is not a pbem backup")
            yield Store(database)


def save_archive(store: Store, path: Path) -> None:
    """This writes a new file, so that nothing of a deleted row is left in it."""
    with new_archive(path) as database:
        copy_store(store, Store(database))


def is_corrupt(sqlite_file: Path) -> bool:
    try:
        with closing(sqlite3.connect(sqlite_file)) as connection:
            return bool(connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",))
    except sqlite3.OperationalError:  # it is locked or out of reach, which is no damage
        return False
    except sqlite3.DatabaseError:
        return True


def has_unreadable_rows(store: Store) -> bool:
    """The database sees no damage in a row whose JSON is spoilt."""
    try:
        for table in store.tables:
            deque(table.all(), maxlen=0)
    except msgspec.DecodeError:
        return True
    except StoreUnavailable as error:
        return error.trouble == "damaged"
    return False


def damaged_games(store: Store) -> set[str]:
    """This replays every game, and so checks every hash."""
    damaged = set()
    for row in cancellable(store.games.all()):
        try:
            store.application.load(row)
        except DamagedGame:
            damaged.add(row.id)
    return damaged
