"""Opening a store never hides that it has vanished, and never migrates it without a backup."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from pbem.backups.folder import BEFORE_UPGRADE, BackupFolder, BackupName
from pbem.backups.taking import read_back
from pbem.service.copies import SERIAL, STORE_ID, serial_of, store_id
from pbem.store.archive import BadBackup, copy_unmigrated, new_archive
from pbem.store.database import Database, StoreUnavailable
from pbem.store.meta import NamedValues
from pbem.store.schema import FORMAT, stored_format
from pbem.store.store import Store, new_id


class StoreVanished(StoreUnavailable):
    """The message says what the host can do."""


@dataclass(frozen=True)
class Opening:
    folder: BackupFolder
    data_dir: Path
    sqlite_file: Path | None
    may_have_vanished: bool

    def open(self, connect: Callable[[], Database], now: int) -> Store:
        # This is asked first, as another process may be creating the store just now.
        was_there = self._was_there()
        file = self.sqlite_file
        if was_there and file and not (file.exists() and file.stat().st_size):
            self._refuse()  # before a new file is made, or the old one's journal is dropped
        with ExitStack() as on_failure:
            database = connect()
            on_failure.callback(database.close)
            store = self._migrated(database, was_there, now)
            on_failure.pop_all()
        self._leave_markers()
        return store

    def _migrated(self, database: Database, was_there: bool, now: int) -> Store:
        found = stored_format(database)
        if was_there and not found:
            self._refuse()
        if 0 < found < FORMAT:
            self._back_up_before_upgrade(database, now)
        store = Store(database)
        if was_there and not found:  # it must not pass for a new store if the restore fails
            store.retirement.retire("vanished")
        if store.retirement.reason() == "vanished":
            self._refuse()
        store.meta.generated_once(STORE_ID, lambda: store_id(store.meta) if found else new_id())
        return store

    @property
    def _markers(self) -> list[Path]:
        """There are two, as either folder may be lost with the store."""
        return [
            each / f".has-store-{self.folder.place}" for each in (self.data_dir, self.folder.path)
        ]

    def _was_there(self) -> bool:
        with suppress(OSError):  # the first backup reports a folder that is out of reach
            return any(map(Path.exists, self._markers)) or bool(self.folder.of_latest_store())
        return False

    def _leave_markers(self) -> None:
        for marker in self._markers:
            with suppress(OSError):
                if not marker.exists():
                    marker.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                    marker.touch(mode=0o600)

    def _refuse(self) -> None:
        if self.may_have_vanished:
            return
        store = self.sqlite_file or "the store in PBEM_DATABASE_URL"
        names = self.folder.of_latest_store()
        offer = (
            f"The last backup is of {names[0].time:%Y-%m-%d %H:%M} UTC: `pbem restore` goes on "
            "from it."
            if names
            else f"There is no backup in {self.folder.path}, but `pbem restore` also looks in the "
            "mailbox, or takes a file."
        )
        raise StoreVanished(
            f"{store} is missing or empty, and was not before. {offer} "
            "To begin with no games, run `pbem start-afresh`."
        )

    def _back_up_before_upgrade(self, database: Database, now: int) -> None:
        folder, meta = self.folder, NamedValues(database)
        try:
            with folder.locked(), folder.draft() as draft:
                if stored_format(database) == FORMAT:  # another process was quicker
                    return
                store = store_id(meta)
                serial = folder.next_serial(store, serial_of(meta))
                with new_archive(draft) as archive:
                    copy_unmigrated(database, archive)
                    NamedValues(archive).put(SERIAL, str(serial))
                found = read_back(draft)
                counts = found.erasures, len(found.damaged)
                digests = BEFORE_UPGRADE, BEFORE_UPGRADE
                name = BackupName(now, store, folder.place, serial, *digests, *counts)
                draft.replace(folder.file(name))
        except (OSError, BadBackup) as error:
            raise StoreUnavailable(
                f"it is not upgraded, as no backup can be made first: {error}. "
                "Set PBEM_BACKUP_DIR to a folder with room"
            ) from None
