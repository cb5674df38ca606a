"""A UCI engine, if the machine has one: Stockfish, or the program that `CHESS_ENGINE` names."""

import logging
import os
import shutil
from collections.abc import Sequence

import chess
from chess.engine import EngineError, Limit, SimpleEngine
from msgspec import Struct

from pbem.games.chess.rules import CLAIM, claim

_FOR_A_MOVE = Limit(time=1, depth=18)
_FOR_A_REVIEW = Limit(time=0.2, depth=12)

logger = logging.getLogger(__name__)


class Opinion(Struct, frozen=True):
    best: str  # empty if the game is over
    chances: float  # White's, from 0 to 1, with a draw as a half


def engine_path() -> str | None:
    """Debian puts Stockfish in a folder that is not on a service's path."""
    path = os.pathsep.join([*os.get_exec_path(), "/usr/games"])
    return shutil.which(os.environ.get("CHESS_ENGINE", "stockfish"), path=path)


def opinions(boards: Sequence[chess.Board], limit: Limit = _FOR_A_REVIEW) -> list[Opinion]:
    """Gives none if there is no engine or it fails, so that no game waits for it."""
    if not (path := engine_path()):
        return []
    try:
        with SimpleEngine.popen_uci(path) as engine:
            return [_opinion(engine, each, limit) for each in boards]
    except (EngineError, OSError, KeyError) as error:
        logger.warning("the chess engine %s failed: %r", path, error)
        return []


def _opinion(engine: SimpleEngine, board: chess.Board, limit: Limit) -> Opinion:
    if outcome := board.outcome():
        return Opinion("", 0.5 if outcome.winner is None else float(outcome.winner))
    found = engine.analyse(board, limit)
    chances = found["score"].white().wdl(model="lichess").expectation()
    return Opinion(board.san(found["pv"][0]), chances)


def strong_move(board: chess.Board) -> str | None:
    for opinion in opinions([board], _FOR_A_MOVE):
        own = opinion.chances if board.turn == chess.WHITE else 1 - opinion.chances
        return CLAIM if own <= 0.5 and claim(board) else opinion.best
    return None
