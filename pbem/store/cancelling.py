"""Work that goes through a whole store can take minutes, so another thread can cancel it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

T = TypeVar("T")

_cancel: ContextVar[Event | None] = ContextVar("cancel", default=None)


class _Cancelled(BaseException):
    """It is no failure, so no handler of failures may catch it."""


@contextmanager
def cancelled_by(event: Event) -> Iterator[None]:
    """Once the event is set, the block is left at the next item of a `cancellable` loop."""
    token = _cancel.set(event)
    try:
        with suppress(_Cancelled):
            yield
    finally:
        _cancel.reset(token)


def cancellable(items: Iterable[T]) -> Iterator[T]:
    event = _cancel.get()
    for item in items:
        if event and event.is_set():
            raise _Cancelled
        yield item
