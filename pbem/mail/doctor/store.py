"""Whether the store takes a write."""

from pbem.mail.doctor.findings import Finding
from pbem.service.services import Services


def check_store(services: Services) -> Finding:
    """Raises `StoreUnavailable`."""
    services.store.meta.put("last-doctor", str(services.now()))
    games = services.store.games.count()
    return Finding("ok", "Store", f"it can be read and written. Games in it: {games}.")
