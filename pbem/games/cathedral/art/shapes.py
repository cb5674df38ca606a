"""What a drawing is made of. Fills and strokes are names in `palette.PAINTS`."""

from collections.abc import Callable, Iterable
from functools import lru_cache, wraps
from typing import Literal, ParamSpec, TypeAlias, cast

from msgspec import Struct

WIDTH = 360  # of every panel: one unit is one pixel on a small phone

P = ParamSpec("P")
Point: TypeAlias = tuple[float, float]


class _Hashed(Struct, frozen=True, cache_hash=True):
    """Shapes are the keys of several caches, and a group's hash is made of its parts'."""


class Figure(_Hashed, frozen=True, kw_only=True):
    fill: str | None = None
    stroke: str | None = None
    weight: float = 1


class Box(Figure, frozen=True):
    x: float
    y: float
    width: float
    height: float
    radius: float = 0


class Disc(Figure, frozen=True):
    x: float
    y: float
    radius: float


class Path(Figure, frozen=True):
    """SVG path data, limited to the absolute commands M, L, C and Z."""

    data: str


class Text(_Hashed, frozen=True):
    x: float
    y: float  # the baseline
    text: str
    size: float = 12
    fill: str = "ink"
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = True


class Icon(_Hashed, frozen=True):
    """One of `icons.ICONS`, placed by its centre."""

    name: str
    x: float
    y: float
    size: float


class Group(_Hashed, frozen=True):
    """Shapes that recur together, and so are painted once. They are measured from x and y."""

    shapes: tuple["Shape", ...]
    x: float = 0
    y: float = 0


Shape: TypeAlias = Box | Disc | Path | Text | Icon | Group


class Drawing(Struct, frozen=True):
    height: float
    shapes: tuple[Shape, ...]
    width: float = WIDTH


def recurring(draw: Callable[P, Iterable[Shape]]) -> Callable[P, tuple[Shape, ...]]:
    """Remember the shapes that `draw` yields, which depend on its arguments alone."""

    @wraps(draw)
    def drawn(*args: P.args, **kwargs: P.kwargs) -> tuple[Shape, ...]:
        return tuple(draw(*args, **kwargs))

    return cast("Callable[P, tuple[Shape, ...]]", lru_cache(maxsize=128)(drawn))


def trace(*parts: str | Point) -> str:
    """Path data from commands and points."""
    return " ".join(
        part if isinstance(part, str) else f"{round(part[0], 1):g} {round(part[1], 1):g}"
        for part in parts
    )


def through(first: Point, *others: Point) -> str:
    return trace("M", first, "L", *others)
