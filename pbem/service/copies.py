"""These values in `meta` tell the copies of one store, and its backups, from each other."""

from hashlib import sha256

from pbem.service.keys import SECRET_KEY
from pbem.service.services import Services
from pbem.store.meta import NamedValues
from pbem.store.retirement import Reason
from pbem.store.store import ID_LENGTH, Store

STORE_ID = "store-id"  # all copies and backups of a store have the same
SERIAL = "backup-serial"  # the number of the latest automatic backup

# A backup has these, and the store that it was taken from does not.
MOVING = "backup-moving"  # nothing happened after this backup, as its store was retired
SETTINGS = "backup-settings"  # what `pbem setup` takes over on a new machine
REAL_MAIL = "real-mail"  # the players are real, so their mail must not go to the trial mailbox

JUST_RESTORED = "backup-due"  # a restore sets it, and the next automatic backup clears it

# A restore leaves these for the first look into the mailbox.
TAKING_OVER = "taking-over"  # it holds the serial of the newest backup that the restore knew
SKIP_READ_MAIL = "skip-read-mail"


def store_id(meta: NamedValues) -> str:
    """A store from before there were ids is known by its key, and so are its backups."""
    key = meta.value(SECRET_KEY) or ""
    return meta.value(STORE_ID) or sha256(f"store {key}".encode()).hexdigest()[:ID_LENGTH]


def serial_of(meta: NamedValues) -> int:
    return int(meta.value(SERIAL) or 0)


def is_empty(store: Store) -> bool:
    return not (store.games.count() or store.people.count())


def has_content(services: Services) -> bool:
    return not is_empty(services.store)


def count_games(services: Services) -> int:
    return services.store.games.count()


def retirement_reason(services: Services) -> Reason | None:
    return services.store.retirement.reason()


def require_active(services: Services) -> None:
    """This raises `Retired` if the games have gone on elsewhere."""
    services.store.retirement.require_active()
