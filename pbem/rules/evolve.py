"""Apply an effect. Nothing is checked, so a later change of the rules cannot break a replay."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from pbem.rules import effects as fx
from pbem.rules.goods import MATERIALS, minus, plus
from pbem.rules.state import Die, Game, Turn, Workshop


def evolve(game: Game, effect: fx.Effect) -> Game:
    if isinstance(effect, fx.Exchange) and (effect.paid or effect.gained):
        game = _exchange(game, effect)
    return _CHANGES[type(effect)](game, effect)


def _exchange(game: Game, effect: fx.Exchange) -> Game:
    player = game.mover
    rubles, materials = player.rubles, {}
    for kind, amount in minus(effect.gained, effect.paid).items():
        if kind in MATERIALS:
            materials[kind] = amount
        elif kind == "rubles":
            rubles += amount
        elif kind == "deliveries":
            game = _turn(game, deliveries=game.turn.deliveries + amount)
    if not materials and rubles == player.rubles:
        return game
    inventory = plus(player.inventory, materials) if materials else player.inventory
    player = replace(player, rubles=rubles, inventory=inventory)
    return replace(game, players={**game.players, game.to_move: player})


def _move_die(game: Game, effect: fx.DieMoved) -> Game:
    dice = {**game.dice, effect.die: Die(effect.space, game.dice[effect.die].pips)}
    return replace(game, dice=dice, turn=replace(game.turn, action="market", die=effect.die))


def _roll(game: Game, effect: fx.DiceRolled) -> Game:
    rolled = {die: Die(effect.space, pips) for die, pips in effect.pips.items()}
    return replace(game, dice={**game.dice, **rolled})


def _pass_turn(game: Game, effect: fx.TurnPassed) -> Game:
    return replace(game, to_move=effect.to, turn=Turn(), turn_number=game.turn_number + 1)


def _deliver(game: Game, effect: fx.Delivered) -> Game:
    delivered = plus(game.sections[effect.section].delivered, effect.paid)
    return _section(_spend_deliveries(game, effect), effect.section, delivered=delivered)


def _claim(game: Game, effect: fx.SectionClaimed) -> Game:
    workshops = {**game.mover.workshops, effect.slot: Workshop(effect.tile, effect.face_up)}
    game = _player(game, game.to_move, banners=game.mover.banners - 1, workshops=workshops)
    return _turn(_section(game, effect.section, owner=game.to_move, tile=None), action="claim")


def _decorate(game: Game, effect: fx.OrnamentPlaced) -> Game:
    game = _player(game, game.to_move, ornaments=minus(game.mover.ornaments, {effect.ornament: 1}))
    return _section(_spend_deliveries(game, effect), effect.section, ornament=game.to_move)


def _spend_deliveries(game: Game, effect: fx.Exchange) -> Game:
    return _turn(game, deliveries=game.turn.deliveries - sum(effect.paid.values()))


def _turn(game: Game, **changes: Any) -> Game:
    return replace(game, turn=replace(game.turn, **changes))


def _player(game: Game, colour: str, **changes: Any) -> Game:
    return replace(game, players={**game.players, colour: replace(game.players[colour], **changes)})


def _section(game: Game, name: str, **changes: Any) -> Game:
    return replace(game, sections={**game.sections, name: replace(game.sections[name], **changes)})


# What each kind of effect changes besides goods. A `match` would try the kinds one by one.
_CHANGES: dict[type[fx.Effect], Callable[[Game, Any], Game]] = {
    fx.SectionClaimed: _claim,
    fx.BuildBegun: lambda game, _: _turn(game, action="build"),
    fx.Delivered: _deliver,
    fx.SectionCompleted: lambda game, it: _section(game, it.section, complete=True, delivered={}),
    fx.EndTriggered: lambda game, _: replace(game, end_triggered_by=game.to_move),
    fx.OrnamentPlaced: _decorate,
    fx.DieMoved: _move_die,
    fx.TokenTaken: lambda game, _: _turn(game, taken=True, visiting_guild=False, deliveries=0),
    fx.WorkshopUsed: lambda game, _: _turn(
        game, workshop_used=True, visiting_guild=False, deliveries=0
    ),
    fx.GuildUsed: lambda game, it: _turn(game, guild_action=it.action, visiting_guild=True),
    fx.Cashed: lambda game, _: _turn(game, cashed=True),
    fx.Rerolled: lambda game, _: _turn(game, rerolled=True),
    fx.Penalised: lambda game, _: game,
    fx.MarkerMoved: lambda game, it: _player(game, it.player, position=it.to),
    fx.DiceRolled: _roll,
    fx.TurnPassed: _pass_turn,
    fx.GameScored: lambda game, it: replace(game, turn=Turn(), result=it.result),
}
