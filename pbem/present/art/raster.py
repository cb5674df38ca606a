"""Paint shapes with Pillow, which does not smooth edges: draw large, then reduce."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from PIL import Image, ImageDraw

from pbem.present.art.icons import GRID, ICONS
from pbem.present.art.lettering import font
from pbem.present.art.palette import PAINTS
from pbem.present.art.shapes import Box, Disc, Drawing, Icon, Path, Point, Shape, Text

_OVERSAMPLING = 2
_CURVE_PIECES = 10
_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}


def raster(drawing: Drawing, scale: float) -> Image.Image:
    size = (round(side * scale) * _OVERSAMPLING for side in (drawing.width, drawing.height))
    canvas = Image.new("RGB", (next(size), next(size)), PAINTS["paper"])
    _Painter(canvas, scale * _OVERSAMPLING).paint(drawing.shapes)
    return canvas.reduce(_OVERSAMPLING)


@lru_cache(maxsize=512)
def _stamp(icon: str, pixels: int) -> Image.Image:
    canvas = Image.new("RGBA", (pixels * _OVERSAMPLING,) * 2)
    _Painter(canvas, canvas.width / GRID).paint(ICONS[icon])
    return canvas.reduce(_OVERSAMPLING)


class _Painter:
    def __init__(self, canvas: Image.Image, scale: float) -> None:
        self._canvas = canvas
        self._pen = ImageDraw.Draw(canvas)
        self._scale = scale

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

    def _pixels(self, length: float) -> int:
        return round(length * self._scale)

    def _rounded(self, shape: Box | Disc, edges: tuple[float, ...], radius: float) -> None:
        # SVG centres a stroke on the edge; Pillow keeps it inside.
        rim = shape.weight / 2 if shape.stroke else 0
        left, top, right, bottom = edges
        self._pen.rounded_rectangle(
            [self._pixels(edge) for edge in (left - rim, top - rim, right + rim, bottom + rim)],
            self._pixels(radius + rim) if radius else 0,
            fill=shape.fill and PAINTS[shape.fill],
            outline=shape.stroke and PAINTS[shape.stroke],
            width=self._pixels(shape.weight),
        )

    def _path(self, path: Path) -> None:
        for line in _lines(path.data):
            points = [(x * self._scale, y * self._scale) for x, y in line]
            if path.fill:
                self._pen.polygon(points, PAINTS[path.fill])
            if path.stroke:
                self._line(points, PAINTS[path.stroke], self._pixels(path.weight))

    def _line(self, points: list[Point], colour: str, width: int) -> None:
        self._pen.line(points, colour, width)
        if width > 4:  # round the joins and ends where it would show
            for point in points:
                self._pen.circle(point, width / 2 - 0.5, colour)

    def _text(self, text: Text) -> None:
        face = font(self._pixels(text.size), text.bold)
        place = (self._pixels(text.x), self._pixels(text.y))
        self._pen.text(place, text.text, PAINTS[text.fill], face, _ANCHORS[text.anchor])

    def _icon(self, icon: Icon) -> None:
        stamp = _stamp(icon.name, self._pixels(icon.size))
        corner = (self._pixels(icon.x - icon.size / 2), self._pixels(icon.y - icon.size / 2))
        self._canvas.paste(stamp, corner, stamp)


@lru_cache(maxsize=1024)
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
