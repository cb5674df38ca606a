"""Lets a long job, made of many short transactions, share the store with everybody else."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Piece = TypeVar("Piece")

_WORK_SECONDS = 0.1
_PAUSE_SECONDS = 0.03  # another process that waits for SQLite looks again every 25 ms at first


def giving_way(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Yield each piece, and pause now and then between two, since the lock keeps no queue."""
    resumed = time.monotonic()
    for piece in pieces:
        if time.monotonic() - resumed > _WORK_SECONDS:
            time.sleep(_PAUSE_SECONDS)
            resumed = time.monotonic()
        yield piece
