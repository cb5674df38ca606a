"""The market: a ring of eight spaces, clockwise from the top, with a guild on each corner."""

from collections.abc import Iterator
from functools import cache
from math import cos, radians, sin

from pbem.games.cathedral.art.changes import Marks
from pbem.games.cathedral.art.shapes import (
    WIDTH,
    Disc,
    Drawing,
    Group,
    Icon,
    Path,
    Point,
    Shape,
    Text,
    recurring,
    through,
    trace,
)
from pbem.rules.goods import SPACES
from pbem.rules.state import Game

_CENTRE = WIDTH / 2
_RIM = 176
_HUB = 47
_SPAN = 360 / len(SPACES)
# By the number of dice on a space: each one's distance from the centre, and its turn aside.
_SEATS: dict[int, list[tuple[float, float]]] = {
    1: [(134, 0)],
    2: [(135, -11), (135, 11)],
    3: [(151, -9.7), (151, 9.7), (110, 0)],
}


def _at(radius: float, degrees: float) -> Point:
    return _CENTRE + radius * sin(radians(degrees)), _CENTRE - radius * cos(radians(degrees))


def _bearing(space: int) -> float:
    return (space - 0.5) * _SPAN


def _arc(radius: float, start: float, end: float) -> list[Point]:
    pieces = max(1, round(abs(end - start) / 4))
    return [_at(radius, start + (end - start) * piece / pieces) for piece in range(pieces + 1)]


def die_places(game: Game) -> dict[str, Point]:
    return {
        die: _at(radius, _bearing(space) + aside)
        for space in SPACES
        if (dice := game.dice_at(space))
        for die, (radius, aside) in zip(dice, _SEATS[len(dice)], strict=True)
    }


def sign_place(first_space: int) -> Point:
    return _at(212, first_space * _SPAN)


def market(game: Game, marks: Marks) -> Drawing:
    visited = game.dice[game.turn.die].space if game.turn.die else None
    shapes: list[Shape] = []
    for space in SPACES:
        shapes += _stall(game, space, space == visited)
    shapes += [Group(_awning()), Group(_hub())]
    for space in SPACES[::2]:
        shapes += _guild_sign(game, space)
    if visited:
        shapes.append(Path(_wedge(visited), stroke="draft", weight=3))
        if was := marks.draft.dice.get(game.turn.die or ""):
            shapes += _trail(was.space, visited)
    for die, (x, y) in die_places(game).items():
        shapes.append(Icon(f"die-{die}-{game.dice[die].pips}", x - 1, y - 1, 43))
        if die in marks.news.dice:
            shapes.append(Icon("news", x + 16, y + 16, 14))
    return Drawing(WIDTH, tuple(shapes))


@cache
def _wedge(space: int) -> str:
    start, end = (space - 1) * _SPAN, space * _SPAN
    return through(*_arc(_RIM - 3, start, end), *_arc(_HUB, end, start)) + " Z"


def _stall(game: Game, space: int, visited: bool) -> Iterator[Shape]:
    guild, token = game.guild_kind_at(space), game.token_at(space)
    yield Path(_wedge(space), fill="glow" if visited else guild, stroke="paper", weight=2.5)
    x, y = _at(72 if len(game.dice_at(space)) == 3 else 84, _bearing(space))
    yield Group(_token(token, game.components.market[token]), x, y)


@recurring
def _token(kind: str, amount: int) -> Iterator[Shape]:
    yield Disc(0, 0, 20, fill="cream", stroke="timber", weight=1.2)
    yield Icon(kind, 0, 0, 27)
    yield Disc(14, 14, 8, fill="black", stroke="cream")
    yield Text(14, 18, str(amount), 12, "white", "middle")


@recurring
def _awning() -> Iterator[Shape]:
    """Striped cloth round the rim, five scallops to a stall."""
    width = _SPAN / 5
    for index in range(round(360 / width)):
        start, end = index * width, (index + 1) * width
        scallop = (_at(_RIM - 15, end), _at(_RIM - 15, start), _at(_RIM - 7, start))
        cloth = ("M", _at(_RIM, start), "L", _at(_RIM, end), _at(_RIM - 7, end), "C", *scallop)
        yield Path(trace(*cloth, "Z"), fill="cream" if index % 2 else "wall")
    yield Disc(_CENTRE, _CENTRE, _RIM, stroke="wall-dark", weight=3)


@recurring
def _hub() -> Iterator[Shape]:
    yield Disc(_CENTRE, _CENTRE, _HUB, fill="wall", stroke="paper", weight=2.5)
    for space in SPACES:
        x, y = _at(35, _bearing(space))
        yield Text(x, y + 5, str(space), 14, "cream", "middle")
    yield Path(through(*_arc(15, 40, 320)), stroke="gold", weight=3)
    yield Path(through(_at(8, 312), _at(22, 316), _at(16, 358)) + " Z", fill="gold")


def _guild_sign(game: Game, space: int) -> Iterator[Shape]:
    guild = game.guild_kind_at(space)
    x, y = sign_place(space)
    yield Disc(x, y, 23, fill=guild, stroke="line", weight=1.5)
    yield Icon(guild, x, y, 30)


def _trail(origin: int, landing: int) -> Iterator[Shape]:
    start = _bearing(origin)
    end = start + _SPAN * ((landing - origin) % len(SPACES) or len(SPACES) - 0.2)
    radius = _RIM - 5
    way = through(*_arc(radius, start, end - 3))
    yield Path(way, stroke="paper", weight=10)
    yield Path(way, stroke="draft", weight=5)
    yield Disc(*_at(radius, start), 6, fill="paper", stroke="draft", weight=3)
    head = through(_at(radius - 8, end - 4), _at(radius + 8, end - 4), _at(radius, end + 1.5))
    yield Path(f"{head} Z", fill="draft", stroke="paper")
