"""A backup is a gzipped SQLite store, whichever database it came from.

So gzip's checksum finds damage, and the ordinary migrations bring an old backup up to date.
"""

import gzip
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pbem.store.sqlite import SQLite
from pbem.store.store import Store

_SQLITE_HEADER = b"SQLite format 3\0"
_DAMAGE = (gzip.BadGzipFile, EOFError, zlib.error)


class BadBackup(Exception):
    pass


def copy_store(source: Store, target: Store) -> None:
    with source.database.snapshot(), target.transaction():
        target.meta.delete("TRUE")
        for origin, destination in zip(source.tables, target.tables, strict=True):
            for row in origin.all() if origin.backed_up else ():
                destination.add(row)
        for game in source.games.ids("TRUE"):
            target.database.recorder.insert_events(source.database.recorder.select_events(game))


def _is_backup(path: Path) -> bool:
    try:
        with gzip.open(path) as file:
            return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    except _DAMAGE:
        return False


@contextmanager
def new_archive(path: Path) -> Iterator[Store]:
    """An empty store, which appears at `path` whole or not at all."""
    if path.exists() and path.stat().st_size and not _is_backup(path):
        raise BadBackup(f"{path} is there already, and is not a backup; choose another name")
    if not path.parent.is_dir():
        raise BadBackup(f"there is no folder {path.parent}")
    with TemporaryDirectory(dir=path.parent) as folder:
        plain, packed = Path(folder, "store"), Path(folder, "packed")
        with closing(SQLite(plain)) as database:
            yield Store(database)
        packed.touch(mode=0o600)
        with plain.open("rb") as source, packed.open("wb") as file:
            with gzip.GzipFile("", "wb", 6, file) as target:
                shutil.copyfileobj(source, target)
            file.flush()
            os.fsync(file.fileno())
        packed.replace(path)


@contextmanager
def opened_archive(path: Path) -> Iterator[Store]:
    if not _is_backup(path):
        raise BadBackup(f"{path} is damaged, or is not a pbem backup")
    with TemporaryDirectory() as folder:
        plain = Path(folder, "store")
        try:
            with gzip.open(path) as source, plain.open("wb") as target:
                shutil.copyfileobj(source, target)
        except _DAMAGE as error:
            raise BadBackup(f"{path} is damaged: {error}") from None
        with closing(SQLite(plain)) as database:
            if not database.columns_of("games"):
                raise BadBackup(f"{path} is not a pbem backup")
            yield Store(database)
