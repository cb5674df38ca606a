"""What the commands and the host's page share when they refill the store."""

from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from pbem.backups.restoring import Restored, require_replaceable
from pbem.bootstrap import assemble, sqlite_file, wall_clock
from pbem.settings import Settings
from pbem.store.archive import has_unreadable_rows, is_corrupt
from pbem.store.database import StoreUnavailable
from pbem.translator import Translator


@dataclass(frozen=True)
class DamagedStore:
    file: Path
    aside: Path  # its new name
    has_unsaved_protections: bool  # no backup can be made of a damaged store

    def put_back(self) -> None:
        """The empty store that was begun in its place is deleted."""
        for each in _with_journal(self.file):
            each.unlink()
        _rename(self.aside, self.file)


def put_aside_if_damaged(settings: Settings) -> DamagedStore | None:
    """A damaged SQLite file cannot be backed up or written over."""
    file = sqlite_file(settings)
    if not (file and file.exists()):
        return None
    is_damaged, unsaved = is_corrupt(file), False
    with suppress(StoreUnavailable), closing(assemble(settings)) as parts:
        if is_damaged := is_damaged or has_unreadable_rows(parts.services.store):
            unsaved = parts.backups.may_lack_protections()
            require_replaceable(parts.services, overwrite=True)
    if not is_damaged:
        return None
    aside = file.with_name(f"damaged-{wall_clock()}-{file.name}")
    _rename(file, aside)
    return DamagedStore(file, aside, unsaved)


def _with_journal(file: Path) -> list[Path]:
    return list(file.parent.glob(f"{file.name}*"))


def _rename(old: Path, new: Path) -> None:
    for each in _with_journal(old):
        each.rename(new.with_name(new.name + each.name.removeprefix(old.name)))


def wrong_phrase(words: Translator) -> str:
    return words._("That recovery phrase does not open the backup. Check it, and try again.")


def restore_in_words(words: Translator, restored: Restored) -> list[str]:
    if restored.is_seamless:
        return [words._("Games moved in: {n}. They go on where they stopped.", n=restored.games)]
    told = words._("Games restored: {n}. The server tells the players.", n=restored.games)
    if not restored.links_ended:
        return [told]
    return [
        told,
        words._(
            "No later backup is at hand to say who has revoked or signed out since. So all older "
            "links, reply addresses and sign-ins have ended; the players get new ones by mail."
        ),
        words._(
            "Erase again anybody who was erased since, and correct any address that has changed. "
            "Tell anybody who has unsubscribed since that they must do it again. "
            "Post the club's new join link, if it has one."
        ),
    ]
