"""This module decides when a backup is due, takes it, and tells the host of trouble."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

import msgspec

from pbem.backups.erasing import erase_from_backups
from pbem.backups.folder import DIGEST_LENGTH, BackupFolder, BackupName
from pbem.backups.phrase import PHRASE_STATE, recovery_phrase
from pbem.backups.taking import back_up, digest_of_content, write_backup
from pbem.backups.uploading import upload_if_due, upload_state
from pbem.mail.endpoint import Endpoint
from pbem.service.copies import JUST_RESTORED, SERIAL, is_empty, serial_of, store_id
from pbem.service.notifications.backup_kinds import BackupMail
from pbem.service.protections import digest_of_protections
from pbem.service.services import DAY, HOUR, Services
from pbem.store.archive import BadBackup, opened_archive
from pbem.store.cancelling import cancelled_by
from pbem.store.database import StoreUnavailable

_TROUBLE = "backup-trouble"
_RETRY_SECONDS = 5 * 60
_FAILURES = (BadBackup, OSError, StoreUnavailable, msgspec.DecodeError)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class BackupReport:
    last: int | None  # when it was taken
    folder: Path
    trouble: str
    has_mailbox: bool
    last_in_mailbox: int | None
    mailbox_refusal: str
    phrase: str  # empty without a mailbox
    is_phrase_kept: bool


class Backups:
    def __init__(
        self,
        services: Services,
        folder: BackupFolder,
        account: Endpoint | None,
        notes: Mapping[str, str],
    ) -> None:
        """`account` is the IMAP mailbox, and `notes` are further values for each backup."""
        self.services, self.folder, self.account = services, folder, account
        self._store, self._notes = services.store, notes
        self._id = store_id(self._store.meta)
        self._compared_at = self._failed_at = 0
        self._stopping = Event()

    def names(self) -> list[BackupName]:
        """The newest comes first."""
        return self.folder.of(store_id(self._store.meta))

    def attend(self) -> None:
        """This does what is due. All that a protection asks for is finished, even after `stop`."""
        self.save_protections()
        with cancelled_by(self._stopping):
            self._attend()

    def stop(self) -> None:
        """This gives up the day's backup, which is then due at the next start."""
        self._stopping.set()

    def _attend(self) -> None:
        if not self._is_current() or self._is_within(_RETRY_SECONDS, self._failed_at):
            return
        try:
            self._take_if_due()
        except _FAILURES as error:
            self._failed_at = self.services.now()
            logger.warning("no backup can be made: %s", error)
            self._note_trouble(str(error))
        if self.account:
            upload_if_due(self.services, self.folder, self.account)

    def save_protections(self) -> None:
        """This does what is due only if a protection has yet to reach the backups."""
        with suppress(*_FAILURES):  # `attend` reports these
            if (names := self.names()) and (
                names[0].protections != self._protections()
                or min(name.erasures for name in names) < self._store.erasures.count()
            ):
                self._attend()

    def may_lack_protections(self) -> bool:
        """In a damaged store they may be past reading."""
        with suppress(*_FAILURES):
            return any(name.protections != self._protections() for name in self.names()[:1])
        return True

    def save_as(self, path: Path) -> int:
        """This makes a backup for the host to keep, and returns the number of its games."""
        if self._is_current():
            with suppress(*_FAILURES):  # the host's file must not depend on our folder
                self._take_if_due()  # from here on, the automatic ones follow every protection
        return back_up(self.services, path, self._notes)

    def take(self, notes: Mapping[str, str] = {}) -> BackupName:
        """This takes an automatic backup, due or not."""
        with self.folder.locked():
            return self._take(notes)

    def _is_current(self) -> bool:
        """After a restore, these parts still hold the keys of the store that was replaced."""
        return store_id(self._store.meta) == self._id and not self._store.retirement.reason()

    def _is_within(self, seconds: int, since: int) -> bool:
        return abs(self.services.now() - since) < seconds  # the clock may have been set back

    def _protections(self) -> str:
        return digest_of_protections(self.services)[:DIGEST_LENGTH]

    def _content(self) -> str:
        return digest_of_content(self._store)[:DIGEST_LENGTH]

    def _take_if_due(self) -> None:
        if is_empty(self._store) and not self._store.erasures.count():
            return
        with self.folder.locked():
            if self._is_due():
                self._take({})
            else:  # a rewrite may have been cut short
                erase_from_backups(self.services, self.folder)
        self._note_trouble("")

    def _is_due(self) -> bool:
        last = next(iter(self.names()), None)
        if last is None or last.protections != self._protections():
            return True
        if self._store.meta.value(JUST_RESTORED):  # the last one is of the store that was lost
            return True
        if self._is_within(DAY, last.taken) or self._is_within(HOUR, self._compared_at):
            return False
        has_changed = last.content != self._content() or not self._is_readable(last)
        self._compared_at = 0 if has_changed else self.services.now()
        return has_changed

    def _is_readable(self, name: BackupName) -> bool:
        try:
            with opened_archive(self.folder.file(name)):
                return True
        except BadBackup:
            return False

    def _take(self, notes: Mapping[str, str]) -> BackupName:
        meta, folder = self._store.meta, self.folder
        store = store_id(meta)
        serial = folder.next_serial(store, serial_of(meta))
        recovery_phrase(meta)  # so that every backup can open those in the mailbox
        # The digests come first: what changes while the store is copied is then due again.
        digests = self._content(), self._protections()
        with folder.draft() as draft:
            all_notes = {**self._notes, **notes, SERIAL: str(serial)}
            found = write_backup(self.services, draft, all_notes)
            now, damaged = self.services.now(), len(found.damaged)
            name = BackupName(now, store, folder.place, serial, *digests, found.erasures, damaged)
            draft.replace(folder.file(name))
        with self._store.database.transaction():  # a store that is moving out is retired already
            meta.put(SERIAL, str(serial))
            meta.remove(JUST_RESTORED)
        folder.thin(store)
        erase_from_backups(self.services, folder)
        logger.info("a backup is kept in %s", folder.path)
        return name

    def _note_trouble(self, cause: str) -> None:
        before = self._store.meta.value(_TROUBLE) or ""
        if before != cause:
            with self._store.transaction():
                self._store.meta.put(_TROUBLE, cause)
                if not before and self.services.claim_once("backup-failed", DAY):
                    self.services.enqueue(BackupMail("failed", cause), None)

    def report(self) -> BackupReport:
        meta, state = self._store.meta, upload_state(self._store.meta)
        return BackupReport(
            last=next((name.taken for name in self.names()), None),
            folder=self.folder.path,
            trouble=meta.value(_TROUBLE) or "",
            has_mailbox=self.account is not None,
            last_in_mailbox=state.taken,
            mailbox_refusal=state.refusal,
            phrase=recovery_phrase(meta) if self.account else "",
            is_phrase_kept=meta.value(PHRASE_STATE) == "kept",
        )
