"""Decide one step of a turn: its effects, or why it is illegal."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from pbem.rules import cathedral, guilds, market, steps
from pbem.rules import effects as fx
from pbem.rules import refusals as no
from pbem.rules.evolve import evolve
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
        moved = _marker_move(game, effect)
        game = evolve(game, effect)
        effects.append(effect)
        if moved:
            game = evolve(game, moved)
            effects.append(moved)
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
    if action := _WITHOUT_DICE.get(type(step)):
        return action(game, step)
    return _reroll(game, step, roll) if isinstance(step, steps.Reroll) else _end(game, roll)


def _marker_move(game: Game, effect: fx.Effect) -> fx.MarkerMoved | None:
    if isinstance(effect, fx.Exchange):
        colour, gained, paid = game.to_move, effect.gained, effect.paid
        recognition = gained.get("recognition", 0) - paid.get("recognition", 0)
        prestige = gained.get("prestige", 0) - paid.get("prestige", 0)
    elif isinstance(effect, fx.Penalised):
        colour, recognition, prestige = effect.player, -effect.recognition, 0
    else:
        return None
    if not recognition and not prestige:
        return None
    before = game.players[colour].position
    position = advance(game.components.track, before, recognition, prestige)
    return fx.MarkerMoved(colour, position) if position != before else None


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
    yield fx.Cashed(paid={"prestige": step.prestige}, gained={"rubles": rubles})


def _reroll(game: Game, step: steps.Reroll, roll: Roll) -> Iterator[fx.Effect]:
    if game.turn.rerolled:
        raise Illegal(no.AlreadyDone("reroll"))
    if not game.dice_at(step.space):
        raise Illegal(no.NoDiceThere(step.space))
    _require_prestige(game, 1)
    yield fx.Rerolled(step.space, paid={"prestige": 1})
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


_WITHOUT_DICE: dict[type[steps.Step], Callable[[Game, Any], Iterator[fx.Effect]]] = {
    steps.MoveDie: market.move_die,
    steps.Take: market.take,
    steps.UseWorkshop: market.use_workshop,
    steps.UseGuild: guilds.use_guild,
    steps.Claim: cathedral.claim,
    steps.Build: cathedral.build,
    steps.Decorate: cathedral.decorate,
    steps.Cash: _cash,
}
