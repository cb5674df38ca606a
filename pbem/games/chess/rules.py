"""A position is the list of moves so far. The library knows what is legal in it."""

from typing import Literal, TypeAlias

import chess
from msgspec import Struct

Ending: TypeAlias = Literal["", "mate", "stalemate", "dead", "repetition", "no-progress"]

COLOURS = ("white", "black")
CLAIM = "claim draw"  # the one move that moves no piece


class Played(Struct, frozen=True, omit_defaults=True):
    """The one effect of a move. It holds all that is needed to tell it."""

    san: str
    number: int
    uci: str = ""  # empty for a claim
    piece: str = ""  # as a letter in lower case, like the next
    taken: str = ""
    en_passant: bool = False
    ending: Ending = ""


class Position(Struct, frozen=True):
    played: tuple[Played, ...] = ()
    start: str = chess.STARTING_FEN

    @property
    def last(self) -> Played | None:
        return self.played[-1] if self.played else None

    @property
    def ending(self) -> Ending:
        return self.last.ending if self.last else ""

    @property
    def turn(self) -> str:
        return COLOURS[(len(self.played) + (" b " in self.start)) % 2]

    def after(self, played: Played) -> "Position":
        return Position((*self.played, played), self.start)

    def board(self) -> chess.Board:
        """Gives a new board, which the caller may change."""
        board = chess.Board(self.start)
        for each in self.played:
            if each.uci:
                board.push(chess.Move.from_uci(each.uci))
        return board


def taken_by(board: chess.Board, move: chess.Move) -> chess.PieceType | None:
    return chess.PAWN if board.is_en_passant(move) else board.piece_type_at(move.to_square)


def describe(board: chess.Board, move: chess.Move, ending: Ending = "") -> Played:
    piece, taken = board.piece_type_at(move.from_square), taken_by(board, move)
    letters = [chess.piece_symbol(each) if each else "" for each in (piece, taken)]
    is_en_passant = board.is_en_passant(move)
    return Played(
        board.san(move),
        board.fullmove_number,
        move.uci(),
        letters[0],
        letters[1],
        is_en_passant,
        ending,
    )


def decide(board: chess.Board, move: chess.Move) -> Played:
    board.push(move)
    ending = _ending(board)
    board.pop()
    return describe(board, move, ending)


def _ending(board: chess.Board) -> Ending:
    """These end a game with no claim."""
    if not any(board.legal_moves):
        return "mate" if board.is_check() else "stalemate"
    if board.is_insufficient_material() or _is_walled_off(board):
        return "dead"
    if board.is_seventyfive_moves():
        return "no-progress"
    return "repetition" if board.is_fivefold_repetition() else ""


def claim(board: chess.Board) -> Played | None:
    """A draw may be claimed in the position as it stands, or in one that a move would bring."""
    if board.can_claim_fifty_moves():
        return Played(CLAIM, board.fullmove_number, ending="no-progress")
    # A third time takes eight moves by turns, and the last may be the one that is not yet made.
    if board.halfmove_clock >= 7 and board.can_claim_threefold_repetition():
        return Played(CLAIM, board.fullmove_number, ending="repetition")
    return None


def _is_walled_off(board: chess.Board) -> bool:
    """Says whether only kings and locked pawns are left, and neither king can win a pawn."""
    if board.occupied != board.kings | board.pawns or board.has_legal_en_passant():
        return False
    for colour, ahead in ((chess.WHITE, 8), (chess.BLACK, -8)):
        own, theirs = board.pieces(chess.PAWN, colour), board.pieces(chess.PAWN, not colour)
        guarded = {square for pawn in theirs for square in board.attacks(pawn)}
        if any(pawn + ahead not in own | theirs or pawn in guarded for pawn in own):
            return False
        reached = list(board.pieces(chess.KING, colour))
        for square in reached:
            steps = (each for each in chess.SQUARES if chess.square_distance(square, each) == 1)
            reached += [e for e in steps if not (e in reached or e in guarded or e in own)]
        if not theirs.isdisjoint(reached):
            return False
    return True
