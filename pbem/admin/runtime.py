"""All that a server makes from its settings. It is made anew, in place, when they change."""

import signal
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from threading import Condition, Lock, Timer
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from pbem.bootstrap import Parts, assemble
from pbem.mail.receiving.inbound import inbound
from pbem.scheduler.running import background_work
from pbem.service.copies import require_active
from pbem.service.games.outages import record_heartbeat
from pbem.settings import Settings, find_settings
from pbem.setup.presence import ServiceMark, note_address
from pbem.store.database import StoreUnavailable
from pbem.store.retirement import Retired

_DRAIN_SECONDS = 30
_FAREWELL_SECONDS = 1  # for the last page to arrive


class Runtime:
    """This is the WSGI application. Requests wait while it is paused, so none is lost."""

    parts: Parts
    _app: WSGIApplication

    def __init__(
        self,
        environment: Mapping[str, str],
        address: str,
        make_app: Callable[["Runtime"], WSGIApplication],
    ) -> None:
        self.environment, self.address, self._make_app = environment, address, make_app
        self._running = ExitStack()
        self._changing, self._is_closed = Lock(), False
        self._gate, self._is_paused, self._requests = Condition(), False, 0

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with self._gate:
            self._gate.wait_for(lambda: not self._is_paused)
            self._requests += 1
        try:
            return self._app(environ, start_response)
        finally:
            with self._gate:
                self._requests -= 1
                self._gate.notify_all()

    def open(self, settings: Settings, even_if_retired: bool) -> None:
        """A store that is retired, or has vanished, gets only the pages that can restore it."""
        with ExitStack() as stack:
            parts = assemble(settings, serving_at=self.address, may_have_vanished=even_if_retired)
            self.parts = stack.enter_context(closing(parts))
            try:
                self._set_to_work(stack, parts)
            except Retired:
                if not even_if_retired:
                    raise
            note_address(parts, self.address)
            self._app = self._make_app(self)
            self._running = stack.pop_all()

    def _set_to_work(self, stack: ExitStack, parts: Parts) -> None:
        require_active(parts.services)
        with suppress(StoreUnavailable):  # the server starts all the same, and says what is wrong
            record_heartbeat(parts.services)  # lost time is made up before anybody is answered
        stack.enter_context(inbound(parts.settings.inbound_url, parts.receiver))
        parts.note_as_serving()  # only now, when nothing can stop the start
        stack.enter_context(
            background_work(parts.services, parts.postman, parts.back_up_if_due, mails_host=True)
        )
        stack.callback(parts.backups.stop)  # this runs first, as closing waits for the jobs

    def close(self) -> None:
        with self._changing:  # a restore that is under way ends first
            self._is_closed = True
            self._running.close()

    @contextmanager
    def paused(self) -> Iterator[Settings]:
        """Inside, nothing uses the store. Afterwards the settings are read anew.

        Do not call it from a request, as it waits for those.
        """
        with self._changing:
            if self._is_closed:
                raise StoreUnavailable("the server is stopping")
            before = self.parts.settings
            with self._gate:
                self._is_paused = True
                self._gate.wait_for(lambda: not self._requests, _DRAIN_SECONDS)
            try:
                self._running.close()
                yield before
            finally:
                try:
                    self._reopen(before)
                finally:
                    with self._gate:
                        self._is_paused = False
                        self._gate.notify_all()

    def _reopen(self, before: Settings) -> None:
        try:
            self.open(find_settings(self.environment), even_if_retired=True)
        except Exception:
            try:  # a slip in the settings file must not stop the games
                self.open(before, even_if_retired=True)
            except Exception:
                self.stop()  # no game would go on behind the pages, and the next start says why
            raise

    def stop(self) -> None:
        ServiceMark(self.parts.settings.data_dir).remove()  # or one that stands by would take over
        Timer(_FAREWELL_SECONDS, signal.raise_signal, [signal.SIGTERM]).start()
