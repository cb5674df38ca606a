"""Send what is in the outbox. It runs off the request path, in any number of processes."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

from pbem.mail.sending.transport import Deliver, Refused, ServerTrouble, Transport
from pbem.mail.writing.composer import Composer, Envelope
from pbem.present.words import words_in
from pbem.service.notifications import failures, outbox
from pbem.service.notifications.kind import Dispatch
from pbem.service.services import Services
from pbem.store.database import StoreUnavailable

_LOOK_SECONDS = 0.1
_RENEW_SECONDS = outbox.LEASE_SECONDS / 4
_CALM_SECONDS = 60  # no further connection is opened for so long, once the server has objected
_FAREWELL_SECONDS = 25  # how long a stop waits for mail that is on its way
_STRIKES = 3  # refusals in a row that are the host's trouble; then there is a pause

logger = logging.getLogger(__name__)


class Postman:
    def __init__(
        self, services: Services, composer: Composer, transport: Transport, connections: int = 1
    ) -> None:
        self.services, self.composer = services, composer
        self.transport, self.connections = transport, connections
        self.calm_until = 0.0
        self._desk = ThreadPoolExecutor(1, "composer")

    def compose(self, dispatch: Dispatch) -> Envelope:
        """Always on one thread: several would draw no faster, and would crowd out the moves."""
        return self._desk.submit(self.composer.compose, dispatch).result()

    def send_due(self, stopping: Callable[[], bool] = lambda: False) -> Iterator[str]:
        """Yields a line for each mail sent. Raises `ServerTrouble` if none can go now."""
        return _Round(self, stopping).run()


class _Round:
    """Until nothing is due. Each connection has a thread, which takes the most urgent mail."""

    def __init__(self, postman: Postman, stopping: Callable[[], bool]) -> None:
        self._postman, self._services, self._stopping = postman, postman.services, stopping
        self._news: SimpleQueue[str | Exception | None] = SimpleQueue()  # None: a thread has ended
        self._on_their_way: set[str] = set()
        self._open = self._strikes = 0
        self._has_connected = self._is_over = False
        self._failure: Exception | None = None

    def run(self) -> Iterator[str]:
        renewed, give_up = time.monotonic(), float("inf")
        try:
            self._open_connections()
            while self._open and (now := time.monotonic()) < give_up:
                if self._stopping():
                    give_up = min(give_up, now + _FAREWELL_SECONDS)
                yield from self._attend()
                with suppress(StoreUnavailable):  # the threads meet it too, and report it
                    if now - renewed > _RENEW_SECONDS:
                        outbox.renew_leases(self._services, list(self._on_their_way))
                        renewed = now
        finally:
            self._is_over = True
        if self._failure:
            raise self._failure

    def _attend(self) -> Iterator[str]:
        try:
            news = self._news.get(timeout=_LOOK_SECONDS)
        except Empty:
            news = ""
        if news is None:
            self._open -= 1
        elif isinstance(news, Exception):
            self._failure = news
            self._calm_down()
        elif news:
            self._failure = None if isinstance(self._failure, ServerTrouble) else self._failure
            yield news
        try:
            self._open_connections()
        except StoreUnavailable as error:
            self._failure = error

    def _calm_down(self) -> None:
        self._postman.calm_until = time.monotonic() + _CALM_SECONDS

    def _open_connections(self) -> None:
        """One at first, so that a wrong password is tried once; then one for each who waits."""
        is_calm = time.monotonic() < self._postman.calm_until
        if self._stopping() or (self._failure and (is_calm or not self._open)):
            return
        most = self._postman.connections if self._has_connected and not is_calm else 1
        if self._open < most:
            wanted = len(self._on_their_way) + len(outbox.due_readers(self._services))
            while self._open < min(most, wanted):
                self._open += 1
                Thread(target=self._work, args=[self._open > 1], name="smtp", daemon=True).start()

    def _work(self, is_extra: bool) -> None:
        try:
            self._connect_and_send(is_extra)
        except Exception as error:
            self._news.put(error)
        finally:
            self._news.put(None)

    def _connect_and_send(self, is_extra: bool) -> None:
        try:
            # Connect first, so that nothing is rendered while the server is down.
            with self._postman.transport.session() as deliver:
                self._has_connected = True
                outbox.note_trouble(self._services, "")
                while self._send_next(deliver):
                    pass
        except ServerTrouble as trouble:
            if is_extra:
                self._calm_down()
            else:
                words = words_in(self._services.language)
                outbox.note_trouble(self._services, trouble.in_words(words))
                raise

    def _send_next(self, deliver: Deliver) -> bool:
        """Returns whether this connection can go on."""
        if self._is_over or self._stopping() or not (dispatch := outbox.lease_next(self._services)):
            return False
        self._on_their_way.add(dispatch.mail.id)
        try:
            deliver(self._compose(dispatch))
        except ServerTrouble:
            outbox.put_back(self._services, dispatch)
            raise
        except Refused as refusal:
            return self._take_refusal(dispatch, refusal)
        else:
            self._record_sent(dispatch)
            self._strikes = 0
            self._news.put(f"{dispatch} is sent")
            return True
        finally:
            self._on_their_way.discard(dispatch.mail.id)

    def _compose(self, dispatch: Dispatch) -> Envelope:
        try:
            return self._postman.compose(dispatch)
        except StoreUnavailable:
            raise
        except Exception as error:
            logger.exception("%s could not be written", dispatch)
            raise Refused(f"could not be written: {error!r}", fault="unwritten") from error

    def _take_refusal(self, dispatch: Dispatch, refusal: Refused) -> bool:
        if refusal.fault == "crowded" and self._open > 1:
            self._calm_down()
            outbox.put_back(self._services, dispatch)
            return False
        logger.warning("%s is not taken (%s)", dispatch, refusal.fault)
        answer, fault = str(refusal), refusal.fault
        if failures.record_refusal(self._services, dispatch, answer, fault, refusal.permanent):
            self._strikes += 1
            if self._strikes >= _STRIKES:
                self._news.put(ServerTrouble(answer))
                return False
        return not refusal.connection_lost

    def _record_sent(self, dispatch: Dispatch) -> None:
        """The mail has left, so outwait a short outage of the store rather than send it twice."""
        give_up = time.monotonic() + outbox.LEASE_SECONDS
        while True:
            try:
                return outbox.record_sent(self._services, dispatch)
            except StoreUnavailable:
                if self._stopping() or time.monotonic() > give_up:
                    raise
                time.sleep(0.5)
