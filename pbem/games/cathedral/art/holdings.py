"""One player's own board: inventory, purse, workshops and ornaments."""

from collections.abc import Iterator

from pbem.games.cathedral.art.pieces import slot_icon, tile_face
from pbem.games.cathedral.art.shapes import Box, Drawing, Group, Icon, Shape, Text, recurring
from pbem.rules.goods import SLOTS, spread
from pbem.rules.state import BANNERS_OUTSIDE_INVENTORY, INVENTORY_PLACES, Game, Player

_LEFT = 8
_PLACE = 27
_SLOT = 45


def holdings(game: Game, player: Player) -> Drawing:
    shapes: list[Shape] = [*_wells(), *_inventory(player), *_spares(player)]
    shapes += [Icon("rubles", 338, 16, 25), Text(323, 22, str(player.rubles), 18, anchor="end")]
    for index, slot in enumerate(SLOTS):
        shapes.append(_workshop(game, player, slot, _LEFT + _SLOT * index))
    return Drawing(66, tuple(shapes))


@recurring
def _wells() -> Iterator[Shape]:
    lefts = (_PLACE * place for place in range(INVENTORY_PLACES))
    places = (Box(x, 3, _PLACE - 2, 26, 4, fill="well", stroke="line") for x in lefts)
    yield Group(tuple(places), _LEFT)
    well = Box(0, 34, _SLOT - 2, 29, 5, fill="well", stroke="line")
    for index, slot in enumerate(SLOTS):
        yield Group((well, Icon(slot_icon(slot), 8.5, 48.5, 15)), _LEFT + _SLOT * index)


def _inventory(player: Player) -> Iterator[Shape]:
    for place, material in enumerate(spread(player.inventory)):
        yield Icon(material, _LEFT + _PLACE * place + 12.5, 16, 22)
    for place in range(player.capacity, INVENTORY_PLACES):
        yield Icon(f"banner-{player.colour}", _LEFT + _PLACE * place + 12.5, 16, 21)


def _workshop(game: Game, player: Player, slot: str, x: float) -> Shape:
    workshop = player.workshops.get(slot)
    if workshop is None:
        price = Text(28, 53, str(game.components.workshops[slot]), 12, "faint", "end", False)
        return Group((price, Icon("rubles", 35, 49, 11)), x)
    if workshop.face_up:
        return tile_face(game.components.tiles[workshop.tile], x + 29, 48.5, 24)
    return Icon("tile-back", x + 29, 48.5, 25)


def _spares(player: Player) -> Iterator[Shape]:
    for index in range(min(player.banners, BANNERS_OUTSIDE_INVENTORY)):
        yield Icon(f"banner-{player.colour}", 287, 10 + 12 * index, 14)
    ornaments = [kind for kind, count in player.ornaments.items() for _ in range(count)]
    for index, ornament in enumerate(ornaments):
        yield Icon(ornament, 290 + 18 * index, 49, 18)
