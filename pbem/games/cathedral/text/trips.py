"""The guild visits and paid pushes that are worth a line in a turn mail.

They are picked by what the player's own sections need, and not by the bot, which would be advice.
"""

from collections.abc import Iterator
from typing import TypeAlias

from pbem.rules import steps
from pbem.rules.goods import DICE, MATERIALS, Goods, plus, spread, tally
from pbem.rules.inventory import what_fits
from pbem.rules.market import (
    DICE_PER_SPACE,
    landing,
    may_push,
    token_yield,
    visited_space,
    working_slots,
)
from pbem.rules.options import guild_uses
from pbem.rules.state import Game
from pbem.rules.turn import decide, objection

Trip: TypeAlias = tuple[steps.Step, ...]  # a die's move, and what else must be said

MOST_PUSHES, FURTHEST_PUSH = 3, 3
_NEEDED, _SPARE = 3, 1  # what a material is worth, where a ruble is worth 1
_WORTH = {"rubles": 1, "recognition": 2, "prestige": 5}


def guild_visits(game: Game) -> Iterator[Trip]:
    """For each die, the visit that does most for the player, if any does something."""
    for die in DICE:
        trip = _with_workshop(game, steps.MoveDie(die))
        if (there := _arrival(game, trip)) and (visit := _best_visit(there)):
            yield (*trip, *visit)


def paid_pushes(game: Game) -> list[Trip]:
    """Those that are worth their price, and bring something that no unpaid move does."""
    unpaid = [_yield(game, steps.MoveDie(die)) for die in DICE]
    needs, worth = _all_needs(game), {}
    for die in (each for each in DICE if may_push(game, each)):
        for extra in range(1, min(game.mover.rubles, FURTHEST_PUSH) + 1):
            gained = _yield(game, push := steps.MoveDie(die, extra))
            if all(_exceeds(gained, other) for other in unpaid):
                worth[push] = _worth(game, needs, {"rubles": extra}, gained)
    best = sorted((push for push in worth if worth[push] > 0), key=lambda push: -worth[push])
    return [_with_workshop(game, push) for push in best[:MOST_PUSHES]]


def _exceeds(goods: Goods, other: Goods) -> bool:
    return any(n > other.get(kind, 0) for kind, n in goods.items())


def _yield(game: Game, move: steps.MoveDie) -> Goods:
    space = landing(game, move)
    dice = len({move.die, *game.dice_at(space)})
    offer = token_yield(game, space, dice) if dice <= DICE_PER_SPACE else {}
    return what_fits(game, offer, game.mover.room)


def _with_workshop(game: Game, move: steps.MoveDie) -> Trip:
    slots = working_slots(game, move.die)
    return (move, steps.UseWorkshop(slots[0])) if len(slots) > 1 else (move,)


def _arrival(game: Game, trip: Trip) -> Game | None:
    """The position with the yield taken and the workshop used."""
    move = trip[0]
    assert isinstance(move, steps.MoveDie)
    if objection(game, move):
        return None
    defaults: Trip = (steps.Take(), *map(steps.UseWorkshop, working_slots(game, move.die)[:1]))
    for step in (move, *defaults):
        game, _ = decide(game, step, None)
    return game


def _best_visit(game: Game) -> Trip:
    card = game.guild_card_at(visited_space(game))
    needs = _all_needs(game)
    worth: dict[Trip, int] = {}
    for letter in "ab":
        action = card.action(letter)
        delivery = _best_delivery(game, action.get.fixed.get("deliveries", 0))
        for use in guild_uses(game, letter):
            paid = plus(tally(use.pay), action.pay.fixed)
            gain = _worth(game, needs, paid, plus(tally(use.get), action.get.fixed))
            if delivery and not use.pay:
                worth[use, delivery] = gain + _NEEDED * len(delivery.materials)
            else:
                worth[(use,)] = gain
    useful = sorted((visit for visit in worth if worth[visit] > 0), key=lambda v: -worth[v])
    return next((visit for visit in useful if not objection(game, visit[0])), ())


def _best_delivery(game: Game, deliveries: int) -> steps.Build | None:
    """To the section that then lacks least."""
    lacking, held = {}, game.mover.inventory
    for name, needs in _needs(game).items() if deliveries else ():
        at_hand = spread({kind: min(n, held.get(kind, 0)) for kind, n in needs.items()})
        if materials := tuple(at_hand[:deliveries]):
            lacking[steps.Build(name, materials)] = sum(needs.values()) - len(materials)
    return min(lacking, key=lacking.__getitem__, default=None)


def _needs(game: Game) -> dict[str, Goods]:
    sections = game.sections.items()
    return {name: game.needs(each) for name, each in sections if each.owner == game.to_move}


def _all_needs(game: Game) -> Goods:
    return tally(kind for needs in _needs(game).values() for kind in spread(needs))


def _worth(game: Game, needs: Goods, paid: Goods, gained: Goods) -> int:
    worth, inventory = 0, game.mover.inventory
    for kind in paid.keys() | gained.keys():
        change = gained.get(kind, 0) - paid.get(kind, 0)
        if kind in MATERIALS:
            held, needed = inventory.get(kind, 0), needs.get(kind, 0)
            useful = min(held + change, needed) - min(held, needed)
            worth += _SPARE * change + (_NEEDED - _SPARE) * useful
        else:
            worth += _WORTH.get(kind, 0) * change
    return worth
