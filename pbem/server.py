"""`pbem serve`: pages, API, background work and incoming mail."""

import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial

import waitress

from pbem.bootstrap import Parts, assemble
from pbem.mail.receiving.inbound import inbound
from pbem.scheduler.running import background_work
from pbem.service.games.outages import record_heartbeat
from pbem.settings import Settings
from pbem.store.database import StoreUnavailable
from pbem.web.app import create_app
from pbem.workers import workers

_THREADS = 32  # a request that waits to write keeps its thread, and pages need one too
_LARGEST_REQUEST = 2_000_000  # the application's own limit is lower, and its answer clearer

logger = logging.getLogger(__name__)


def serve(
    settings: Settings,
    host: str,
    port: int,
    processes: int,
    start_logging: Callable[[], None],
    announce: Callable[[Parts], None],
) -> None:
    """Runs until SIGTERM or Ctrl-C, then finishes what it has begun."""
    _prepare_process(start_logging)
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        address = _address_of(listener, host)
        parts = stack.enter_context(closing(assemble(settings, serving_at=address)))
        with suppress(StoreUnavailable):  # the server starts all the same, and says what is wrong
            record_heartbeat(parts.services)  # lost time is made up before anybody is answered
        stack.enter_context(inbound(parts.settings.inbound_url, parts.receiver))
        parts.note_as_serving()  # only now, when nothing can stop the start
        work = partial(_work, settings, listener, address, start_logging)
        stack.enter_context(workers(processes - 1, work))
        logger.info("serving on %s", address)
        announce(parts)
        _run(parts, listener, is_first=True)
    logger.info("stopped")


def _work(
    settings: Settings, listener: socket.socket, address: str, start_logging: Callable[[], None]
) -> None:
    """A further process does all that the first does, except taking in mail."""
    _prepare_process(start_logging)
    with closing(assemble(settings, serving_at=address)) as parts:
        _run(parts, listener, is_first=False)


def _prepare_process(start_logging: Callable[[], None]) -> None:
    start_logging()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())


def _run(parts: Parts, listener: socket.socket, is_first: bool) -> None:
    with background_work(parts.services, parts.postman, parts.back_up_if_due, mails_host=is_first):
        waitress.create_server(
            create_app(parts.web),
            sockets=[listener],
            threads=_THREADS,
            max_request_body_size=_LARGEST_REQUEST,
            asyncore_use_poll=True,
            ident="pbem",
        ).run()
        signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise OSError(f"cannot listen on {host}:{port}: {cause}; see --host and --port") from None


def _address_of(listener: socket.socket, host: str) -> str:
    reachable = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
    return (
        f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{listener.getsockname()[1]}"
    )
