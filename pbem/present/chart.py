"""The scores over time, as the geometry of a line chart."""

from collections.abc import Sequence
from math import ceil

from msgspec import Struct

_LEFT, _RIGHT, _TOP, _BOTTOM = 28, 330, 10, 168
_MOST_POINTS = 100


class Chart(Struct, frozen=True):
    lines: dict[str, str]  # SVG points, by colour
    levels: list[tuple[int, float]]  # a score and its height
    moves: list[tuple[int, float]]  # a move's number and its place
    frame: str = "0 0 340 190"


def score_chart(scores: Sequence[dict[str, int]]) -> Chart | None:
    """`scores` are those of the deal and after each move."""
    if len(scores) < 2:
        return None
    last = len(scores) - 1
    drawn = [*range(0, last, ceil(last / _MOST_POINTS)), last]
    step = 5 * max(1, ceil(max(max(scores[n].values()) for n in drawn) / 20))

    def x(move: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * move / last, 1)

    def y(score: int) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * score / (4 * step), 1)

    return Chart(
        {colour: " ".join(f"{x(n)},{y(scores[n][colour])}" for n in drawn) for colour in scores[0]},
        [(level * step, y(level * step)) for level in range(5)],
        [(move, x(move)) for move in sorted({0, last // 2, last})],
    )
