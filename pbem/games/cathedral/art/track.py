"""The stretch of the track that the markers are on, with a lane for each player."""

from collections.abc import Callable, Iterator

from pbem.games.cathedral.art.changes import Marks
from pbem.games.cathedral.art.shapes import WIDTH, Box, Disc, Drawing, Icon, Shape, Text
from pbem.rules.components import Track
from pbem.rules.state import Game
from pbem.rules.track import marks_reached

_MARGIN = 16
_TOP = 34
_LANE = 17
_SHORTEST = 22
_LABEL_ROOM = 20


def track(game: Game, marks: Marks) -> Drawing:
    positions = [player.position for player in game.players.values()]
    first = max(0, min(positions) - 5)
    last = max(first + _SHORTEST, max(positions) + 5)

    def x_of(position: int) -> float:
        return _MARGIN + (WIDTH - 2 * _MARGIN) * (max(first, position) - first) / (last - first)

    foot = _TOP + _LANE * len(positions) + 4
    shapes: list[Shape] = [Box(6, _TOP, WIDTH - 12, foot - _TOP, 6, fill="well")]
    shapes += _scale(game.components.track, range(first, last + 1), x_of, foot)
    for lane, (colour, player) in enumerate(game.players.items()):
        x, y = x_of(player.position), _TOP + 2 + _LANE * (lane + 0.5)
        for changed, paint in ((marks.news, "news"), (marks.draft, "draft")):
            if (was := changed.players.get(colour)) and was.position != player.position:
                origin = (x_of(was.position), y)
                shapes.append(Box(min(x, origin[0]), y - 1.25, abs(x - origin[0]), 2.5, fill=paint))
                shapes.append(Disc(*origin, 3, fill="paper", stroke=paint, weight=1.5))
        shapes.append(Icon(f"emblem-{colour}", x, y, 17))
    return Drawing(foot + 16, tuple(shapes))


def _scale(
    printed: Track, spaces: range, x_of: Callable[[int], float], foot: float
) -> Iterator[Shape]:
    labelled = 0.0
    numbered_every = 5 * (1 + len(spaces) // 70)
    for space in spaces:
        x, reached = x_of(space), marks_reached(printed, space)
        is_mark = reached > marks_reached(printed, space - 1)
        paint, weight = ("gold", 2.5) if is_mark else ("line", 1)
        yield Box(x - weight / 2, _TOP, weight, foot - _TOP, fill=paint)
        if is_mark and x - labelled >= _LABEL_ROOM:
            labelled = x
            yield Icon("prestige", x, _TOP - 8, 15)
            yield Text(x, _TOP - 19, str(reached), 12, anchor="middle")
        if space % numbered_every == 0:
            yield Text(x, foot + 12, str(space), 11, "faint", "middle", False)
