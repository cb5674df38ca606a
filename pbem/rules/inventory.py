"""Paying from an inventory and filling it."""

from pbem.rules.goods import MATERIALS, TOKENS, Goods
from pbem.rules.refusals import Illegal, TooFewMaterials, TooFewRubles
from pbem.rules.state import Game, Player


def require_rubles(player: Player, price: int) -> None:
    if price > player.rubles:
        raise Illegal(TooFewRubles(price, player.rubles))


def require_materials(player: Player, materials: Goods, section: str | None = None) -> None:
    for material, wanted in materials.items():
        if wanted > (held := player.inventory.get(material, 0)):
            raise Illegal(TooFewMaterials(material, wanted, held, section))


def what_fits(game: Game, offer: Goods, room: int) -> Goods:
    """As much of an offer as there is room and supply for."""
    fitting = {}
    for kind in sorted(offer, key=TOKENS.index) if len(offer) > 1 else offer:
        amount = offer[kind]
        if kind in MATERIALS:
            amount = min(amount, room, game.supply(kind))
            room -= amount
        if amount:
            fitting[kind] = amount
    return fitting
