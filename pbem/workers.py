"""Further serving processes, for `pbem serve --workers`."""

import logging
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

_LOOK_SECONDS = 1

logger = logging.getLogger(__name__)


@contextmanager
def workers(count: int, work: Callable[[], None]) -> Iterator[None]:
    """`work` must be picklable, and end at SIGTERM. A worker that dies is replaced."""
    context = multiprocessing.get_context("spawn")  # a fork would share database connections
    stopping = Event()

    def start() -> multiprocessing.process.BaseProcess:
        process = context.Process(target=_work_while_parent_lives, args=[work])
        process.start()
        return process

    def watch() -> None:
        while processes and not stopping.wait(_LOOK_SECONDS):
            for number, process in enumerate(processes):
                if not process.is_alive():
                    logger.warning("a worker ended with %s, and is replaced", process.exitcode)
                    processes[number] = start()

    processes = [start() for _ in range(count)]
    watcher = Thread(target=watch, name="watch_workers")
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for process in processes:
            process.terminate()
        for process in processes:
            process.join()


def _work_while_parent_lives(work: Callable[[], None]) -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then stops us
    Thread(target=follow_parent, daemon=True).start()
    work()
