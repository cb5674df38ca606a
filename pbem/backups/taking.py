"""This module writes one backup, and reads it back before it counts."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import msgspec

from pbem.service.copies import CLAIMS, REAL_MAIL, SERIAL, SKIP_READ_MAIL, TAKING_OVER
from pbem.service.games.outages import HEARTBEAT
from pbem.service.keys import HOST_TOKEN, SECRET_KEY
from pbem.service.services import Services
from pbem.store.archive import (
    BadBackup,
    copy_store,
    damaged_games,
    draft_beside,
    is_backup,
    new_archive,
    opened_archive,
)
from pbem.store.cancelling import cancellable
from pbem.store.store import Store

# The values in `meta` that begin so change by themselves, and are worth no backup.
_RESTLESS = (
    *(HEARTBEAT, CLAIMS, SERIAL, TAKING_OVER, SKIP_READ_MAIL),
    *("stopped", "backup-", "last-", "mailbox-", "imap-place:", "oauth:", "sending-trouble"),
)


@dataclass(frozen=True)
class Contents:
    games: set[str]
    damaged: set[str]
    people: int
    erasures: int


@contextmanager
def _reading(store: Store) -> Iterator[None]:
    try:
        with store.database.snapshot():
            yield
    except msgspec.DecodeError as error:
        raise BadBackup(f"the store is damaged: {error}") from None


def read_back(path: Path) -> Contents:
    with opened_archive(path) as archive:
        games = set(archive.games.ids("TRUE"))
        return Contents(
            games, damaged_games(archive), archive.people.count(), archive.erasures.count()
        )


def write_backup(services: Services, path: Path, notes: Mapping[str, str]) -> Contents:
    """`notes` are further values for the backup's `meta`."""
    with new_archive(path) as database:
        archive = Store(database)
        with _reading(services.store):
            copy_store(services.store, archive)
        # The keys may come from the settings, and no link would open without them.
        keys = {SECRET_KEY: services.keys.secret_key, HOST_TOKEN: services.keys.host_token}
        with archive.transaction():
            for name, value in (keys | dict(notes)).items():
                archive.meta.put(name, value)
            # An older heartbeat stays, as the outage that it shows is lost time too.
            archive.meta.generated_once(HEARTBEAT, lambda: str(services.now()))
            archive.meta.generated_once(REAL_MAIL, str)
    return read_back(path)


def back_up(services: Services, path: Path, notes: Mapping[str, str] = {}) -> int:
    """This replaces only a backup that holds no more than the new one. It returns the games."""
    exists = path.exists() and path.stat().st_size
    if exists and not is_backup(path):
        raise BadBackup(f"{path} is there already, and is not a backup; choose another name")
    with draft_beside(path) as draft:
        contents = write_backup(services, draft, notes)
        if exists and (loss := _loss(path, contents)):
            raise BadBackup(f"{path} is kept, as it holds {loss}; choose another name")
        draft.replace(path)
    return len(contents.games)


def _loss(old_file: Path, new: Contents) -> str:
    try:
        old = read_back(old_file)
    except BadBackup:
        return ""
    if old.games - new.games:
        return "games that this store lacks"
    if new.damaged & (old.games - old.damaged):
        return "the sound record of a game that is damaged in this store"
    return "people, and this store is empty" if old.people and not new.people + new.erasures else ""


def digest_of_content(store: Store) -> str:
    """A game's row holds the hash of its events, so these need not be read."""
    digest = sha256()
    with _reading(store):
        for table in store.tables:
            if table.backed_up and table not in (store.counters, store.outbox):
                for row in cancellable(table.all()):
                    if not (table is store.meta and row.id.startswith(_RESTLESS)):
                        digest.update(msgspec.json.encode(row))
    return digest.hexdigest()
