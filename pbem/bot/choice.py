"""Choosing a move: the best few turns are played onwards, and the one that fares best wins."""

import random
import time
from collections.abc import Iterator
from itertools import islice
from statistics import fmean
from typing import TypeAlias

from msgspec import Struct

from pbem.bot.evaluation import Judge, rounds_overdue
from pbem.bot.planner import HASTY, THOROUGH, Line, Planner
from pbem.bot.weights import GREEDY, TUNED
from pbem.notation.writing import write_move
from pbem.rules import steps
from pbem.rules.goods import DICE
from pbem.rules.state import Game
from pbem.rules.turn import decide, next_player

WORK = 1400  # steps tried while looking ahead; the round of futures in hand is always finished
SECONDS = 1.0
MOST_CANDIDATES = 4
CLOSE = 2  # points; a turn further behind at first sight is not played onwards
STEPS_PER_TURN = 40  # roughly, in a plain turn of an imagined future
FIRST_IMPRESSION = 0.2  # the part of a verdict that is the turn's own value
DECIDING_THE_GAME = 20  # points for winning by triggering the end now, or against losing so

Rolls: TypeAlias = list[dict[str, int]]  # for each turn, the pips of any die rolled after it


class _Candidate(Struct):
    line: Line
    total: float = 0.0  # of its verdicts so far


def greedy_move(game: Game) -> str:
    """The best-valued whole turn, with no look ahead."""
    return _notation(Planner(Judge(game, GREEDY), THOROUGH).turns(game)[0])


def choose_move(game: Game, work: int = WORK, seconds: float = SECONDS) -> str:
    """A legal move that ends the turn. Unless `seconds` run out, the position alone decides it."""
    deadline = time.monotonic() + seconds
    # The tuned weights, and the wish to win, would both keep a lost game going for ever.
    weights, stake = (GREEDY, 0) if rounds_overdue(game) else (TUNED, DECIDING_THE_GAME)
    judge = Judge(game, weights)
    entrants, turns_ahead = _affordable(work, len(game.players))
    lines = _shortlist(game, Planner(judge, THOROUGH).turns(game), entrants)
    field = [_Candidate(line) for line in lines]
    planner = Planner(judge, HASTY)
    for rolls in _imagined_rolls(game, turns_ahead):
        if len(field) == 1 or planner.steps_tried >= work:
            break
        for candidate in field:  # all meet the same dice, so that luck cancels out
            if time.monotonic() >= deadline:
                return _notation(field[0].line)
            candidate.total += _verdict(game, candidate.line, rolls, planner, judge, stake)
        field.sort(key=lambda candidate: candidate.total, reverse=True)
        del field[max(2, round(entrants * (1 - planner.steps_tried / work))) :]
    return _notation(field[0].line)


def advantage(game: Game, line: Line, other: Line, futures: int) -> float:
    """By about how many points one turn beats another, when both meet the same imagined dice."""
    judge = Judge(game, TUNED)
    planner = Planner(judge, HASTY)
    return fmean(
        _verdict(game, line, rolls, planner, judge, stake=0)
        - _verdict(game, other, rolls, planner, judge, stake=0)
        for rolls in islice(_imagined_rolls(game, 2 * len(game.players)), futures)
    )


def _affordable(work: int, players: int) -> tuple[int, int]:
    """How many candidates to follow, and for how many turns: two rounds, or one on little work."""
    futures = work // (2 * players * STEPS_PER_TURN)
    return (min(futures, MOST_CANDIDATES), 2 * players) if futures >= 2 else (2, players)


def _shortlist(game: Game, lines: list[Line], size: int) -> list[Line]:
    """The best turns that differ in more than detail, with and without triggering the end."""
    if game.end_triggered_by == next_player(game):  # the last turn of all is valued exactly
        return lines[:1]
    distinct: dict[object, Line] = {}
    for line in lines:
        if len(distinct) == size or line.value < lines[0].value - CLOSE:
            break
        distinct.setdefault(_gist(line.game), line)
    best = list(distinct.values())
    for ending in {True, False} - {_triggers_end(game, line) for line in best}:
        best += [line for line in lines if _triggers_end(game, line) == ending][:1]
    return best


def _gist(game: Game) -> object:
    if game.turn.die:
        return game.turn.die, game.dice[game.turn.die].space
    return tuple((each.owner, each.complete, each.ornament) for each in game.sections.values())


def _triggers_end(game: Game, line: Line) -> bool:
    return line.game.end_triggered_by != game.end_triggered_by


def _imagined_rolls(game: Game, turns_ahead: int) -> Iterator[Rolls]:
    chance = random.Random(repr((game.turn_number, [game.dice[die] for die in DICE])))
    while True:
        yield [{die: chance.randint(1, 6) for die in DICE} for _ in range(turns_ahead + 1)]


def _verdict(
    game: Game, line: Line, rolls: Rolls, planner: Planner, judge: Judge, stake: float
) -> float:
    """How the turn fares in one future, seen after each of the mover's next turns."""
    colour = game.to_move
    future = list(_played_on(line, rolls, planner))
    if result := future[-1].result:
        outlook = judge.value(future[-1], colour)
        if _triggers_end(game, line):
            outlook += stake * (1 if colour in result.winners else -1)
    else:
        seats = len(game.players)
        outlook = fmean(judge.value(each, colour) for each in future[seats::seats])
    # Without the first impression, finishing next turn would always look as good as finishing now.
    return FIRST_IMPRESSION * line.value + (1 - FIRST_IMPRESSION) * outlook


def _played_on(line: Line, rolls: Rolls, planner: Planner) -> Iterator[Game]:
    """The position after this turn, and after each that follows."""
    game, _ = decide(line.game, steps.End(), rolls[0].__getitem__)
    yield game
    for roll in rolls[1:]:
        if game.result:
            return
        game, _ = decide(planner.turns(game)[0].game, steps.End(), roll.__getitem__)
        yield game


def _notation(line: Line) -> str:
    return write_move((*line.steps, steps.End()))
