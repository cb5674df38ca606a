"""Visiting the guild on the moved die's quadrant."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement

from pbem.rules import refusals as no
from pbem.rules.components import GuildAction, Price
from pbem.rules.effects import Effect, GuildUsed
from pbem.rules.goods import MATERIALS, Goods, plus, tally
from pbem.rules.inventory import require_materials, require_rubles
from pbem.rules.market import visited_space
from pbem.rules.refusals import Illegal
from pbem.rules.state import Game, Turn
from pbem.rules.steps import UseGuild


@cache
def selections(terms: Price) -> tuple[tuple[str, ...], ...]:
    """Every choice of materials that meets the terms."""
    kinds = [material for material in MATERIALS if material in terms.of]
    return tuple(
        chosen
        for chosen in combinations_with_replacement(kinds, terms.materials)
        if (terms.mix != "alike" or len(set(chosen)) <= 1)
        and (terms.mix != "different" or len(set(chosen)) == len(chosen))
    )


def use_guild(game: Game, step: UseGuild) -> Iterator[Effect]:
    space = visited_space(game)
    action = game.guild_card_at(space).action(step.action)
    _require_open_visit(game.turn, step.action, action)
    if step.pay not in selections(action.pay):
        raise Illegal(no.WrongPayment(action.pay))
    if step.get not in selections(action.get):
        raise Illegal(no.WrongReward(action.get))
    require_rubles(game.mover, action.pay.rubles)
    paid, gained = tally(step.pay), tally(step.get)
    require_materials(game.mover, paid)
    if gained:
        _require_space_and_supply(game, paid, gained)
    yield GuildUsed(
        game.guild_at(space),
        step.action,
        paid=plus(paid, action.pay.fixed),
        gained=plus(gained, action.get.fixed),
    )


def _require_open_visit(turn: Turn, letter: str, action: GuildAction) -> None:
    if turn.guild_action is None:
        return
    if not turn.visiting_guild:
        raise Illegal(no.VisitOver())
    if turn.guild_action != letter:
        raise Illegal(no.OtherGuildAction(turn.guild_action))
    if not action.repeat:
        raise Illegal(no.NotRepeatable(letter))


def _require_space_and_supply(game: Game, paid: Goods, gained: Goods) -> None:
    if (count := sum(gained.values())) > (room := game.mover.room + sum(paid.values())):
        raise Illegal(no.NoRoom(count, room))
    for material, wanted in gained.items():
        if wanted > game.supply(material) + paid.get(material, 0):
            raise Illegal(no.SupplyShort(material))
