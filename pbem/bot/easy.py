"""An opponent for newcomers: it plays plain turns, and thinks of nothing beyond this one."""

from pbem.bot.evaluation import PATIENT_ROUNDS, Judge
from pbem.bot.planner import THOROUGH, Care, Planner
from pbem.bot.weights import GREEDY
from pbem.notation.writing import write_move
from pbem.rules import steps
from pbem.rules.state import Game

PLAIN = Care(furthest_push=0, landings=5, guild_steps=0, beam=1, fine_points=False)


def easy_move(game: Game) -> str:
    """A legal move that ends the turn. The position alone decides it."""
    best = Planner(Judge(game, GREEDY), THOROUGH if _may_be_stuck(game) else PLAIN).turns(game)[0]
    return write_move((*best.steps, steps.End()))


def _may_be_stuck(game: Game) -> bool:
    """Only a guild empties an inventory of the wrong things, so plain turns may never finish."""
    return not game.mover.room or game.turn_number > PATIENT_ROUNDS * len(game.players)
