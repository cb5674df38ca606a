"""An erasure reaches the automatic backups that were taken before it."""

import logging
from dataclasses import replace

from pbem.backups.folder import BackupFolder, BackupName
from pbem.service.copies import store_id
from pbem.service.people.erasure import erase
from pbem.service.protections import erase_all
from pbem.service.services import Services
from pbem.store.application import DamagedGame
from pbem.store.archive import BadBackup, opened_archive, save_archive
from pbem.store.people import Person
from pbem.store.schema import NewerStore

logger = logging.getLogger(__name__)


def erase_from_backups(services: Services, folder: BackupFolder) -> None:
    """This needs the folder's lock. The newest backup is never lost by it."""
    erased = services.store.erasures.ids("TRUE")
    found: list[Person] = []
    for name in folder.of(store_id(services.store.meta))[1:]:
        if name.erasures < len(erased):
            try:
                _rewrite(services, folder, name, erased, found)
            except (BadBackup, DamagedGame, NewerStore) as error:
                logger.warning("a backup is deleted, as nobody can be erased from it: %s", error)
                folder.file(name).unlink()


def _rewrite(
    services: Services,
    folder: BackupFolder,
    name: BackupName,
    erased: list[str],
    found: list[Person],
) -> None:
    """`found` gathers their addresses, which an older backup may mention before they had joined."""
    with folder.draft() as draft:
        with opened_archive(folder.file(name)) as archive:
            inside = replace(services, store=archive)
            pending = [key for key in erased if archive.erasures.get(key) is None]
            for person in found:
                if person.id in pending and archive.people.get(person.id) is None:
                    erase(inside, person)
            found += filter(None, map(archive.people.get, pending))
            erase_all(inside, pending)
            save_archive(archive, draft)
        with opened_archive(draft):  # it is read back, like any other
            draft.replace(folder.file(name))
    folder.file(name).replace(folder.file(replace(name, erasures=len(erased))))
