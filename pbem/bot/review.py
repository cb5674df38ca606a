"""The turns of a game that cost each player most, by the bot's reckoning."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from math import inf

from msgspec import Struct

from pbem.bot.choice import advantage, choose_move
from pbem.bot.evaluation import Judge
from pbem.bot.planner import HASTY, Line, Planner
from pbem.bot.weights import TUNED
from pbem.notation.moves import play
from pbem.rules import steps
from pbem.rules.state import Game
from pbem.rules.turn import decide

TURNS_SHOWN = 3
SUSPECTS = 4  # of each player's turns, the worst at first sight, which are then played onwards
FUTURES = 2
SMALLEST_LOSS = 0.5  # anything less is within the noise of the estimate


class CostlyTurn(Struct, frozen=True):
    after_moves: int  # the turn began after this many of the game's moves
    played: tuple[str, ...]  # two moves if the player stopped to see a reroll
    better: str  # a whole turn, from the same position
    loss: float  # in points of the final lead


class _Turn(Struct, frozen=True):
    after_moves: int
    start: Game
    played: tuple[str, ...]
    line: Line


def costliest_turns(moves: Iterable[tuple[Game, str]]) -> dict[str, tuple[CostlyTurn, ...]]:
    """Up to three for each colour that moved, worst first.

    `moves` gives every move of the game in order, each after the position it was played in.
    """
    turns: dict[str, list[_Turn]] = {}
    for turn in _whole_turns(moves):
        turns.setdefault(turn.start.to_move, []).append(turn)
    return {colour: _costliest(own) for colour, own in turns.items()}


def _whole_turns(moves: Iterable[tuple[Game, str]]) -> Iterator[_Turn]:
    after_moves = 0
    for _, parts in groupby(moves, key=lambda move: move[0].turn_number):
        positions, played = zip(*parts, strict=True)
        if steps.End() in play(positions[-1], played[-1]).steps:  # a game can be abandoned mid-turn
            yield _Turn(after_moves, positions[0], played, _line(positions[-1], played[-1]))
        after_moves += len(played)


def _line(game: Game, text: str) -> Line:
    """The move up to its `end`, so that the dice rolled after it count for nothing."""
    taken, after = play(game, text).steps[:-1], game
    for step in taken:
        after, _ = decide(after, step)
    return Line(taken, after, Judge(game, TUNED).value(after, game.to_move))


def _costliest(turns: list[_Turn]) -> tuple[CostlyTurn, ...]:
    suspects = sorted(turns, key=_loss_at_first_sight, reverse=True)[:SUSPECTS]
    judged = sorted(map(_judged, suspects), key=lambda turn: turn.loss, reverse=True)
    return tuple(turn for turn in judged[:TURNS_SHOWN] if turn.loss >= SMALLEST_LOSS)


def _loss_at_first_sight(turn: _Turn) -> float:
    return Planner(Judge(turn.start, TUNED), HASTY).turns(turn.start)[0].value - turn.line.value


def _judged(turn: _Turn) -> CostlyTurn:
    better = choose_move(turn.start, seconds=inf)  # so that every host gives the same review
    loss = advantage(turn.start, _line(turn.start, better), turn.line, FUTURES)
    return CostlyTurn(turn.after_moves, turn.played, better, round(loss, 1))
