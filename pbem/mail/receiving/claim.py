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
from pbem.service import copies
from pbem.service.services import Services
from pbem.store.store import new_id

_HEADER = "X-PBEM-Claim"
_RETRY_SECONDS = 600

logger = logging.getLogger(__name__)


class Claim:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._has_claimed = False
        self._next_try = time.monotonic()

    def check(self, client: IMAPClient) -> None:
        """This raises `Retired` unless this copy may act."""
        services = self._services
        copies.require_active(services)
        if not copies.has_content(services):
            return
        folder = OwnFolder(client)
        claims = require_latest_claim(services, folder)
        is_settled = claims and self._has_claimed and not copies.is_taking_over(services)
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
        name = copies.claim_prefix(self._services) + new_id()
        # It is noted first, so that no server of this store finds it strange.
        copies.note_claims(self._services, [*(each.value for each in claims[-1:]), name])
        folder.add(_HEADER, name, "Which copy of the games is in use")
        self._has_claimed = True
        copies.end_taking_over(self._services)
        folder.delete(claims[:-1])  # one stays, for a server that is listing them just now


def require_latest_claim(services: Services, folder: OwnFolder) -> list[Item]:
    """This returns the claims of all copies, or retires the store if another's is the latest."""
    prefix = copies.claim_prefix(services)
    claims = [each for each in folder.items(_HEADER) if each.value.startswith(prefix)]
    if claims:
        copies.require_own_claim(services, claims[-1].value)
    return claims
