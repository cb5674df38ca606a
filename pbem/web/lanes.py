"""Which thread serves a request, and when. It takes the place of waitress's one queue of tasks."""

import logging
import time
from collections import deque
from threading import Condition, Thread
from typing import Any

_PATIENCE = 0.005  # seconds; about twice what a move takes
_FAREWELL_SECONDS = 5

logger = logging.getLogger(__name__)


class Lanes:
    """Requests that only read have threads of their own, so neither kind waits behind the other."""

    def __init__(self, readers: int, writers: int) -> None:
        self._reading, self._writing = Lane(readers), Lane(writers)

    def add_task(self, channel: Any) -> None:
        method = getattr(channel.requests[0], "command", None)  # a malformed request has none
        (self._reading if method in ("GET", "HEAD") else self._writing).add(channel)

    def shutdown(self) -> None:
        self._writing.close()
        self._reading.close()


class Lane:
    """One request at a time, unless the latest is held up, as by a slow disk or a lock.

    Threads that all have work only fight for the interpreter, and get a third less done.
    """

    def __init__(self, threads: int, patience: float = _PATIENCE) -> None:
        self._patience = patience
        self._changed = Condition()
        self._waiting: deque[Any] = deque()
        self._running, self._last_start = 0, 0.0
        self._is_closed = False
        self._is_watched = False  # one idle thread times the latest request; the others sleep on
        for _ in range(threads):
            Thread(target=self._serve, name="http", daemon=True).start()

    def add(self, channel: Any) -> None:
        with self._changed:
            self._waiting.append(channel)
            if not (self._running and self._is_watched):
                self._changed.notify()

    def close(self) -> None:
        """Requests that have begun may end. The others are dropped with their connections."""
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
            self._changed.wait_for(lambda: not self._running, _FAREWELL_SECONDS)

    def _serve(self) -> None:
        while channel := self._next():
            try:
                channel.service()
            except Exception:
                logger.exception("a request could not be served")
            finally:
                with self._changed:
                    self._running -= 1
                    if self._is_closed:
                        self._changed.notify_all()

    def _next(self) -> Any:
        with self._changed:
            while not self._is_closed:
                pause = self._last_start + self._patience - time.monotonic() if self._running else 0
                if self._waiting and pause <= 0:
                    self._running, self._last_start = self._running + 1, time.monotonic()
                    if len(self._waiting) > 1 and not self._is_watched:
                        self._changed.notify()
                    return self._waiting.popleft()
                if self._waiting and not self._is_watched:
                    self._is_watched = True
                    self._changed.wait(pause)
                    self._is_watched = False
                else:
                    self._changed.wait()
        return None
