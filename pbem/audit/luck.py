"""How often each face came up, and whether ordinary luck explains it."""

from collections.abc import Iterable, Iterator, Sequence
from math import exp, lgamma, log
from typing import TypeAlias

from msgspec import Struct

from pbem.audit.chance import PIPS, rolls_in
from pbem.log.events import Event, GameStarted, MovePlayed
from pbem.rules.goods import DICE

Roll: TypeAlias = tuple[str, int]

ONE_GAME_IN = 100  # fair games, of which at most one raises doubt
# Each face, of each die and of all together, can be too common or too rare. They share the risk.
_LOOKS = len(PIPS) * (len(DICE) + 1) * 2


class Count(Struct, frozen=True):
    die: str | None  # None for all the dice together
    face: int
    times: int
    rolls: int


def rolls_of(events: Iterable[Event]) -> Iterator[Roll]:
    for event in events:
        if isinstance(event, GameStarted):
            yield from ((name, die.pips) for name, die in event.deal.dice.items())
        elif isinstance(event, MovePlayed):
            yield from rolls_in(event)


def counts(rolls: Sequence[Roll], die: str | None = None) -> list[Count]:
    faces = [pips for name, pips in rolls if die in (None, name)]
    return [Count(die, face, faces.count(face), len(faces)) for face in PIPS]


def oddity(rolls: Sequence[Roll]) -> Count | None:
    """The least likely count, if it is beyond ordinary luck."""
    oddest = min((count for die in (None, *DICE) for count in counts(rolls, die)), key=_tail)
    return oddest if _tail(oddest) * _LOOKS * ONE_GAME_IN < 1 else None


def _tail(count: Count) -> float:
    """The chance that fair dice give this count, or one further out on the same side."""
    n, times = count.rolls, count.times
    return sum(
        exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + (n - k) * log(5) - n * log(6))
        for k in (range(times, n + 1) if times * 6 > n else range(times + 1))
    )


def luck_lines(rolls: Sequence[Roll]) -> Iterator[str]:
    if not rolls:
        return
    shown = ", ".join(f"{count.face}: {count.times}" for count in counts(rolls))
    yield f"Faces in {len(rolls)} rolls: {shown}. Chance gives each about {(len(rolls) + 3) // 6}."
    if odd := oddity(rolls):
        yield (
            f"That is unusual: the {f'{odd.die} die' if odd.die else 'dice'} showed {odd.face} in "
            f"{odd.times} of {odd.rolls} rolls, and fair dice are that uneven in at most 1 game "
            f"in {ONE_GAME_IN}."
        )
    else:
        yield "That is ordinary luck: fair dice seldom come out even."
