"""Tells whether this process's background jobs still get anything done."""

import time
from typing import Literal, TypeAlias

from pbem.store.database import StoreTrouble

Trouble: TypeAlias = StoreTrouble | Literal["stalled"]


class Pulse:
    """It goes by the monotonic clock, which nobody can set."""

    def __init__(self) -> None:
        self._expected_by: dict[str, float] = {}

    def beat(self, job: str, next_within: float) -> None:
        """Note that a job has got something done, and will again within so many seconds."""
        self._expected_by[job] = time.monotonic() + next_within

    def is_stalled(self) -> bool:
        return any(limit < time.monotonic() for limit in list(self._expected_by.values()))
