"""Paint shapes with Pillow, which does not smooth edges: draw large, then reduce."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import floor

from PIL import Image, ImageDraw

from pbem.games.cathedral.art.icons import GRID, ICONS
from pbem.games.cathedral.art.lettering import font, width_of
from pbem.games.cathedral.art.palette import PAINTS
from pbem.games.cathedral.art.shapes import Box, Disc, Figure, Group, Icon, Path, Point, Shape, Text

_OVERSAMPLING = 2
_CURVE_PIECES = 10
_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}


def raster(shape: Shape, scale: float) -> tuple[Image.Image, int, int]:
    """The shape on a clear ground, and the pixel at which its top left corner belongs."""
    left, top, right, foot = (floor(edge * scale) for edge in bounds(shape))
    size = ((right - left + 1) * _OVERSAMPLING, (foot - top + 1) * _OVERSAMPLING)
    canvas = Image.new("RGBA", size)
    _Painter(canvas, scale * _OVERSAMPLING, (-left / scale, -top / scale)).paint([shape])
    return canvas.reduce(_OVERSAMPLING), left, top


def bounds(shape: Shape) -> tuple[float, float, float, float]:
    """Left, top, right and foot, with room for a stroke."""
    match shape:
        case Box(x, y, width, height):
            corners = [(x, y), (x + width, y + height)]
        case Disc(x, y, radius):
            corners = [(x - radius, y - radius), (x + radius, y + radius)]
        case Icon(_, x, y, size):
            corners = [(x - size / 2, y - size / 2), (x + size / 2, y + size / 2)]
        case Path(data):
            corners = [point for line in _lines(data) for point in line]
        case Text(x, y, text, size):
            width = width_of(text, size, shape.bold) * 1.1  # small letters are set wider
            x -= width * {"start": 0, "middle": 0.5, "end": 1}[shape.anchor]
            corners = [(x, y - size), (x + width, y + size / 3)]
        case Group(shapes, x, y):
            edges = [bounds(each) for each in shapes]
            corners = [(x + each[at], y + each[at + 1]) for each in edges for at in (0, 2)]
    room = 1 + (shape.weight / 2 if isinstance(shape, Figure) else 0)
    across, down = zip(*corners, strict=True)
    return min(across) - room, min(down) - room, max(across) + room, max(down) + room


@lru_cache(maxsize=128)
def _stamp(icon: str, pixels: int) -> Image.Image:
    canvas = Image.new("RGBA", (pixels * _OVERSAMPLING,) * 2)
    _Painter(canvas, canvas.width / GRID).paint(ICONS[icon])
    return canvas.reduce(_OVERSAMPLING)


class _Painter:
    def __init__(self, canvas: Image.Image, scale: float, origin: Point = (0, 0)) -> None:
        self._canvas = canvas
        self._pen = ImageDraw.Draw(canvas)
        self._scale = scale
        self._origin = origin

    def paint(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            match shape:
                case Box(x, y, width, height, radius):
                    self._rounded(shape, (x, y, x + width, y + height), radius)
                case Disc(x, y, radius):
                    self._rounded(shape, (x - radius, y - radius, x + radius, y + radius), radius)
                case Path():
                    self._path(shape)
                case Text():
                    self._text(shape)
                case Icon():
                    self._icon(shape)
                case Group(inside, x, y):
                    origin = (self._origin[0] + x, self._origin[1] + y)
                    _Painter(self._canvas, self._scale, origin).paint(inside)

    def _point(self, x: float, y: float) -> tuple[int, int]:
        return self._pixels(self._origin[0] + x), self._pixels(self._origin[1] + y)

    def _pixels(self, length: float) -> int:
        return round(length * self._scale)

    def _rounded(self, shape: Box | Disc, edges: tuple[float, ...], radius: float) -> None:
        # SVG centres a stroke on the edge; Pillow keeps it inside.
        rim = shape.weight / 2 if shape.stroke else 0
        left, top, right, bottom = edges
        self._pen.rounded_rectangle(
            (*self._point(left - rim, top - rim), *self._point(right + rim, bottom + rim)),
            self._pixels(radius + rim) if radius else 0,
            fill=shape.fill and PAINTS[shape.fill],
            outline=shape.stroke and PAINTS[shape.stroke],
            width=self._pixels(shape.weight),
        )

    def _path(self, path: Path) -> None:
        for line in _lines(path.data):
            points = [self._point(x, y) for x, y in line]
            if path.fill:
                self._pen.polygon(points, PAINTS[path.fill])
            if path.stroke:
                self._line(points, PAINTS[path.stroke], self._pixels(path.weight))

    def _line(self, points: Sequence[Point], colour: str, width: int) -> None:
        self._pen.line(points, colour, width)
        if width > 4:  # round the joins and ends where it would show
            for point in points:
                self._pen.circle(point, width / 2 - 0.5, colour)

    def _text(self, text: Text) -> None:
        face = font(self._pixels(text.size), text.bold)
        place = self._point(text.x, text.y)
        self._pen.text(place, text.text, PAINTS[text.fill], face, _ANCHORS[text.anchor])

    def _icon(self, icon: Icon) -> None:
        stamp = _stamp(icon.name, self._pixels(icon.size))
        corner = self._point(icon.x - icon.size / 2, icon.y - icon.size / 2)
        self._canvas.alpha_composite(stamp, corner)


@lru_cache(maxsize=256)
def _lines(data: str) -> list[list[Point]]:
    """Path data as runs of straight pieces."""
    lines: list[list[Point]] = []
    for command, arguments in re.findall(r"([MLCZ])([^MLCZ]*)", data):
        numbers = [float(number) for number in arguments.split()]
        points = list(zip(numbers[::2], numbers[1::2], strict=True))
        if command == "M":
            lines.append(points)
        elif command == "C":
            lines[-1] += _curve(lines[-1][-1], *points)
        else:
            lines[-1] += points or lines[-1][:1]
    return lines


def _curve(*controls: Point) -> Iterator[Point]:
    for piece in range(1, _CURVE_PIECES + 1):
        t = piece / _CURVE_PIECES
        weights = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3)
        pulls = list(zip(weights, controls, strict=True))
        yield sum(w * x for w, (x, _) in pulls), sum(w * y for w, (_, y) in pulls)
