"""This module decides when the mailbox gets a backup, and tells the host if it takes none."""

import logging
from contextlib import suppress

import msgspec
from msgspec import Struct

from pbem.backups.folder import BackupFolder, BackupName
from pbem.backups.mailbox_copy import NotTaken, upload
from pbem.backups.phrase import PHRASE_STATE
from pbem.mail.endpoint import Endpoint
from pbem.mail.receiving.imap import MailboxTrouble
from pbem.service.copies import TAKING_OVER, store_id
from pbem.service.notifications.backup_kinds import BackupMail
from pbem.service.notifications.mailbox import replies_may_wait
from pbem.service.services import DAY, Services
from pbem.store.archive import BadBackup
from pbem.store.meta import NamedValues
from pbem.store.retirement import Retired

UPLOAD_STATE = "backup-upload"
_RETRY_SECONDS = 5 * 60
_FAILURES_FOR_A_REFUSAL = 3  # a provider may also refuse a large mail by hanging up

logger = logging.getLogger(__name__)


class UploadState(Struct):
    """This is what came of the last try."""

    serial: int = 0
    tried: int = 0
    failures: int = 0  # in a row
    refusal: str = ""
    taken: int | None = None  # the time of the latest backup that has arrived


def upload_state(meta: NamedValues) -> UploadState:
    return msgspec.json.decode(meta.value(UPLOAD_STATE) or "{}", type=UploadState)


def upload_if_due(services: Services, folder: BackupFolder, account: Endpoint) -> None:
    """A backup that has arrived is looked for once a day, in case somebody has deleted it."""
    meta = services.store.meta
    if not folder.of(store_id(meta)) or meta.value(TAKING_OVER) is not None:
        return
    with folder.locked(), suppress(Retired):
        name, state = folder.of(store_id(meta))[0], upload_state(meta)
        pause = _RETRY_SECONDS if state.failures and not state.refusal else DAY
        if name.serial > state.serial or abs(services.now() - state.tried) >= pause:
            _try(services, folder, account, name, state)


def _try(
    services: Services,
    folder: BackupFolder,
    account: Endpoint,
    name: BackupName,
    state: UploadState,
) -> None:
    store, was_told = services.store, bool(state.refusal)
    state.serial, state.tried = name.serial, services.now()
    try:
        upload(services, account, name, folder.file(name))
        state.failures, state.refusal, state.taken = 0, "", name.taken
    except (NotTaken, MailboxTrouble, BadBackup) as error:
        logger.warning("the mailbox has not taken the backup: %s", error)
        is_offline = replies_may_wait(services) and not isinstance(error, NotTaken)
        state.failures = 1 if is_offline else state.failures + 1
        if isinstance(error, NotTaken) or state.failures >= _FAILURES_FOR_A_REFUSAL:
            state.refusal = str(error)
    with store.transaction():
        store.meta.put(UPLOAD_STATE, msgspec.json.encode(state).decode())
        if state.refusal and not was_told:
            services.enqueue(BackupMail("not-taken", state.refusal), None)
        if state.taken and not store.meta.value(PHRASE_STATE):  # setup has never shown it
            store.meta.put(PHRASE_STATE, "announced")
            services.enqueue(BackupMail("phrase"), None)
