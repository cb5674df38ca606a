"""Make a picture in the art's own paints by pasting shapes that were painted before.

Such a picture has no translucency, so a sprite's soft edge is blended beforehand with the paint
under its middle. Shapes that overlap each other belong in one `Group`.
"""

from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from threading import Lock
from typing import NamedTuple, cast

from msgspec.structs import replace
from PIL import Image, ImageColor

from pbem.games.cathedral.art.icons import ICONS
from pbem.games.cathedral.art.palette import PAINTS
from pbem.games.cathedral.art.raster import bounds, raster
from pbem.games.cathedral.art.shapes import Box, Drawing, Group, Icon, Path, Shape, Text

_MEMORY = 10_000_000  # bytes
_GREYS = ("#6b5a52", "#b3a69b")  # between ink and a pale ground; with one, letters are uneven
_COLOURS = list(dict.fromkeys([*PAINTS.values(), *_GREYS]))
_INDEX = {paint: _COLOURS.index(colour) for paint, colour in PAINTS.items()}
_VISIBLE = [255 * (alpha > 24) for alpha in range(256)]


class _Sprite(NamedTuple):
    image: Image.Image
    mask: Image.Image
    left: int
    top: int

    @property
    def size(self) -> int:
        return 2 * self.image.width * self.image.height + 1500  # with the objects around them


class SpriteCache(OrderedDict[tuple[Shape, float, int], _Sprite]):
    """Sprites by shape, scale and backdrop. When it is full, the longest unused make way."""

    _size = 0
    _lock = Lock()

    def sprite(self, shape: Shape, scale: float, backdrop: int) -> _Sprite:
        key = shape, scale, backdrop
        with self._lock:
            if (sprite := self.pop(key, None)) is None:
                sprite = _sprite(*key)
                self._size += sprite.size
            self[key] = sprite
            while self._size > _MEMORY:
                self._size -= self.popitem(last=False)[1].size
            return sprite


_cache = SpriteCache()


def stacked(panels: Sequence[Drawing], scale: float) -> Image.Image:
    """The panels one under another."""
    heights = [round(panel.height * scale) for panel in panels]
    picture = Image.new("P", (round(panels[0].width * scale), sum(heights)), _INDEX["paper"])
    picture.putpalette(_palette(_COLOURS))
    top = 0
    for panel, height in zip(panels, heights, strict=True):
        _paste(picture, panel.shapes, scale, top)
        top += height
    return picture


def _paste(picture: Image.Image, shapes: Iterable[Shape], scale: float, top: int) -> None:
    pixels = picture.load()
    assert pixels is not None
    for shape in shapes:
        x, y = 0, top
        if not isinstance(shape, Path):
            x, y = round(shape.x * scale), top + round(shape.y * scale)
            if isinstance(shape, Box) and shape.fill and not (shape.stroke or shape.radius):
                right, foot = (shape.x + shape.width) * scale, (shape.y + shape.height) * scale
                picture.paste(_INDEX[shape.fill], (x, y, round(right), top + round(foot)))
                continue
            shape = replace(shape, x=0, y=0)
        across, down = _middle(shape, scale)
        backdrop = cast(int, pixels[x + across, y + down])
        sprite = _cache.sprite(shape, scale, backdrop)
        picture.paste(sprite.image, (x + sprite.left, y + sprite.top), sprite.mask)


@lru_cache(maxsize=2048)
def _middle(shape: Shape, scale: float) -> tuple[int, int]:
    left, top, right, foot = bounds(shape)
    return round((left + right) / 2 * scale), round((top + foot) / 2 * scale)


def _sprite(shape: Shape, scale: float, backdrop: int) -> _Sprite:
    """Its soft edges get only its own paints and the greys. Any other would swell the file."""
    painted, left, top = raster(shape, scale)
    image = Image.new("RGB", painted.size, _COLOURS[backdrop])
    image.paste(painted, mask=painted)
    own = sorted(
        {backdrop, *map(_COLOURS.index, _GREYS), *(_INDEX[each] for each in _paints(shape))}
    )
    allowed = Image.new("P", (1, 1))
    allowed.putpalette(_palette(_COLOURS[index] for index in own))
    image = image.quantize(palette=allowed, dither=Image.Dither.NONE)
    mask = painted.getchannel("A").point(_VISIBLE, "1")
    return _Sprite(image.point(own + [backdrop] * (256 - len(own))), mask, left, top)


def _paints(shape: Shape) -> Iterator[str]:
    match shape:
        case Group() | Icon():
            for part in shape.shapes if isinstance(shape, Group) else ICONS[shape.name]:
                yield from _paints(part)
        case Text():
            yield shape.fill
        case _:
            yield from filter(None, (shape.fill, shape.stroke))


def _palette(colours: Iterable[str]) -> list[int]:
    return [level for colour in colours for level in ImageColor.getrgb(colour)]
