"""The IMAP mailbox keeps the latest backup, encrypted, so that it outlives the machine."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from pbem.backups.folder import BackupName
from pbem.backups.phrase import decrypt, encrypt, recovery_phrase
from pbem.mail.endpoint import Endpoint
from pbem.mail.own_folder import Item, OwnFolder
from pbem.mail.receiving.claim import require_latest_claim
from pbem.mail.receiving.imap import connected
from pbem.service.services import Services
from pbem.store.archive import BadBackup, opened_archive, save_archive

SIGN_IN_TOKENS = "oauth:"  # the values in `meta` that begin so stand for the mail password
_HEADER = "X-PBEM-Backup"


class NotTaken(Exception):
    """The mailbox can be reached, but refuses the backup. The message is its answer."""


@dataclass(frozen=True)
class MailboxCopy:
    name: BackupName
    item: Item

    @property
    def lacks_protections(self) -> bool:
        """It is flagged once there is a protection that the mailbox has not taken."""
        return self.item.is_flagged


def _copies(folder: OwnFolder) -> list[MailboxCopy]:
    named = ((BackupName.parse(item.value), item) for item in folder.items(_HEADER))
    return [MailboxCopy(name, item) for name, item in named if name]


def latest_copies(account: Endpoint) -> list[MailboxCopy]:
    """The result has one copy of each store that uses the mailbox, the latest first."""
    with connected(account) as client:
        latest = {each.name.store: each for each in _copies(OwnFolder(client))}
    return sorted(latest.values(), key=lambda each: each.item.uid, reverse=True)


def download(account: Endpoint, copy: MailboxCopy, phrase: str, path: Path) -> None:
    with connected(account) as client:
        folder = OwnFolder(client)
        if copy.name not in (each.name for each in _copies(folder)):
            raise BadBackup("the backup in the mailbox has just been replaced; try again")
        locked = folder.attachment(copy.item)
    path.write_bytes(decrypt(locked, phrase))


def upload(services: Services, account: Endpoint, name: BackupName, file: Path) -> None:
    """This does nothing if the backup is there. Older ones go once it has been read back."""
    with connected(account) as client:
        folder = OwnFolder(client)
        require_latest_claim(services, folder)
        earlier = [each for each in _copies(folder) if each.name.store == name.store]
        if earlier and earlier[-1].name == name and not earlier[-1].lacks_protections:
            return
        # A higher serial comes from a copy that went further. It stays until we have caught up.
        older = [each for each in earlier if each.name.serial <= name.serial]
        folder.flag([each.item for each in older if each.name.protections != name.protections])
        try:
            phrase = recovery_phrase(services.store.meta)
            _add(folder, name, encrypt(_without_sign_in(file), phrase))
            folder.delete([each.item for each in older])
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            raise NotTaken(str(error)) from error
        finally:
            folder.delete([each.item for each in earlier if each.name.erasures < name.erasures])


def _add(folder: OwnFolder, name: BackupName, locked: bytes) -> None:
    if (limit := folder.largest_mail()) and len(locked) * 4 / 3 > limit:  # base64 adds a third
        raise NotTaken(f"it takes mails of up to {limit} bytes")
    folder.add(_HEADER, str(name), f"Backup of the games, {name.time:%Y-%m-%d}", locked)
    added = [each.item for each in _copies(folder) if each.name == name][-1:]
    if [folder.attachment(each) for each in added] != [locked]:
        folder.delete(added)
        raise NotTaken("what it gave back was not the backup")


def _without_sign_in(file: Path) -> bytes:
    with opened_archive(file) as archive, TemporaryDirectory() as scratch:
        for key in archive.meta.ids("TRUE"):
            if key.startswith(SIGN_IN_TOKENS):
                archive.meta.remove(key)
        save_archive(archive, Path(scratch, "backup"))
        return Path(scratch, "backup").read_bytes()
