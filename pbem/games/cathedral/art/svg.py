"""Paint shapes as SVG, with no style attribute, so that a strict content policy allows it."""

from collections.abc import Iterable
from functools import cache, lru_cache

from markupsafe import Markup, escape

from pbem.games.cathedral.art.icons import GRID, ICONS
from pbem.games.cathedral.art.palette import PAINTS, THEMED
from pbem.games.cathedral.art.shapes import Box, Disc, Group, Icon, Path, Shape, Text


def svg(shapes: Iterable[Shape]) -> Markup:
    """The inside of an <svg>, on a page that also holds `icon_sheet`."""
    return Markup("".join(map(_element, shapes)))


@cache
def icon_sheet() -> Markup:
    return Markup().join(
        Markup('<symbol id="art-{0}" viewBox="0 0 {1} {1}">{2}</symbol>').format(
            name, GRID, svg(shapes)
        )
        for name, shapes in ICONS.items()
    )


@lru_cache(maxsize=1024)
def _element(shape: Shape) -> str:
    match shape:
        case Icon(name, x, y, size):
            place = _numbers(x=x - size / 2, y=y - size / 2, width=size, height=size)
            return f'<use href="#art-{name}" {place}/>'
        case Group(shapes, x, y):
            return f'<g transform="translate({x:g} {y:g})">{svg(shapes)}</g>'
        case Text():
            return _text(shape)
        case Box(x, y, width, height, radius):
            outline = f"rect {_numbers(x=x, y=y, width=width, height=height, rx=radius)}"
        case Disc(x, y, radius):
            outline = f"circle {_numbers(cx=x, cy=y, r=radius)}"
        case Path(data):
            outline = f'path d="{data}"'
    return f"<{outline} {_paint(shape.fill, shape.stroke, shape.weight)}/>"


def _text(text: Text) -> str:
    font = f'font-size="{text.size:g}" font-weight="{700 if text.bold else 400}"'
    place = f'{_numbers(x=text.x, y=text.y)} text-anchor="{text.anchor}"'
    return f"<text {place} {font} {_paint(text.fill)}>{escape(text.text)}</text>"


def _numbers(**attributes: float) -> str:
    return " ".join(f'{name}="{round(value, 1):g}"' for name, value in attributes.items())


def _paint(fill: str | None, stroke: str | None = None, weight: float = 1) -> str:
    attributes = f'fill="{PAINTS[fill] if fill else "none"}"'
    if stroke:
        attributes += f' stroke="{PAINTS[stroke]}" stroke-width="{weight:g}"'
    uses = (("fill", fill), ("stroke", stroke))
    themed = " ".join(f"{use}-{paint}" for use, paint in uses if paint in THEMED)
    return f'{attributes} class="{themed}"' if themed else attributes
