"""Whether the store takes a write."""

from pbem.mail.doctor.findings import Finding
from pbem.service.services import Club


def check_store(club: Club) -> Finding:
    """Raises `StoreUnavailable`."""
    club.store.note("last-doctor", str(club.now()))
    games = club.store.games.count("TRUE")
    return Finding("ok", "Store", f"it can be read and written. Games in it: {games}.")
