"""The small pictures, each on a grid of 24 by 24."""

from collections.abc import Iterator

from pbem.games import values
from pbem.games.cathedral.art.shapes import Box, Disc, Icon, Path, Shape
from pbem.rules.goods import COLOURS, DICE

GRID = 24


def _solid(data: str, fill: str) -> Path:
    return Path(data, fill=fill, stroke="black", weight=1.1)


def _stroke(data: str, paint: str = "black", weight: float = 1.1) -> Path:
    return Path(data, stroke=paint, weight=weight)


_GOODS: dict[str, tuple[Shape, ...]] = {
    "wood": (
        _solid("M3.4 13.6 L15 3 C19 1 23.5 6 21.5 10 L10.2 21 Z", "bark"),
        _stroke("M11 11.5 L17 6 M13 15 L18 10.3", "sapwood"),
        Disc(6.8, 17.3, 5, fill="sapwood", stroke="black", weight=1.1),
        Disc(6.8, 17.3, 2, stroke="timber"),
    ),
    "brick": (
        Box(3.5, 5, 17, 14, 1.5, fill="brick"),
        _stroke("M4 12 L20 12 M14.5 5.5 L14.5 12 M9.5 12 L9.5 18.5", "cream", 1.4),
        Box(3.5, 5, 17, 14, 1.5, stroke="black", weight=1.1),
    ),
    "stone": (
        _solid("M1.5 16 L5 7 L12 3.5 L19.5 7 L22.5 16 L18 21 L6 21 Z", "stone"),
        Path("M5.8 7.6 L12 4.5 L18.5 7.5 L14 12.5 L8 12 Z", fill="stone-light"),
        _stroke("M14 12.5 L16 20", "black", 0.6),
    ),
    "gold": (
        _solid("M1 20.5 L3 13 L10.5 13 L12 20.5 Z", "gold"),
        _solid("M12 20.5 L13.5 13 L21 13 L23 20.5 Z", "gold"),
        _solid("M6 13 L8 5 L16 5 L18 13 Z", "gold-light"),
    ),
    "emerald": (
        _solid("M9 1.5 L15 1.5 L19 6 L19 18 L15 22.5 L9 22.5 L5 18 L5 6 Z", "emerald"),
        Box(9, 6.5, 6, 11, 1, fill="emerald-light"),
    ),
    "amethyst": (
        _solid("M6.5 3.5 L17.5 3.5 L23 9.5 L12 22 L1 9.5 Z", "amethyst"),
        Path("M12 4.2 L16 9.5 L12 20 L8 9.5 Z", fill="amethyst-light"),
        _stroke("M1.5 9.5 L22.5 9.5", "black", 0.6),
    ),
    "rubles": (
        Disc(12, 12, 10.3, fill="cream", stroke="black", weight=1.1),
        Disc(12, 12, 8.6, stroke="sapwood", weight=1.4),
        _stroke(
            "M10.3 18 L10.3 6.5 L13 6.5 C17 6.5 17 12.3 13 12.3 L8 12.3 M8 15.2 L13.5 15.2",
            weight=1.7,
        ),
    ),
    "recognition": (
        _solid(
            "M12 1.5 L15.2 8.4 L22.7 9.3 L17.2 14.4 L18.6 21.9 L12 18.2"
            " L5.4 21.9 L6.8 14.4 L1.3 9.3 L8.8 8.4 Z",
            "turquoise",
        ),
        Disc(12, 12.7, 2.3, fill="cream"),
    ),
    "prestige": (
        _solid("M4 20 L1.5 6.5 L7.5 12 L12 3.5 L16.5 12 L22.5 6.5 L20 20 Z", "gold"),
        Box(4, 17.5, 16, 3.5, 1, fill="wall", stroke="black", weight=1.1),
    ),
    "deliveries": (
        Box(6, 3.5, 9, 6, 1, fill="stone-light", stroke="black"),
        _solid("M1.5 8.5 L19.5 8.5 L17.5 16 L3.5 16 Z", "sapwood"),
        _stroke("M19 11 L23 8", "timber", 1.8),
        Disc(10.5, 17.5, 4.5, fill="timber", stroke="black", weight=1.1),
        Disc(10.5, 17.5, 1.3, fill="cream"),
    ),
    "any": (
        _solid("M12 1.5 L21.5 6.7 L21.5 17.3 L12 22.5 L2.5 17.3 L2.5 6.7 Z", "white"),
        _stroke("M8.8 9.5 C8.8 5 15.4 5 15.4 9.3 C15.4 12 12 11.5 12 14.3", weight=2),
        Disc(12, 17.8, 1.3, fill="black"),
    ),
}

_GUILDS: dict[str, tuple[Shape, ...]] = {
    "craftsmen": (
        _solid("M2.5 19.5 L13 8.5 L15.5 11 L5 22 Z", "timber"),
        _solid("M8.5 6 L13 1.5 L22.5 11 L18 15.5 Z", "stone-light"),
    ),
    "teamsters": (
        Disc(12, 12, 9.5, fill="cream", stroke="timber", weight=3),
        _stroke("M12 3 L12 21 M3 12 L21 12 M5.6 5.6 L18.4 18.4 M18.4 5.6 L5.6 18.4"),
        Disc(12, 12, 2.6, fill="timber", stroke="black"),
    ),
    "merchants": (
        _solid("M9 8 C0 14 1 22 8 22 L16 22 C23 22 24 14 15 8 L17.5 2.5 L6.5 2.5 Z", "sapwood"),
        _stroke("M8.5 8 L15.5 8", "wall", 2.4),
        Disc(12, 15.5, 3.3, fill="gold", stroke="black"),
    ),
    "clergy": (
        Disc(12, 20, 2.5, fill="timber", stroke="black"),
        _solid("M2.5 19 C8 14 3.5 3 12 3 C20.5 3 16 14 21.5 19 Z", "gold"),
        _stroke("M6 14.5 L18 14.5 M12 3 L12 1"),
    ),
}

_SIGNS: dict[str, tuple[Shape, ...]] = {
    "news": (
        Disc(12, 12, 11, fill="news", stroke="white", weight=1.8),
        Path("M12 3.5 L14 10 L20.5 12 L14 14 L12 20.5 L10 14 L3.5 12 L10 10 Z", fill="white"),
    ),
    "tile-back": (
        Box(1, 1, 22, 22, 4, fill="line", stroke="faint", weight=0.8),
        _stroke("M8 8 L16 16 M16 8 L8 16", "faint", 1.2),
    ),
    "door": (
        _solid("M4.5 23 L4.5 11 C4.5 5 9 4.5 12 1 C15 4.5 19.5 5 19.5 11 L19.5 23 Z", "gold"),
        Path("M7.5 22.5 L7.5 12 C7.5 5.5 16.5 5.5 16.5 12 L16.5 22.5 Z", fill="timber"),
        _stroke("M12 7.5 L12 22.5"),
    ),
    "arch": (
        _solid(
            "M2 21 L2 13 C2 6 9 6 12 2 C15 6 22 6 22 13 L22 21 L16.5 21 L16.5 14"
            " C16.5 8 7.5 8 7.5 14 L7.5 21 Z",
            "gold",
        ),
    ),
    "cross": tuple(
        _stroke("M12 2 L12 22 M9.5 5 L14.5 5 M6 9.5 L18 9.5 M9 15 L15 17.5", paint, weight)
        for paint, weight in (("black", 3.6), ("gold", 2))
    ),
}

# Each player has a shape as well as a colour.
EMBLEMS = dict(zip(COLOURS, values.EMBLEMS, strict=True))

_CORNERS = [(-1, -1), (1, 1), (1, -1), (-1, 1)]
_PIPS = {
    1: [(0, 0)],
    2: _CORNERS[2:],
    3: [(0, 0), *_CORNERS[2:]],
    4: _CORNERS,
    5: [(0, 0), *_CORNERS],
    6: [(-1, 0), (1, 0), *_CORNERS],
}


def _contrast(colour: str) -> str:
    return "black" if colour in ("yellow", "white") else "white"


def _die(colour: str, pips: int) -> Iterator[Shape]:
    yield Box(3, 3, 19.5, 19.5, 4, fill=colour, stroke="black", weight=0.9)
    for across, down in _PIPS[pips]:
        yield Disc(12.9 + 4.6 * across, 12.9 + 4.6 * down, 1.75, fill=_contrast(colour))
    if colour in EMBLEMS:
        yield Disc(4, 4, 3.7, fill="white", stroke="black", weight=0.5)
        yield Icon(f"emblem-{colour}", 4, 3.9, 5.4)


def _blank_die(colour: str) -> Iterator[Shape]:
    yield Box(2, 2, 20, 20, 4.5, fill=colour, stroke="black", weight=1.1)
    if colour in EMBLEMS:
        yield Icon(f"sign-{colour}", 12, 12, 13)
    else:
        yield Disc(12, 12, 4.2, stroke="black", weight=1.6)


def _banner(colour: str) -> Iterator[Shape]:
    cloth = "M4.5 2 L19.5 2 L19.5 22.5 L12 18.5 L4.5 22.5 Z"
    yield _stroke(cloth, "cream", 3)  # or a red banner would vanish on a red wall
    yield _solid(cloth, colour)
    yield _stroke("M2.5 2 L21.5 2", "gold", 2)
    yield Icon(f"sign-{colour}", 12, 10.5, 11)


ICONS: dict[str, tuple[Shape, ...]] = {
    **_GOODS,
    **_GUILDS,
    **_SIGNS,
    **{f"emblem-{each}": (_solid(EMBLEMS[each], each),) for each in COLOURS},
    **{f"sign-{each}": (Path(EMBLEMS[each], fill=_contrast(each)),) for each in COLOURS},
    **{f"banner-{each}": tuple(_banner(each)) for each in COLOURS},
    **{f"die-{each}": tuple(_blank_die(each)) for each in DICE},
    **{f"die-{each}-{pips}": tuple(_die(each, pips)) for each in DICE for pips in _PIPS},
}
