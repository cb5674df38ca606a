"""Send what is in the outbox. It runs off the request path, in any number of processes."""

import logging
import time
from collections.abc import Callable, Iterator

from pbem.mail.sending.transport import Deferred, Deliver, Rejected, ServerTrouble, Transport
from pbem.mail.writing.composer import Composer
from pbem.service.notifications import outbox
from pbem.service.notifications.kind import Dispatch
from pbem.service.services import Services
from pbem.store.database import StoreUnavailable

logger = logging.getLogger(__name__)


class Postman:
    def __init__(self, services: Services, composer: Composer, transport: Transport) -> None:
        self._services = services
        self._composer = composer
        self.transport = transport

    def send_due(self, stopping: Callable[[], bool] = lambda: False) -> Iterator[str]:
        """Yields a line for each mail sent. Raises `ServerTrouble` if none can go now."""
        try:
            while not stopping() and (due := outbox.due_mail(self._services)):
                # Connect first, so that nothing is rendered while the server is down.
                with self.transport.session() as deliver:
                    yield from self._send_each(due, deliver, stopping)
                self._note_trouble("")
        except ServerTrouble as trouble:
            self._note_trouble(str(trouble))
            raise

    def _note_trouble(self, text: str) -> None:
        if (self._services.store.meta.value(outbox.SENDING_TROUBLE) or "") != text:
            self._services.store.meta.put(outbox.SENDING_TROUBLE, text)

    def _send_each(
        self, due: list[str], deliver: Deliver, stopping: Callable[[], bool]
    ) -> Iterator[str]:
        for mail_id in due:
            if stopping() or (dispatch := outbox.lease(self._services, mail_id)) is None:
                continue
            try:
                self._send(dispatch, deliver)
            except Deferred as deferral:
                logger.warning("%s is put off", dispatch)
                outbox.record_deferral(self._services, dispatch, str(deferral))
                if deferral.connection_lost:
                    return
            except Rejected as rejection:
                logger.warning("%s has failed", dispatch)
                outbox.record_failure(
                    self._services, dispatch, str(rejection), rejection.address_is_bad
                )
            else:
                self._record_sent(dispatch, stopping)
                yield f"{dispatch} is sent"

    def _send(self, dispatch: Dispatch, deliver: Deliver) -> None:
        try:
            envelope = self._composer.compose(dispatch)
        except StoreUnavailable:
            raise
        except Exception as error:
            logger.exception("%s could not be written", dispatch)
            raise Rejected(f"could not be written: {error!r}", address_is_bad=False) from error
        try:
            deliver(envelope)
        except ServerTrouble:
            outbox.put_back(self._services, dispatch)
            raise

    def _record_sent(self, dispatch: Dispatch, stopping: Callable[[], bool]) -> None:
        """The mail has left, so outwait a short outage of the store rather than send it twice."""
        give_up = time.monotonic() + outbox.LEASE_SECONDS
        while True:
            try:
                return outbox.record_sent(self._services, dispatch)
            except StoreUnavailable:
                if stopping() or time.monotonic() > give_up:
                    raise
                time.sleep(0.5)
