"""Requests that only read have threads of their own, so neither kind waits behind the other."""

from typing import Any

from waitress.task import ThreadedTaskDispatcher


class Lanes:
    """In place of waitress's one queue of tasks."""

    def __init__(self, readers: int, writers: int) -> None:
        self._reading, self._writing = ThreadedTaskDispatcher(), ThreadedTaskDispatcher()
        self._reading.set_thread_count(readers)
        self._writing.set_thread_count(writers)

    def add_task(self, channel: Any) -> None:
        method = getattr(channel.requests[0], "command", None)  # a malformed request has none
        (self._reading if method in ("GET", "HEAD") else self._writing).add_task(channel)

    def shutdown(self) -> None:
        self._writing.shutdown()
        self._reading.shutdown()
