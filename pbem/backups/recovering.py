"""This module finds the backups that are at hand, in the folder and the mailbox, and uses them."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory

from pbem.backups.automatic import Backups
from pbem.backups.folder import BackupName
from pbem.backups.mailbox_copy import MailboxCopy, download, latest_copies
from pbem.backups.phrase import PHRASE, WrongPhrase
from pbem.backups.restoring import Newest, Restored, require_replaceable, restore
from pbem.mail.receiving.imap import MailboxTrouble
from pbem.service.copies import TAKING_OVER, is_empty, store_id
from pbem.store.archive import BadBackup, damaged_games, opened_archive
from pbem.store.schema import NewerStore

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Found:
    name: BackupName
    source: Path | MailboxCopy


def copy_to_offer(backups: Backups, despite_trial_games: bool = False) -> MailboxCopy | None:
    """This is the backup in the mailbox that would be better than what the store holds."""
    store = backups.services.store
    copies = latest_copies(backups.account) if backups.account else []
    own = next((each for each in copies if each.name.store == store_id(store.meta)), None)
    if is_empty(store) or (despite_trial_games and not own):
        return next(iter(copies), None)
    known = store.meta.value(TAKING_OVER)  # by a restore that could not look into the mailbox
    is_behind = own and known is not None and own.name.serial > int(known)
    return own if is_behind or store.retirement.reason() else None


@dataclass
class Recovery:
    """This is one restore. `ask_phrase` is called if only the host can open the mailbox's copy."""

    backups: Backups
    ask_phrase: Callable[[], str]
    overwrite: bool = False
    as_trial: bool = False
    has_lost_protections: bool = False  # with a damaged store that was put aside
    _phrases: list[str] = field(default_factory=list)

    def from_file(self, file: Path) -> Restored:
        with opened_archive(file) as archive:
            store = store_id(archive.meta)
            self._phrases += filter(None, [archive.meta.value(PHRASE)])
        require_replaceable(self.backups.services, self.overwrite)
        with _scratch() as scratch:  # it may be an automatic one, and be thinned meanwhile
            return self._restore(copyfile(file, scratch / "chosen"), store, scratch)

    def from_newest(self, store: str | None = None) -> tuple[Restored, BackupName]:
        """This restores the newest sound automatic backup."""
        require_replaceable(self.backups.services, self.overwrite)
        store = store or self._likely_store()
        with _scratch() as scratch:
            name, file = self._newest_sound(store, scratch)
            return self._restore(file, store, scratch), name

    def _likely_store(self) -> str:
        store = self.backups.services.store
        if not is_empty(store):
            return store_id(store.meta)
        names = self.backups.folder.of_latest_store() or [e.name for e in self._in_mailbox()]
        return names[0].store if names else ""

    def _in_mailbox(self) -> list[MailboxCopy]:
        try:
            return latest_copies(self.backups.account) if self.backups.account else []
        except MailboxTrouble as trouble:
            if self.backups.services.store.retirement.reason() == "superseded":
                raise BadBackup(f"only the mailbox has the latest games: {trouble}") from None
            logger.warning("the mailbox is not looked into: %s", trouble)
            return []

    def _at_hand(self, store: str) -> list[_Found]:
        """The newest comes first."""
        folder, own = self.backups.folder.nearest_with(store), self.backups.services.store
        local = [_Found(name, folder.file(name)) for name in folder.of(store)]
        remote = [_Found(e.name, e) for e in self._in_mailbox() if e.name.store == store]
        known = own.meta.value(TAKING_OVER)
        if remote and (
            own.retirement.reason() == "superseded"
            or (known is not None and remote[0].name.serial > int(known))
        ):  # the games went on elsewhere, whatever this machine has done since
            return remote + local
        return sorted(local + remote, key=lambda each: each.name.serial, reverse=True)

    def _fetched(self, found: _Found, scratch: Path, may_ask: bool) -> Path:
        file = scratch / f"{'local' if isinstance(found.source, Path) else 'remote'}-{found.name}"
        if file.exists():
            return file
        if isinstance(found.source, Path):
            return copyfile(found.source, file)
        assert self.backups.account
        for phrase in self._known_phrases(found.name.store):
            with suppress(WrongPhrase):
                download(self.backups.account, found.source, phrase, file)
                return file
        if not may_ask:
            raise BadBackup("the phrase of the backup in the mailbox is not known")
        download(self.backups.account, found.source, self.ask_phrase(), file)
        return file

    def _known_phrases(self, store: str) -> Iterator[str]:
        yield from self._phrases
        own, folder = self.backups.services.store, self.backups.folder.nearest_with(store)
        if store_id(own.meta) == store:
            yield own.meta.value(PHRASE) or ""
        for name in folder.of(store)[:1]:
            with suppress(BadBackup, NewerStore), opened_archive(folder.file(name)) as archive:
                self._phrases.append(archive.meta.value(PHRASE) or "")
            yield from self._phrases[-1:]

    def _newest_sound(self, store: str, scratch: Path) -> tuple[BackupName, Path]:
        """One in which a running game is damaged will do only if there is no other."""
        readable = []
        for found in self._at_hand(store):
            try:
                file = self._fetched(found, scratch, may_ask=True)
                with opened_archive(file) as archive:
                    if damaged_games(archive).isdisjoint(archive.games.running()):
                        return found.name, file
                readable.append((found.name, file))
            except (BadBackup, OSError, MailboxTrouble) as error:
                logger.warning("the backup %s is passed over: %s", found.name, error)
        if not readable:
            raise BadBackup(
                f"there is no sound backup in {self.backups.folder.path}. Name a file, or run "
                "`pbem setup` to look in a mailbox"
            )
        return readable[0]

    def _newest_readable(self, store: str, scratch: Path) -> Newest | None:
        at_hand = self._at_hand(store)
        for found in at_hand:
            with suppress(BadBackup, NewerStore, OSError, MailboxTrouble):
                file = self._fetched(found, scratch, may_ask=False)
                is_outdated = (
                    isinstance(found.source, MailboxCopy) and found.source.lacks_protections
                )
                knows_as_much = found.name.protections == at_hand[0].name.protections
                with opened_archive(file):
                    is_behind = is_outdated or self.has_lost_protections
                    return Newest(file, knows_as_much and not is_behind)
        return None

    def _restore(self, file: Path, store: str, scratch: Path) -> Restored:
        backups, own = self.backups, self.backups.services.store
        if not is_empty(own) and not own.retirement.reason():
            backups.take()  # what is replaced can be had back, and its protections count
        newest = self._newest_readable(store, scratch)
        return restore(backups.services, file, newest, self.overwrite, self.as_trial)


@contextmanager
def _scratch() -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        yield Path(folder)
