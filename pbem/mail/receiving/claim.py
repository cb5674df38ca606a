"""Of two copies of a store that read one mailbox, only the one with the latest claim acts.

Each start leaves a claim with a new random name in the mailbox, and notes the name in its store.
Servers that share a store therefore know each other's claims. A copy, however it was made, does
not know those that came after it, and retires when it sees one. Only a restore may take over.
"""

import logging
import time

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from pbem.mail.own_folder import Item, OwnFolder
from pbem.service.copies import TAKING_OVER, is_empty, store_id
from pbem.service.services import Services
from pbem.store.store import Store, new_id

CLAIMS = "mailbox-claims"
_HEADER = "X-PBEM-Claim"
_REMEMBERED = 100
_RETRY_SECONDS = 600

logger = logging.getLogger(__name__)


class Claim:
    def __init__(self, services: Services) -> None:
        self._store = services.store
        self._has_claimed = False
        self._next_try = time.monotonic()

    def check(self, client: IMAPClient) -> None:
        """This raises `Retired` unless this copy may act."""
        store = self._store
        store.retirement.require_active()
        if is_empty(store):
            return
        folder = OwnFolder(client)
        claims = require_latest_claim(store, folder)
        is_settled = claims and self._has_claimed and store.meta.value(TAKING_OVER) is None
        if is_settled or time.monotonic() < self._next_try:
            return
        try:
            self._renew(folder, claims)
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:  # a full mailbox must not stop the games
            logger.warning("the mailbox takes no claim, so a second copy would not stop: %s", error)
            self._next_try = time.monotonic() + _RETRY_SECONDS

    def _renew(self, folder: OwnFolder, claims: list[Item]) -> None:
        meta = self._store.meta
        name = f"{store_id(meta)}-{new_id()}"
        with self._store.transaction():  # first, so that no server of this store finds it strange
            meta.generated_once(CLAIMS, str)
            known = (meta.value(CLAIMS, lock=True) or "").split()
            latest = [each.value for each in claims[-1:]]
            meta.put(CLAIMS, " ".join([*known, *latest, name][-_REMEMBERED:]))
        folder.add(_HEADER, name, "Which copy of the games is in use")
        self._has_claimed = True
        with self._store.transaction():
            meta.remove(TAKING_OVER)
        folder.delete(claims[:-1])  # one stays, for a server that is listing them just now


def require_latest_claim(store: Store, folder: OwnFolder) -> list[Item]:
    """This returns the claims of all copies, or retires the store if another's is the latest."""
    prefix = f"{store_id(store.meta)}-"
    claims = [each for each in folder.items(_HEADER) if each.value.startswith(prefix)]
    is_ours = not claims or store.meta.value(TAKING_OVER) is not None
    if not (is_ours or claims[-1].value in (store.meta.value(CLAIMS) or "").split()):
        store.retirement.retire("superseded")
        store.retirement.require_active()
    return claims
