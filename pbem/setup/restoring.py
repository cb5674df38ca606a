"""What the commands and the host's page share when they refill the store."""

from contextlib import closing, suppress
from pathlib import Path

from pbem.backups.restoring import Restored, require_replaceable
from pbem.bootstrap import assemble, sqlite_file, wall_clock
from pbem.settings import Settings
from pbem.store.archive import has_unreadable_rows, is_corrupt
from pbem.store.database import StoreUnavailable
from pbem.translator import Translator


def put_aside_if_damaged(settings: Settings) -> Path | None:
    """A damaged SQLite file cannot be backed up or written over. This returns its new name."""
    file = sqlite_file(settings)
    if not (file and file.exists()):
        return None
    is_damaged = is_corrupt(file)
    with suppress(StoreUnavailable), closing(assemble(settings)) as parts:
        if is_damaged := is_damaged or has_unreadable_rows(parts.services.store):
            require_replaceable(parts.services, overwrite=True)
    if not is_damaged:
        return None
    aside = f"damaged-{wall_clock()}-"
    for each in list(file.parent.glob(f"{file.name}*")):  # its journal goes with it
        each.rename(each.with_name(aside + each.name))
    return file.with_name(aside + file.name)


def put_back(aside: Path, file: Path) -> None:
    """This undoes `put_aside_if_damaged`, and deletes the empty store that was begun instead."""
    for each in list(file.parent.glob(f"{file.name}*")):
        each.unlink()
    for each in list(file.parent.glob(f"{aside.name}*")):
        each.rename(file.with_name(file.name + each.name.removeprefix(aside.name)))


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
