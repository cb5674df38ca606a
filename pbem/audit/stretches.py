"""A log falls into stretches, each under one dice secret."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from msgspec import Struct

from pbem.audit.reading import LogLine
from pbem.log.dice import commitment_to
from pbem.log.events import GameCreated, GameResumed, SecretRevealed

E = TypeVar("E")


class Stretch(Struct, frozen=True):
    lines: Sequence[LogLine]  # the first holds the commitment

    def events(self, kind: type[E]) -> list[E]:
        return [line.entry.event for line in self.lines if isinstance(line.entry.event, kind)]

    @property
    def secret(self) -> str | None:
        """The revealed secret, if it is the one that was committed to."""
        opening = self.lines[0].entry.event
        promised = opening.commitment if isinstance(opening, GameCreated | GameResumed) else None
        secrets = (event.secret for event in self.events(SecretRevealed))
        return next((secret for secret in secrets if commitment_to(secret) == promised), None)


def stretches_of(lines: Sequence[LogLine]) -> list[Stretch]:
    starts = [
        index
        for index, line in enumerate(lines)
        if index == 0 or isinstance(line.entry.event, GameResumed)
    ]
    return [Stretch(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]
