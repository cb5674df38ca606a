"""The scores over time, as the geometry of a line chart."""

from collections.abc import Sequence
from math import ceil

from msgspec import Struct

from pbem.present.chronicle import Stage

_LEFT, _RIGHT, _TOP, _BOTTOM = 28, 330, 10, 168


class Chart(Struct, frozen=True):
    lines: dict[str, str]  # SVG points, by colour
    levels: list[tuple[int, float]]  # a score and its height
    moves: list[tuple[int, float]]  # a move's number and its place
    frame: str = "0 0 340 190"


def score_chart(stages: Sequence[Stage]) -> Chart | None:
    scores = list(
        {stage.aggregate.moves: stage.scores for stage in stages if stage.scores}.values()
    )
    if len(scores) < 2:
        return None
    last = len(scores) - 1
    step = 5 * max(1, ceil(max(max(each.values()) for each in scores) / 20))

    def x(move: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * move / last, 1)

    def y(score: int) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * score / (4 * step), 1)

    return Chart(
        {
            colour: " ".join(f"{x(n)},{y(each[colour])}" for n, each in enumerate(scores))
            for colour in scores[0]
        },
        [(level * step, y(level * step)) for level in range(5)],
        [(move, x(move)) for move in sorted({0, last // 2, last})],
    )
