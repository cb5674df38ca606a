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

CLAIMS = "mailbox-claims"  # the names of the claims on the mailbox that this copy knows
_CLAIMS_REMEMBERED = 100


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


def is_taking_over(services: Services) -> bool:
    return services.store.meta.value(TAKING_OVER) is not None


def end_taking_over(services: Services) -> None:
    with services.store.transaction():
        services.store.meta.remove(TAKING_OVER)


def claim_prefix(services: Services) -> str:
    return f"{store_id(services.store.meta)}-"


def note_claims(services: Services, names: list[str]) -> None:
    meta = services.store.meta
    with services.store.transaction():
        meta.generated_once(CLAIMS, str)
        known = (meta.value(CLAIMS, lock=True) or "").split()
        meta.put(CLAIMS, " ".join([*known, *names][-_CLAIMS_REMEMBERED:]))


def require_own_claim(services: Services, latest: str) -> None:
    """This retires the store, and raises `Retired`, if the latest claim is another copy's."""
    store = services.store
    if not (is_taking_over(services) or latest in (store.meta.value(CLAIMS) or "").split()):
        store.retirement.retire("superseded")
        require_active(services)
