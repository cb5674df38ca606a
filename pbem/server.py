"""`pbem serve`: pages, API, background work and incoming mail."""

import ctypes
import logging
import signal
import socket
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from wsgiref.types import WSGIApplication

import waitress
from flask import Flask

from pbem.admin import desk, server_pages, setup_pages
from pbem.admin.runtime import Runtime
from pbem.admin.tasks import Tasks
from pbem.bootstrap import Parts, assemble
from pbem.scheduler.running import background_work
from pbem.settings import Settings, find_settings
from pbem.setup.presence import LocalServer, ServiceMark
from pbem.setup.restoring import put_aside_if_damaged
from pbem.store.database import StoreUnavailable
from pbem.web.app import create_app
from pbem.workers import workers

_THREADS = 32  # a request that waits to write keeps its thread, and pages need one too
_STAND_BY_SECONDS = 2
# A move lets go of the interpreter at each statement, and then waits this long for a busy thread
# to give it back. Python's own 5 ms add up to a long wait. Windows cannot wait less than 1 ms.
_SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0001
_M_ARENA_MAX = -8  # from glibc's malloc.h

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Serving:
    host: str
    port: int
    processes: int
    is_attended: bool  # the host is waiting for their page
    is_service: bool


def serve(
    environment: Mapping[str, str],
    how: Serving,
    start_logging: Callable[[], None],
    announce: Callable[[str], None],
) -> None:
    """Runs until SIGTERM or Ctrl-C, then finishes what it has begun.

    `announce` gets the link to the host's page.
    """
    _prepare_process(start_logging)
    settings = find_settings(environment)
    mark = ServiceMark(settings.data_dir)
    running = _running_server(settings, how) if how.is_attended or how.is_service else None
    if running and how.is_attended:
        logger.info("the server is running already")
        announce(running.host_page)
        return
    listener = _stand_by(running, how, mark) if running else _listen(how.host, how.port)
    if listener is None:
        return
    with listener, ExitStack() as stack:
        address = _address_of(listener, how.host)
        runtime = Runtime(environment, address, partial(_first_app, how, Tasks()))
        _open(runtime, find_settings(environment), how)  # they may change while we stand by
        stack.callback(runtime.close)
        work = partial(_work, settings, listener, address, start_logging)
        stack.enter_context(workers(how.processes - 1, work))
        if how.is_service:
            mark.leave()
        logger.info("serving on %s", address)
        here = LocalServer(address, runtime.parts.services.keys)
        announce(here.host_page if how.is_attended else runtime.parts.links.host())
        _answer_requests(runtime, listener)
    logger.info("stopped")


def _running_server(settings: Settings, how: Serving) -> LocalServer | None:
    with (
        suppress(StoreUnavailable),  # the start reports it
        closing(assemble(settings, may_have_vanished=how.is_attended)) as parts,
    ):
        if (last := LocalServer.last_of(parts)) and last.is_running():
            return last
    return None


def _stand_by(running: LocalServer, how: Serving, mark: ServiceMark) -> socket.socket | None:
    """The service takes over when the server that the host has started by hand ends."""
    mark.leave()
    logger.info("standing by, as a server is running already")
    while mark.is_ours():
        if not running.is_running() and mark.is_ours():  # asking may have lasted until it stopped
            with suppress(OSError):  # it keeps the port until it has finished
                return _listen(how.host, how.port)
        time.sleep(_STAND_BY_SECONDS)
    return None


def _open(runtime: Runtime, settings: Settings, how: Serving) -> None:
    """A host who is waiting gets their page even with no store, and can restore one there."""
    try:
        runtime.open(settings, even_if_retired=how.is_attended)
    except StoreUnavailable:
        if not (how.is_attended and (damaged := put_aside_if_damaged(settings))):
            raise
        logger.warning("the damaged store is put aside as %s", damaged.aside)
        runtime.open(settings, even_if_retired=True)


def _app(parts: Parts) -> Flask:
    app = create_app(parts.web)
    app.register_blueprint(desk.presence)
    return app


def _first_app(how: Serving, tasks: Tasks, runtime: Runtime) -> Flask:
    app = _app(runtime.parts)
    if how.processes == 1:  # these pages could not pause the other processes
        options = ["--host", how.host, "--port", runtime.address.rpartition(":")[2]]
        app.extensions["pbem-admin"] = desk.Desk(runtime, options, how.is_service, tasks)
        for module in (desk, setup_pages, server_pages):
            app.register_blueprint(module.blueprint)
    return app


def _work(
    settings: Settings, listener: socket.socket, address: str, start_logging: Callable[[], None]
) -> None:
    """A further process does all that the first does, except for backups and incoming mail."""
    _prepare_process(start_logging)
    with (
        closing(assemble(settings, serving_at=address)) as parts,
        background_work(parts.services, parts.postman, lambda: None, mails_host=False),
    ):
        _answer_requests(_app(parts), listener)


def _prepare_process(start_logging: Callable[[], None]) -> None:
    start_logging()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    sys.setswitchinterval(_SWITCH_SECONDS)
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(_M_ARENA_MAX, 1)  # or each thread keeps the memory that it has freed


def _answer_requests(app: WSGIApplication, listener: socket.socket) -> None:
    waitress.create_server(
        app,
        sockets=[listener],
        threads=_THREADS,
        max_request_body_size=server_pages.LARGEST_UPLOAD,  # each page has a lower one of its own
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
