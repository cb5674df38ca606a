"""A bot that needs nothing installed. It counts material, and looks a little ahead."""

import random

import chess

from pbem.games.chess.rules import CLAIM, claim, taken_by

_VALUES = dict(zip(chess.PIECE_TYPES, (100, 310, 320, 500, 900, 0), strict=True))
_MATE = 100_000
_FEW_PIECES = 10
_CENTRAL = [
    6 - int(abs(chess.square_file(each) - 3.5)) - int(abs(chess.square_rank(each) - 3.5))
    for each in chess.SQUARES
]
_LIKES_THE_CENTRE = dict(zip(chess.PIECE_TYPES, (4, 8, 5, 1, 1, -8), strict=True))


def easy_move(board: chess.Board) -> str:
    """It sees a mate in one, but often overlooks what the answer to its move would take."""
    return _best(board, depth=0, captures=random.choice((0, 1, 1)), noise=60)


def careful_move(board: chess.Board) -> str:
    is_late = len(board.piece_map()) <= _FEW_PIECES
    return _best(board, depth=2 if is_late else 1, captures=4, noise=6)


def _best(board: chess.Board, depth: int, captures: int, noise: int) -> str:
    best, choice = -2 * _MATE, chess.Move.null()
    for move in _ordered(board, list(board.legal_moves)):
        bonus = random.randint(0, noise)
        board.push(move)
        is_drawish = board.is_repetition(2) or board.is_insufficient_material()
        score = 0 if is_drawish else -_search(board, depth, captures, -2 * _MATE, bonus - best)
        board.pop()
        if score + bonus > best:
            best, choice = score + bonus, move
    return CLAIM if best <= noise and claim(board) else board.san(choice)


def _search(board: chess.Board, depth: int, captures: int, floor: int, ceiling: int) -> int:
    """Gives the score for the side to move. Past `depth`, it follows so many captures."""
    if not any(board.legal_moves):
        return -_MATE - 100 * depth if board.is_check() else 0
    if depth:
        moves = list(board.legal_moves)
    else:
        floor = max(floor, _worth(board, board.turn) - _worth(board, not board.turn))
        moves = list(board.generate_legal_captures()) if captures else []
    for move in _ordered(board, moves):
        if floor >= ceiling:
            break
        board.push(move)
        score = -_search(board, max(depth - 1, 0), captures - (not depth), -ceiling, -floor)
        board.pop()
        floor = max(floor, score)
    return floor


def _ordered(board: chess.Board, moves: list[chess.Move]) -> list[chess.Move]:
    return sorted(moves, key=lambda move: -(taken_by(board, move) or 0))


def _worth(board: chess.Board, colour: chess.Color) -> int:
    is_late = board.occupied.bit_count() <= _FEW_PIECES or not board.queens
    worth = 0
    for piece, value in _VALUES.items():
        liking = 10 if is_late and piece == chess.KING else _LIKES_THE_CENTRE[piece]
        for square in board.pieces(piece, colour):
            worth += value + liking * _CENTRAL[square]
            if piece == chess.PAWN and is_late:
                worth += 10 * chess.square_rank(square if colour else chess.square_mirror(square))
    if board.occupied_co[not colour].bit_count() == 1:  # a bare king is to be hunted down
        worth -= 12 * chess.square_manhattan_distance(*chess.SquareSet(board.kings))
    return worth
