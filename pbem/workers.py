"""Further serving processes, for `pbem serve --workers`."""

import logging
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_bool
from threading import Event, Thread

_LOOK_SECONDS = 1
_SILENT_LOOKS = 20  # after so many looks with no sign of life, a worker counts as hung

logger = logging.getLogger(__name__)


class _Worker:
    """A process that keeps raising a flag, which shows that it is not stopped or frozen."""

    def __init__(self, work: Callable[[], None]) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would share database connections
        self._is_awake = context.RawValue(c_bool)
        self._silent_looks = 0
        self.process = context.Process(target=_work_while_parent_lives, args=[work, self._is_awake])
        self.process.start()

    def kill_if_hung(self) -> None:
        self._silent_looks = 0 if self._is_awake.value else self._silent_looks + 1
        self._is_awake.value = False
        if self._silent_looks >= _SILENT_LOOKS:
            self.process.kill()


@contextmanager
def workers(count: int, work: Callable[[], None]) -> Iterator[None]:
    """`work` must be picklable, and end at SIGTERM. A worker that dies or hangs is replaced."""
    stopping = Event()

    def watch() -> None:
        while running and not stopping.wait(_LOOK_SECONDS):
            for number, worker in enumerate(running):
                worker.kill_if_hung()
                if (code := worker.process.exitcode) is not None:
                    logger.warning("a worker ended with %s, and is replaced", code)
                    running[number] = _Worker(work)

    running = [_Worker(work) for _ in range(count)]
    watcher = Thread(target=watch, name="watch_workers")
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for worker in running:
            worker.process.terminate()
        for worker in running:
            while worker.process.is_alive():
                worker.kill_if_hung()
                worker.process.join(_LOOK_SECONDS / 4)


def _work_while_parent_lives(work: Callable[[], None], is_awake: c_bool) -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            while parent.is_alive():
                is_awake.value = True
                parent.join(_LOOK_SECONDS / 2)
            os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then stops us
    Thread(target=follow_parent, daemon=True).start()
    work()
