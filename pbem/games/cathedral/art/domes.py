"""Onion domes, each tower's in its own pattern."""

from collections.abc import Iterator

from pbem.games.cathedral.art.shapes import Box, Disc, Icon, Path, Point, Shape, trace

_HEIGHT = 54
_STRIPES = 7
# Two paints and how far the stripes twist.
_PATTERNS = (
    ("teal", "cream", 0.55),
    ("gold", "gold-light", 0),
    ("wall", "cream", -0.55),
    ("emerald", "gold", 0.55),
    ("blue", "white", 0),
    ("amethyst", "gold-light", -0.55),
)


def onion(drum: Box, left: float = -1, right: float = 1, twist: float = 0) -> str:
    """The slice between two meridians, from -1 at the left edge to 1 at the right."""
    up, down = _meridian(drum, left, twist), _meridian(drum, right, twist)[::-1]
    return trace("M", up[0], "C", *up[1:4], "C", *up[4:], "C", *down[1:4], "C", *down[4:], "Z")


def _meridian(drum: Box, side: float, twist: float) -> list[Point]:
    """From the drum to the tip, as two curves."""
    profile = ((0.66, 0), (1.1, 0.1), (1.14, 0.4), (0.72, 0.56), (0.4, 0.69), (0.08, 0.76), (0, 1))
    middle, reach = drum.x + drum.width / 2, drum.width / 2
    lean = twist * (1 - side * side)
    return [
        (middle + reach * girth * (side + lean * (rise * 3 - 1)), drum.y - _HEIGHT * rise)
        for girth, rise in profile
    ]


def finished_dome(tower: str, ornament: str | None, drum: Box) -> Iterator[Shape]:
    ground, stripe, twist = _PATTERNS[(ord(tower) - ord("A")) % len(_PATTERNS)]
    middle, tip = drum.x + drum.width / 2, drum.y - _HEIGHT
    yield Path(onion(drum), fill=ground)
    for index in range(1, _STRIPES, 2):
        left, right = (2 * edge / _STRIPES - 1 for edge in (index, index + 1))
        yield Path(onion(drum, left, right, twist), fill=stripe)
    yield Path(onion(drum), stroke="black")
    if ornament:
        yield Icon("cross", middle, tip - 11, 30)
        yield Disc(middle, tip + 9, 8, fill="white", stroke="black")
        yield Icon(f"emblem-{ornament}", middle, tip + 8.7, 11.5)
    else:
        yield Disc(middle, tip, 2.6, fill="gold", stroke="black", weight=0.8)
