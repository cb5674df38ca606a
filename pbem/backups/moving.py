"""Moving house retires the store first and backs it up then, so nothing can happen in between."""

from pathlib import Path
from shutil import copy

from pbem.backups.automatic import Backups
from pbem.backups.mailbox_copy import NotTaken, upload
from pbem.mail.receiving.claim import Claim
from pbem.mail.receiving.imap import MailboxTrouble, connected
from pbem.service.copies import MOVING, is_empty
from pbem.store.archive import BadBackup


def move_out(backups: Backups, file: Path | None) -> None:
    """The last backup goes into the file if one is named, and into the mailbox if there is one."""
    store = backups.services.store
    store.retirement.require_active()
    if is_empty(store):
        raise BadBackup("there are no games here to move")
    if file is None and backups.account is None:
        raise BadBackup("with no IMAP mailbox to carry the games, name a file for them")
    if file and (file.exists() or not file.parent.is_dir()):
        raise BadBackup(f"{file} must be a new file, in a folder that exists")
    try:
        if backups.account:
            with connected(backups.account) as client:
                Claim(backups.services).check(client)
    except MailboxTrouble as trouble:
        if file is None:
            raise BadBackup(f"nothing has moved, as the mailbox is shut: {trouble}") from None
    store.retirement.retire("moved")
    try:
        name = backups.take({MOVING: "yes"})
    except BaseException:
        store.retirement.reinstate()
        raise
    last = backups.folder.file(name)
    try:
        if file:
            copy(last, file)
        if backups.account:
            upload(backups.services, backups.account, name, last)
    except (NotTaken, MailboxTrouble, OSError) as error:
        if isinstance(error, OSError) or file is None:
            raise BadBackup(
                f"the games have stopped here, but have not left: {error}. Take {last} to the "
                "new machine and run `pbem restore` with it, or run `pbem restore` here to stay"
            ) from None
