"""What differs between two positions."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec import Struct

from pbem.rules.state import Die, Game, Player, Section

T = TypeVar("T")


class Changes(Struct, frozen=True):
    """The things that changed, as they were before."""

    sections: Mapping[str, Section] = {}
    dice: Mapping[str, Die] = {}
    players: Mapping[str, Player] = {}

    def __bool__(self) -> bool:
        return bool(self.sections or self.dice or self.players)


class Marks(Struct, frozen=True):
    news: Changes = Changes()  # since the reader last moved
    draft: Changes = Changes()  # by the move that the reader is putting together


def changes(before: Game | None, after: Game) -> Changes:
    if before is None:
        return Changes()
    return Changes(
        _differing(before.sections, after.sections),
        _differing(before.dice, after.dice),
        _differing(before.players, after.players),
    )


def _differing(before: Mapping[str, T], after: Mapping[str, T]) -> dict[str, T]:
    return {name: thing for name, thing in before.items() if thing != after[name]}
