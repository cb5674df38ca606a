"""Keeps an eye on the server's health, and mails the host when it fails."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from pbem.mail.sending.postman import Postman
from pbem.mail.sending.transport import Refused, ServerTrouble
from pbem.service.health import current_trouble, examine_store
from pbem.service.notifications.host_kinds import HealthMail
from pbem.service.notifications.kind import Dispatch
from pbem.service.pulse import Trouble
from pbem.service.services import DAY, Services
from pbem.store.database import StoreUnavailable
from pbem.store.outbox import Mail
from pbem.store.store import new_id

_EXAMINE_SECONDS = 10
_REST_FACTOR = 1000  # a large store is examined less often, in a thousandth of the time at most
_RETRY_SECONDS = 10 * 60
# These often pass by themselves, as when a database server restarts or a laptop wakes.
_PATIENCE_SECONDS = {"unreachable": 120, "stalled": 120}

logger = logging.getLogger(__name__)


class HealthWatch:
    """All that it remembers is in memory, since the store is what may have failed."""

    def __init__(
        self,
        services: Services,
        postman: Postman,
        mails_host: bool = True,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._services, self._postman, self._clock = services, postman, clock
        self._address = services.host_email if mails_host else None
        self._examine_at = clock()
        self._trouble: Trouble | None = None
        self._trouble_since = clock()
        self._mail_at: dict[Trouble, float] = {}

    def look(self) -> None:
        if self._clock() >= self._examine_at:
            self._examine()
        trouble, now = current_trouble(self._services), self._clock()
        if trouble != self._trouble:
            self._trouble, self._trouble_since = trouble, now
            self._examine_at = min(self._examine_at, now + _EXAMINE_SECONDS)
            logger.warning("the server's health is now: %s", trouble or "ok")
        if not (trouble and self._address):
            return
        has_lasted = now - self._trouble_since >= _PATIENCE_SECONDS.get(trouble, 0)
        if has_lasted and now >= self._mail_at.get(trouble, now):
            self._mail_at[trouble] = now + _RETRY_SECONDS
            try:
                self._mail(HealthMail(trouble), self._address)
            except (ServerTrouble, Refused) as error:
                logger.warning("the host cannot be told: %s", error)
            else:
                self._mail_at[trouble] = now + DAY

    def _examine(self) -> None:
        began, rest = self._clock(), 0.0
        with suppress(StoreUnavailable):  # `current_trouble` reports it
            examine_store(self._services)
            rest = _REST_FACTOR * (self._clock() - began)
        self._examine_at = self._clock() + min(max(_EXAMINE_SECONDS, rest), 3600)

    def _mail(self, kind: HealthMail, address: str) -> None:
        now = self._services.now()
        mail = Mail(new_id(16), due=now, created=now, content=kind.as_json())
        envelope = self._postman.composer.compose(Dispatch(mail, kind, None, None, address))
        with self._postman.transport.session() as deliver:
            deliver(envelope)
