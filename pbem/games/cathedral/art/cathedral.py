"""The building site: towers that rise from plan to scaffold to brick."""

from collections.abc import Iterator

from pbem.games.cathedral.art.changes import Marks
from pbem.games.cathedral.art.domes import finished_dome, onion
from pbem.games.cathedral.art.pieces import tile_face
from pbem.games.cathedral.art.shapes import (
    WIDTH,
    Box,
    Disc,
    Drawing,
    Group,
    Icon,
    Path,
    Shape,
    Text,
    recurring,
    through,
    trace,
)
from pbem.rules.cathedral import ORNAMENT_FOR
from pbem.rules.goods import spread
from pbem.rules.scoring import tower_points
from pbem.rules.state import Game, Section

_STOREY = 62
_HEADROOM = 84
_GROUND = 23
_WIDEST_PLOT = 76
_GABLES = 4


def plots(game: Game) -> dict[str, Box]:
    """The room of each section, with its share of the gap between towers."""
    towers = list(game.towers)
    width = min(_WIDEST_PLOT, WIDTH / len(towers))
    left, ground = (WIDTH - width * len(towers)) / 2, _ground_level(game)
    return {
        name: Box(
            left + width * towers.index(each.tower), ground - _STOREY * each.level, width, _STOREY
        )
        for name, each in game.sections.items()
    }


def _ground_level(game: Game) -> float:
    return _HEADROOM + _STOREY * max(section.level for section in game.sections.values())


def cathedral(game: Game, marks: Marks) -> Drawing:
    ground = _ground_level(game)
    walls = {name: _walls(plot) for name, plot in plots(game).items()}
    shapes = list(_landscape(ground))
    for name, section in game.sections.items():
        shapes += storey(game, section, walls[name])
    for tower in game.towers.values():
        shapes += _leaders(tower_points(game, tower), walls[tower[0].name])
    for name, at in walls.items():
        if name in marks.draft.sections:
            shapes.append(Box(at.x, at.y, at.width, at.height, 3, stroke="draft", weight=3.5))
        if name in marks.news.sections:
            shapes.append(
                Box(at.x + 1, at.y + 1, at.width - 2, at.height - 2, 3, stroke="news", weight=2)
            )
            shapes.append(Icon("news", at.x + at.width - 25, at.y + 6, 14))
    return Drawing(ground + _GROUND, tuple(shapes))


def _walls(plot: Box) -> Box:
    gap = 10 if plot.width > 64 else 7 if plot.width > 56 else 4
    return Box(plot.x + gap / 2, plot.y, plot.width - gap, plot.height)


@recurring
def _landscape(ground: float) -> tuple[Shape, ...]:
    puffs = (Disc(20, 1, 9, fill="cloud"), Disc(34, 3, 7, fill="cloud"))
    cloud = (Box(0, 0, 54, 12, 6, fill="cloud"), *puffs)
    merlons = tuple(Box(x, 0, 8, 8, fill="skyline") for x in range(2, WIDTH, 12))
    return (
        Box(0, 0, WIDTH, ground, fill="sky"),
        Box(0, ground * 0.55, WIDTH, ground * 0.45, fill="haze"),
        Disc(322, 36, 17, fill="sun"),
        *(Group(cloud, x, y) for x, y in ((14, 40), (276, 50), (128, 16))),
        Group(merlons, 0, ground - 43),
        Box(0, ground - 36, WIDTH, 36, fill="skyline"),
        Box(0, ground, WIDTH, _GROUND, fill="ground"),
        Box(0, ground - 0.75, WIDTH, 1.5, fill="faint"),
    )


def _leaders(points: dict[str, int], base: Box) -> Iterator[Shape]:
    """Under a tower: who has the largest share of it, and what that would score."""
    if not points:
        return
    best = max(points.values())
    leaders = [colour for colour in points if points[colour] == best]
    pitch = min(13, (base.width - 28) / len(leaders))
    x, y = base.x + (base.width - pitch * len(leaders) - 28) / 2, base.y + base.height + 12
    for place, colour in enumerate(leaders):
        yield Icon(f"emblem-{colour}", x + pitch * (place + 0.5), y, 13)
    x += pitch * len(leaders)
    yield Text(x + 8.5, y + 4.5, str(best), 12, anchor="middle")
    yield Icon("prestige", x + 22, y - 0.5, 11)


def storey(game: Game, section: Section, at: Box) -> Iterator[Shape]:
    room = Box(0, 0, at.width, at.height)
    if section.complete:
        yield Group(_masonry(section.kind, section.tower, section.ornament, room), at.x, at.y)
    else:
        if section.kind == "dome":
            yield Group(_dome_frame(bool(section.owner), room), at.x, at.y)
        yield from _scaffold(game, section, at) if section.owner else [_plan(at)]
        yield Group(_needs(spread(game.needs(section)), room), at.x, at.y)
        yield Group(_rewards(tuple(game.card(section).reward.items()), room), at.x, at.y)
    ink = "cream" if section.complete else "ink"
    yield Text(at.x + 4, at.y + 15.5, section.name, 11, ink)
    corner = (at.x + at.width - 11.5, at.y + 11.5)
    if section.owner:
        yield Icon(f"banner-{section.owner}", corner[0] + 0.5, corner[1] + 1, 23)
    elif section.tile:
        yield tile_face(game.components.tiles[section.tile], *corner, 18)


def _plan(at: Box) -> Box:
    return Box(at.x, at.y, at.width, at.height, fill="plan", stroke="plan-line")


@recurring
def _dome_frame(is_claimed: bool, at: Box) -> Iterator[Shape]:
    if is_claimed:
        yield Path(onion(at), fill="site", stroke="timber", weight=1.6)
        yield Path(onion(at, -0.45, 0.45), stroke="timber")
    else:
        yield Path(onion(at), fill="plan", stroke="plan-line")


def _scaffold(game: Game, section: Section, at: Box) -> Iterator[Shape]:
    yield Box(at.x, at.y, at.width, at.height, fill="site")
    risen = at.height * sum(section.delivered.values()) / sum(game.card(section).cost.values())
    if risen:
        yield Box(at.x, at.y + at.height - risen, at.width, risen, fill="rising")
    yield Group(_poles(Box(0, 0, at.width, at.height)), at.x, at.y)


@recurring
def _poles(at: Box) -> Iterator[Shape]:
    left, right, top, foot = at.x + 1, at.x + at.width - 1, at.y + 1, at.y + at.height - 1
    poles = [through((x, top - 4), (x, foot)) for x in (left, right)]
    planks = [through((left - 2, y), (right + 2, y)) for y in (top, foot)]
    yield Path(" ".join(poles + planks), stroke="timber", weight=2)


@recurring
def _needs(needed: tuple[str, ...], at: Box) -> Iterator[Shape]:
    middle = at.x + at.width / 2
    rows = [needed] if len(needed) <= 4 else [needed[:4], needed[4:]]
    for row, materials in enumerate(rows):
        pitch = min(18 if len(rows) == 1 else 12, (at.width - 6) / len(materials))
        size = min(18, pitch * 1.15)
        for index, material in enumerate(materials):
            x = middle + pitch * (index - (len(materials) - 1) / 2)
            stagger = (3 if index % 2 else -3) if len(needed) == 4 and pitch < 16 else 0
            y = at.y + 35 + stagger + 12 * (row - (len(rows) - 1) / 2)
            yield Icon(material, x, y, size + abs(stagger) / 2)


@recurring
def _rewards(rewards: tuple[tuple[str, int], ...], at: Box) -> Iterator[Shape]:
    middle = at.x + at.width / 2
    for index, (kind, amount) in enumerate(rewards):
        x = middle + min(23, at.width / 2 - 2) * (index - (len(rewards) - 1) / 2)
        yield Text(x - 1.5, at.y + 57.5, str(amount), 11, "ink", "end")
        yield Icon(kind, x + 4, at.y + 53.5, 10.5)


@recurring
def _masonry(kind: str, tower: str, ornament: str | None, at: Box) -> Iterator[Shape]:
    middle, foot = at.x + at.width / 2, at.y + at.height
    if kind == "dome":
        yield from finished_dome(tower, ornament, at)
    yield Box(at.x, at.y, at.width, at.height, fill="wall", stroke="wall-dark")
    courses = [
        through((at.x, y), (at.x + at.width, y)) for y in (foot - 9 * n for n in range(1, 5))
    ]
    yield Path(" ".join(courses), stroke="wall-dark", weight=0.7)
    yield from _stonework(kind, at)
    yield Box(at.x - 1.5, at.y, at.width + 3, 4, 1, fill="cream", stroke="wall-dark", weight=0.7)
    sill = foot if kind == "base" else foot - 13
    yield _window(middle, sill, 27 if kind == "base" else 19)
    if ornament and kind != "dome":
        yield Icon(ORNAMENT_FOR[kind], middle, sill - 14, 33)
        yield Disc(middle - 15, foot - 11, 8, fill="white", stroke="black")
        yield Icon(f"emblem-{ornament}", middle - 15, foot - 11.3, 11.5)


def _stonework(kind: str, at: Box) -> Iterator[Shape]:
    """White pilasters on a base, and a row of little gables on each storey above."""
    foot, span = at.y + at.height, at.width / _GABLES
    if kind == "base":
        for x in (at.x + 2, at.x + at.width - 5):
            yield Box(x, at.y + 25, 3, at.height - 25, fill="cream")
        return
    for left in (at.x + span * index for index in range(_GABLES)):
        arch = ((left, foot - 11), (left + span, foot - 11), (left + span, foot))
        yield Path(trace("M", (left, foot), "C", *arch), fill="teal", stroke="cream", weight=1.5)


def _window(x: float, sill: float, height: float) -> Path:
    spring, top = sill - height + 8, sill - height - 3
    side = ("M", (x - 6, sill), "L", (x - 6, spring))
    curve = ("C", (x - 6, top), (x + 6, top), (x + 6, spring))
    return Path(
        trace(*side, *curve, "L", (x + 6, sill), "Z"), fill="black", stroke="cream", weight=2
    )
