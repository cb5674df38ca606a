"""This module fills a store from one backup, and from what a newer one knows."""

from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pbem.backups.mailbox_copy import SIGN_IN_TOKENS
from pbem.backups.phrase import PHRASE, PHRASE_STATE
from pbem.backups.uploading import UPLOAD_STATE
from pbem.service.copies import (
    JUST_RESTORED,
    MOVING,
    REAL_MAIL,
    SERIAL,
    SKIP_READ_MAIL,
    STORE_ID,
    TAKING_OVER,
    is_empty,
    serial_of,
    store_id,
)
from pbem.service.games.outages import HEARTBEAT, is_being_served, note_stop
from pbem.service.games.transfer import resume_restored_games
from pbem.service.problems import require
from pbem.service.protections import apply_protections, end_all_links
from pbem.service.services import Services
from pbem.store.archive import copy_store, opened_archive
from pbem.store.sqlite import SQLite
from pbem.store.store import Store, new_id

_FROM_THE_NEWEST = (SERIAL, PHRASE, PHRASE_STATE, REAL_MAIL, SIGN_IN_TOKENS)


@dataclass(frozen=True)
class Newest:
    """This is the newest automatic backup at hand, which may be the one that is restored."""

    file: Path
    is_last: bool = True  # False if a later one is known to have been made


@dataclass(frozen=True)
class Restored:
    games: int
    is_seamless: bool  # it was a move, and nothing at all was lost
    links_ended: bool  # later protections could not be known
    has_real_players: bool


def require_replaceable(services: Services, overwrite: bool = False) -> None:
    store = services.store
    require(overwrite or is_empty(store) or store.retirement.reason(), "store-not-empty")
    require(not is_being_served(services), "store-in-use")


def restore(
    services: Services,
    path: Path,
    newest: Newest | None = None,
    overwrite: bool = False,
    as_trial: bool = False,
) -> Restored:
    """All is prepared in a scratch copy, so the store never holds what has been erased."""
    store = services.store
    with opened_archive(path) as archive:
        require_replaceable(services, overwrite)
        restored = _prepare(replace(services, store=archive), newest, as_trial)
        for row in store.meta.all():  # what `pbem setup` has just got on this machine stays
            if row.id.startswith(SIGN_IN_TOKENS):
                archive.meta.put(row.id, row.value)
            elif row.id in (PHRASE, PHRASE_STATE):
                archive.meta.add(row)
        with store.database.transaction():
            require_replaceable(services, overwrite)
            copy_store(archive, store)
    return restored


def empty_store(services: Services) -> None:
    """The store becomes a new one, whose backups never push out those of the old."""
    require_replaceable(services, overwrite=True)
    with TemporaryDirectory() as folder, closing(SQLite(Path(folder, "store"))) as database:
        blank = Store(database)
        blank.meta.put(STORE_ID, new_id())
        for row in services.store.meta.all():
            if row.id.startswith(SIGN_IN_TOKENS):
                blank.meta.put(row.id, row.value)
        copy_store(blank, services.store)
    services.store.database.scrub()


def _prepare(services: Services, newest: Newest | None, as_trial: bool) -> Restored:
    archive, meta = services.store, services.store.meta
    meta.put(STORE_ID, store_id(meta))  # before a newer key takes the place of the one it is from
    own_serial = serial_of(meta)
    knows = newest is not None and _learn_from(services, newest)
    is_seamless = bool(meta.value(MOVING)) and serial_of(meta) == own_serial
    is_seamless &= newest is None or newest.is_last
    if not is_seamless:
        if not knows:
            end_all_links(archive)
        resume_restored_games(services)
        meta.put(TAKING_OVER, str(serial_of(meta)))
        meta.put(SKIP_READ_MAIL, "yes")
    # A backup of release 1.1 does not say whether its players are real.
    has_real_players = not as_trial and meta.value(REAL_MAIL) != ""
    meta.put(REAL_MAIL, "yes" if has_real_players else "")
    for key in meta.ids("TRUE"):
        # The heartbeat stays, so the time since it is lost time, whatever the old machine expected.
        if key.startswith((MOVING, UPLOAD_STATE, f"{HEARTBEAT}-")):
            meta.remove(key)
    meta.put(JUST_RESTORED, "yes")
    note_stop(services)
    return Restored(
        archive.games.count(), is_seamless, not (knows or is_seamless), has_real_players
    )


def _learn_from(services: Services, newest: Newest) -> bool:
    """This returns whether every protection is now known.

    Each protection is followed by an automatic backup. So if none came after the backup that is
    restored, neither did a protection.
    """
    meta = services.store.meta
    with opened_archive(newest.file) as newer:
        ahead = serial_of(newer.meta) - serial_of(meta)
        if ahead > 0:
            apply_protections(services, newer)
            _take_values(services.store, newer)
    return ahead >= 0 and newest.is_last


def _take_values(archive: Store, newer: Store) -> None:
    for row in newer.meta.all():
        if row.value and row.id.startswith(_FROM_THE_NEWEST):
            archive.meta.put(row.id, row.value)
