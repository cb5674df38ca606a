"""Finds out whether the store and the scheduler are well."""

from pbem.service.pulse import Trouble
from pbem.service.services import Services
from pbem.store.database import StoreUnavailable

_TRIAL_KEY = "trial-write"
_TRIAL_BYTES = 200_000  # more than a move writes, so that a disk with a little room is still full


def current_trouble(services: Services) -> Trouble | None:
    """Return what is known to be wrong. This costs one small read."""
    try:
        if services.store.retirement.reason():  # its work has stopped on purpose
            return None
    except StoreUnavailable as error:
        return error.trouble
    stalled: Trouble | None = "stalled" if services.pulse.is_stalled() else None
    return services.store.database.lasting_trouble or stalled


def examine_store(services: Services) -> None:
    """Read the whole store, remember its state, and raise `StoreUnavailable` if it is unwell."""
    store = services.store
    try:
        store.database.check_files()
        for table in store.tables:
            table.count()
        if store.database.lasting_trouble == "full":
            try_writing(services)
    except StoreUnavailable as error:
        if error.trouble != "unreachable":
            store.database.lasting_trouble = error.trouble
        raise
    store.database.lasting_trouble = None


def try_writing(services: Services) -> None:
    meta = services.store.meta
    meta.put(_TRIAL_KEY, "." * _TRIAL_BYTES)
    with services.store.transaction():
        meta.remove(_TRIAL_KEY)
