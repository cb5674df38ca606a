"""This module bounds the searches in a reply by counting their work, not their seconds."""

MAX_WORK = 1_000_000  # a unit is about one try of a pattern, and the whole under a second


class TooMuchWork(Exception):
    """A search has gone past the bound, so nothing that it found may be used."""


class Work:
    def __init__(self) -> None:
        self.spent = 0

    def spend(self, units: int) -> None:
        self.spent += units
        if self.spent > MAX_WORK:
            raise TooMuchWork
