"""Apply an effect. Nothing is checked, so a later change of the rules cannot break a replay."""

from typing import Any

from msgspec.structs import replace

from pbem.rules import effects as fx
from pbem.rules.goods import materials_in, minus, plus
from pbem.rules.state import Die, Game, Turn, Workshop


def evolve(game: Game, effect: fx.Effect) -> Game:
    if isinstance(effect, fx.Exchange) and (effect.paid or effect.gained):
        game = _exchange(game, effect)
    match effect:
        case fx.DieMoved(die=die):
            dice = {**game.dice, die: Die(effect.space, game.dice[die].pips)}
            return replace(game, dice=dice, turn=replace(game.turn, action="market", die=die))
        case fx.TokenTaken():
            return _turn(game, taken=True, visiting_guild=False, deliveries=0)
        case fx.WorkshopUsed():
            return _turn(game, workshop_used=True, visiting_guild=False, deliveries=0)
        case fx.GuildUsed():
            return _turn(game, guild_action=effect.action, visiting_guild=True)
        case fx.MarkerMoved():
            return _player(game, effect.player, position=effect.to)
        case fx.DiceRolled():
            rolled = {die: Die(effect.space, pips) for die, pips in effect.pips.items()}
            return replace(game, dice={**game.dice, **rolled})
        case fx.TurnPassed():
            return replace(game, to_move=effect.to, turn=Turn(), turn_number=game.turn_number + 1)
        case fx.SectionClaimed():
            return _claim(game, effect)
        case fx.BuildBegun():
            return _turn(game, action="build")
        case fx.Delivered(section=name):
            delivered = plus(game.sections[name].delivered, effect.paid)
            return _section(_spend_deliveries(game, effect), name, delivered=delivered)
        case fx.SectionCompleted():
            return _section(game, effect.section, complete=True, delivered={})
        case fx.OrnamentPlaced():
            return _decorate(_spend_deliveries(game, effect), effect)
        case fx.EndTriggered():
            return replace(game, end_triggered_by=game.to_move)
        case fx.Cashed():
            return _turn(game, cashed=True)
        case fx.Rerolled():
            return _turn(game, rerolled=True)
        case fx.Penalised():
            return game
        case fx.GameScored():
            return replace(game, turn=Turn(), result=effect.result)


def _exchange(game: Game, effect: fx.Exchange) -> Game:
    change = minus(effect.gained, effect.paid)
    if deliveries := change.get("deliveries"):
        game = _turn(game, deliveries=game.turn.deliveries + deliveries)
    rubles = game.mover.rubles + change.get("rubles", 0)
    inventory = plus(game.mover.inventory, materials_in(change))
    return _player(game, game.to_move, rubles=rubles, inventory=inventory)


def _claim(game: Game, effect: fx.SectionClaimed) -> Game:
    workshops = {**game.mover.workshops, effect.slot: Workshop(effect.tile, effect.face_up)}
    game = _player(game, game.to_move, banners=game.mover.banners - 1, workshops=workshops)
    return _turn(_section(game, effect.section, owner=game.to_move, tile=None), action="claim")


def _decorate(game: Game, effect: fx.OrnamentPlaced) -> Game:
    game = _player(game, game.to_move, ornaments=minus(game.mover.ornaments, {effect.ornament: 1}))
    return _section(game, effect.section, ornament=game.to_move)


def _spend_deliveries(game: Game, effect: fx.Exchange) -> Game:
    return _turn(game, deliveries=game.turn.deliveries - sum(effect.paid.values()))


def _turn(game: Game, **changes: Any) -> Game:
    return replace(game, turn=replace(game.turn, **changes))


def _player(game: Game, colour: str, **changes: Any) -> Game:
    return replace(game, players={**game.players, colour: replace(game.players[colour], **changes)})


def _section(game: Game, name: str, **changes: Any) -> Game:
    return replace(game, sections={**game.sections, name: replace(game.sections[name], **changes)})
