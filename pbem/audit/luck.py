"""How often each face of the six-sided dice came up, and whether ordinary luck explains it."""

from collections.abc import Iterator, Sequence
from math import exp, lgamma, log

from msgspec import Struct

from pbem.games.auditing import Roll

PIPS = range(1, 7)
ONE_GAME_IN = 100  # fair games, of which at most one raises doubt


class Count(Struct, frozen=True):
    die: str | None  # None for all the dice together
    face: int
    times: int
    rolls: int


def counts(rolls: Sequence[Roll], die: str | None = None) -> list[Count]:
    faces = [each.face for each in rolls if die in (None, each.die)]
    return [Count(die, face, faces.count(face), len(faces)) for face in PIPS]


def oddity(rolls: Sequence[Roll], dice: Sequence[str]) -> Count | None:
    """The least likely count, if it is beyond ordinary luck."""
    oddest = min((count for die in (None, *dice) for count in counts(rolls, die)), key=_tail)
    # Each face, of each die and of all together, can be too common or too rare. All share the risk.
    looks = len(PIPS) * (len(dice) + 1) * 2
    return oddest if _tail(oddest) * looks * ONE_GAME_IN < 1 else None


def _tail(count: Count) -> float:
    """The chance that fair dice give this count, or one further out on the same side."""
    n, times = count.rolls, count.times
    return sum(
        exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + (n - k) * log(5) - n * log(6))
        for k in (range(times, n + 1) if times * 6 > n else range(times + 1))
    )


def luck_lines(rolls: Sequence[Roll], dice: Sequence[str]) -> Iterator[str]:
    """`dice` are the names of those that are also counted apart."""
    rolls = [each for each in rolls if each.sides == len(PIPS)]
    if not rolls:
        return
    shown = ", ".join(f"{count.face}: {count.times}" for count in counts(rolls))
    yield f"Faces in {len(rolls)} rolls: {shown}. Chance gives each about {(len(rolls) + 3) // 6}."
    if odd := oddity(rolls, dice):
        yield (
            f"That is unusual: the {f'{odd.die} die' if odd.die else 'dice'} showed {odd.face} in "
            f"{odd.times} of {odd.rolls} rolls, and fair dice are that uneven in at most 1 game "
            f"in {ONE_GAME_IN}."
        )
    else:
        yield "That is ordinary luck: fair dice seldom come out even."
