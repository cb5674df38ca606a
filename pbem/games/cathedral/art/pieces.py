"""Tiles, workshops and guild actions as icons."""

from collections.abc import Iterator

from msgspec import Struct

from pbem.games.cathedral.art.shapes import Box, Group, Icon, Shape, Text, recurring
from pbem.rules.components import GuildAction, Price, Tile
from pbem.rules.goods import MATERIALS, WHITE_SLOTS


class _Term(Struct, frozen=True):
    """So many of one of these icons."""

    amount: int
    icons: tuple[str, ...]
    mix: str = ""


def _terms(price: Price) -> list[_Term]:
    found = [_Term(amount, (kind,)) for kind, amount in price.fixed.items()]
    if price.materials:
        icons = ("any",) if price.of == MATERIALS else price.of
        mix = {"alike": "=", "different": "≠", None: ""}[price.mix]
        found.append(_Term(price.materials, icons, mix))
    return found


def formula(action: GuildAction) -> list[tuple[str, bool]]:
    """The action from left to right: each piece, and whether it names an icon or is text."""
    pieces = list(_side(action.pay))
    if pieces:
        pieces.append(("→", False))
    pieces += _side(action.get)
    return [*pieces, ("∞", False)] if action.repeat else pieces


def _side(price: Price) -> Iterator[tuple[str, bool]]:
    for index, term in enumerate(_terms(price)):
        if index:
            yield "+", False
        if term.mix and len(term.icons) == 1:
            yield from _joined(term.icons * term.amount, term.mix)
        else:
            yield str(term.amount), False
            yield from _joined(term.icons, "/")


def _joined(icons: tuple[str, ...], sign: str) -> Iterator[tuple[str, bool]]:
    for place, icon in enumerate(icons):
        if place:
            yield sign, False
        yield icon, True


def slot_icon(slot: str) -> str:
    return "die-white" if slot in WHITE_SLOTS else f"die-{slot}"


def tile_face(tile: Tile, x: float, y: float, size: float) -> Group:
    return Group(_tile(tile.die, tuple(tile.gives.items()), size), x, y)


@recurring
def _tile(die: str | None, gives: tuple[tuple[str, int], ...], size: float) -> Iterator[Shape]:
    yield Box(-size / 2, -size / 2, size, size, size / 6, fill="cream", stroke="timber")
    if die:
        yield Icon(f"die-{die}", 0, 0, size * 0.8)
        return
    units = [kind for kind, amount in gives for _ in range(amount)]
    if len(gives) == 1 and len(units) > 2:
        yield Icon(units[0], size * 0.2, -size * 0.18, size * 0.55)
        yield Text(-size * 0.42, size * 0.42, str(len(units)), size * 0.55, "black")
        return
    shown = units if len(units) <= 2 else [kind for kind, _ in gives]
    each = size * (0.8 if len(shown) == 1 else 0.62)
    for index, kind in enumerate(shown):
        shift = (index - (len(shown) - 1) / 2) * size * 0.28 / max(1, len(shown) - 1)
        yield Icon(kind, shift, shift, each)
