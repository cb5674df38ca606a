"""One player's own board: inventory, purse, workshops and ornaments."""

from collections.abc import Iterator

from pbem.present.art.pieces import slot_icon, tile_face
from pbem.present.art.shapes import Box, Drawing, Icon, Shape, Text
from pbem.rules.goods import SLOTS, spread
from pbem.rules.state import BANNERS_OUTSIDE_INVENTORY, INVENTORY_PLACES, Game, Player

_LEFT = 8
_PLACE = 27
_SLOT = 45


def holdings(game: Game, player: Player) -> Drawing:
    shapes = [*_inventory(player), *_spares(player)]
    shapes += [Icon("rubles", 338, 16, 25), Text(323, 22, str(player.rubles), 18, anchor="end")]
    for index, slot in enumerate(SLOTS):
        shapes += _workshop(game, player, slot, _LEFT + _SLOT * index)
    return Drawing(66, tuple(shapes))


def _inventory(player: Player) -> Iterator[Shape]:
    materials = spread(player.inventory)
    for place in range(INVENTORY_PLACES):
        x = _LEFT + _PLACE * place
        yield Box(x, 3, _PLACE - 2, 26, 4, fill="well", stroke="line")
        if place < len(materials):
            yield Icon(materials[place], x + 12.5, 16, 22)
        elif place >= player.capacity:
            yield Icon(f"banner-{player.colour}", x + 12.5, 16, 21)


def _workshop(game: Game, player: Player, slot: str, x: float) -> Iterator[Shape]:
    yield Box(x, 34, _SLOT - 2, 29, 5, fill="well", stroke="line")
    yield Icon(slot_icon(slot), x + 8.5, 48.5, 15)
    workshop = player.workshops.get(slot)
    if workshop is None:
        yield Text(x + 28, 53, str(game.components.workshops[slot]), 12, "faint", "end", False)
        yield Icon("rubles", x + 35, 49, 11)
    elif workshop.face_up:
        yield from tile_face(game.components.tiles[workshop.tile], x + 29, 48.5, 24)
    else:
        yield Icon("tile-back", x + 29, 48.5, 25)


def _spares(player: Player) -> Iterator[Shape]:
    for index in range(min(player.banners, BANNERS_OUTSIDE_INVENTORY)):
        yield Icon(f"banner-{player.colour}", 287, 10 + 12 * index, 14)
    ornaments = [kind for kind, count in player.ornaments.items() for _ in range(count)]
    for index, ornament in enumerate(ornaments):
        yield Icon(ornament, 290 + 18 * index, 49, 18)
