"""Decide one step of a turn: its effects, or why it is illegal."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from pbem.rules import cathedral, guilds, market, steps
from pbem.rules import effects as fx
from pbem.rules import refusals as no
from pbem.rules.evolve import evolve
from pbem.rules.goods import goods, minus
from pbem.rules.refusals import Illegal, Reason
from pbem.rules.scoring import score
from pbem.rules.state import Game
from pbem.rules.track import advance, spendable_prestige

RUBLES_PER_PRESTIGE = 2

# Gives the new pips of the die with this colour. Without one, dice keep their pips: a preview.
Roll: TypeAlias = Callable[[str], int] | None


def decide(game: Game, step: steps.Step, roll: Roll = None) -> tuple[Game, list[fx.Effect]]:
    """The position after a step, and the effects that lead there. Raises `Illegal`."""
    effects: list[fx.Effect] = []
    for effect in _effects(game, step, roll):
        for each in (effect, *_marker_moves(game, effect)):
            game = evolve(game, each)
            effects.append(each)
    return game, effects


def objection(game: Game, step: steps.Step) -> Reason | None:
    """Why the step is illegal, if it is. Every check comes before a step's first effect."""
    try:
        next(_effects(game, step, None))
    except Illegal as illegal:
        return illegal.reason
    return None


def _effects(game: Game, step: steps.Step, roll: Roll) -> Iterator[fx.Effect]:
    if game.result:
        raise Illegal(no.GameOver())
    match step:
        case steps.MoveDie():
            return market.move_die(game, step)
        case steps.Take():
            return market.take(game, step)
        case steps.UseWorkshop():
            return market.use_workshop(game, step)
        case steps.UseGuild():
            return guilds.use_guild(game, step)
        case steps.Claim():
            return cathedral.claim(game, step)
        case steps.Build():
            return cathedral.build(game, step)
        case steps.Decorate():
            return cathedral.decorate(game, step)
        case steps.Cash():
            return _cash(game, step)
        case steps.Reroll():
            return _reroll(game, step, roll)
        case steps.End():
            return _end(game, roll)


def _marker_moves(game: Game, effect: fx.Effect) -> Iterator[fx.MarkerMoved]:
    if isinstance(effect, fx.Penalised):
        player, recognition, prestige = game.players[effect.player], -effect.recognition, 0
    elif isinstance(effect, fx.Exchange):
        change = minus(effect.gained, effect.paid)
        player = game.mover
        recognition, prestige = change.get("recognition", 0), change.get("prestige", 0)
    else:
        return
    position = advance(game.components.track, player.position, recognition, prestige)
    if position != player.position:
        yield fx.MarkerMoved(player.colour, position)


def prestige_to_spend(game: Game) -> int:
    return spendable_prestige(game.components.track, game.mover.position)


def _require_prestige(game: Game, wanted: int) -> None:
    if wanted > prestige_to_spend(game):
        raise Illegal(no.TooLittlePrestige(wanted, prestige_to_spend(game)))


def _cash(game: Game, step: steps.Cash) -> Iterator[fx.Effect]:
    if game.turn.cashed:
        raise Illegal(no.AlreadyDone("cash"))
    if step.prestige < 1:
        raise Illegal(no.CashesNothing())
    if step.prestige > 1 and not game.rules.cashes_any_amount:
        raise Illegal(no.CashesOnlyOne())
    _require_prestige(game, step.prestige)
    rubles = RUBLES_PER_PRESTIGE * step.prestige
    yield fx.Cashed(paid=goods(prestige=step.prestige), gained=goods(rubles=rubles))


def _reroll(game: Game, step: steps.Reroll, roll: Roll) -> Iterator[fx.Effect]:
    if game.turn.rerolled:
        raise Illegal(no.AlreadyDone("reroll"))
    if not game.dice_at(step.space):
        raise Illegal(no.NoDiceThere(step.space))
    _require_prestige(game, 1)
    yield fx.Rerolled(step.space, paid=goods(prestige=1))
    yield from _roll_space(game, step.space, roll)


def _roll_space(game: Game, space: int, roll: Roll) -> Iterator[fx.Effect]:
    if roll:
        yield fx.DiceRolled(space, {die: roll(die) for die in game.dice_at(space)})


def _end(game: Game, roll: Roll) -> Iterator[fx.Effect]:
    if game.turn.action is None:
        raise Illegal(no.NoAction())
    if game.turn.die:
        yield from _roll_space(game, market.visited_space(game), roll)
    following = next_player(game)
    if following == game.end_triggered_by:
        yield fx.GameScored(score(game))
    else:
        yield fx.TurnPassed(following)


def next_player(game: Game) -> str:
    colours = list(game.players)
    return colours[(colours.index(game.to_move) + 1) % len(colours)]
