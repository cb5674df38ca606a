"""What a player should know before pressing Play."""

from collections.abc import Iterator

from pbem.games.cathedral.narrator import Narrator
from pbem.games.cathedral.text.totals import missed
from pbem.notation.moves import Move
from pbem.rules import effects as fx
from pbem.rules import steps
from pbem.rules.evolve import evolve
from pbem.rules.state import Game

_LAPSES = (fx.TokenTaken, fx.WorkshopUsed, fx.TurnPassed, fx.GameScored)


def drawbacks(words: Narrator, game: Game, move: Move) -> Iterator[str]:
    if lost := missed(move.effects):
        yield words._("You lose {goods} for lack of room or supply.", goods=words.goods(lost))
    if unspent := _unspent_deliveries(game, move):
        yield words.ngettext("{n} delivery goes unspent.", "{n} deliveries go unspent.", unspent)
    if any(isinstance(effect, fx.EndTriggered) for effect in move.effects):
        yield words._("This triggers the end: it is your last turn, and the others get one more.")
    elif game.end_triggered_by and steps.End() in move.steps:
        yield words._("This is your last turn of the game.")


def _unspent_deliveries(game: Game, move: Move) -> int:
    unspent = 0
    for effect in move.effects:
        if isinstance(effect, _LAPSES):
            unspent += game.turn.deliveries
        game = evolve(game, effect)
    return unspent
