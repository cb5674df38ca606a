"""Algebraic notation, with English or Czech letters or with figurines."""

import re
from collections.abc import Sequence
from typing import Literal

import chess
from msgspec import Struct
from msgspec.structs import replace

from pbem.games.chess.rules import CLAIM, taken_by
from pbem.games.values import IllegalMove
from pbem.translator import Translator

# No letter means one piece in English and another in Czech, so anyone may use either.
_PIECES = {
    letter: piece
    for letters in ("PNBRQK", "PJSVDK", "♙♘♗♖♕♔", "♟♞♝♜♛♚")
    for letter, piece in zip(letters, chess.PIECE_TYPES, strict=True)
}
_LETTERS = "".join(_PIECES)
_NUMBER = re.compile(r"\A\s*[1-9]\d*(?:[\s.…]+|(?=[^\d\s]))")
_SILENT = re.compile(r"[\s.!=/()–—\ufe0f-]")
_END = r"[+#]{0,2}(?:ep?)?[+#]{0,2}"
_CASTLING = re.compile(rf"[o0](?P<more>[o0]{{1,2}}){_END}", re.IGNORECASE)
_MOVE = re.compile(
    r"(?P<file>[a-h])?(?P<rank>[1-8])?(?P<takes>[x×:])?(?P<to>[a-h][1-8])"
    rf"(?P<promotion>[{_LETTERS}])?{_END}",
    re.IGNORECASE | re.ASCII,
)
_CLAIMS = ("claimdraw", "reklamujiremízu")


class Wish(Struct, frozen=True):
    """All that a player has said of a move. None is for what they left open."""

    piece: chess.PieceType | None = None
    file: int | None = None
    rank: int | None = None
    to: chess.Square | None = None
    takes: bool = False
    taken: chess.PieceType | None = None
    promotion: chess.PieceType | None = None
    special: Literal["", "short", "long", "castling", "claim"] = ""

    def fits(self, board: chess.Board, move: chess.Move) -> bool:
        if self.special:
            side = "short" if board.is_kingside_castling(move) else "long"
            return board.is_castling(move) and self.special in (side, "castling")
        taken = taken_by(board, move)
        return (
            self.to in (None, move.to_square)
            and self.piece in (None, board.piece_type_at(move.from_square))
            and self.file in (None, chess.square_file(move.from_square))
            and self.rank in (None, chess.square_rank(move.from_square))
            and self.promotion in (None, move.promotion)
            and self.taken in (None, taken)
            and (taken is not None or not self.takes)
        )

    def moves(self, board: chess.Board) -> list[chess.Move]:
        return [each for each in board.legal_moves if self.fits(board, each)]


def wishes_in(text: str) -> list[Wish]:
    """Reads notation. A `b` or `d` may be a file or a piece, and what its case says comes first."""
    text = _SILENT.sub("", _NUMBER.sub("", text))
    if text.lower() in _CLAIMS:
        return [Wish(special="claim")]
    if castling := _CASTLING.fullmatch(text):
        return [Wish(special="long" if castling["more"][1:] else "short")]
    with_piece = _wish(_PIECES[text[0].upper()], text[1:]) if text[:1].upper() in _PIECES else None
    wishes = [each for each in (_wish(None, text), with_piece) if each]
    return wishes[::-1] if text[:1].isupper() else wishes


def _wish(piece: chess.PieceType | None, text: str) -> Wish | None:
    if not (found := _MOVE.fullmatch(text)):
        return None
    file, rank, takes = found["file"], found["rank"], bool(found["takes"])
    if piece is None and rank and not file:
        return None
    is_pawn = piece is None and not rank and (file or not takes)
    return Wish(
        chess.PAWN if is_pawn else piece,
        chess.FILE_NAMES.index(file.lower()) if file else None,
        int(rank) - 1 if rank else None,
        chess.parse_square(found["to"].lower()),
        takes,
        promotion=_PIECES[found["promotion"].upper()] if found["promotion"] else None,
    )


def pushing(wish: Wish) -> Wish:
    """A pawn whose file is not named goes straight ahead, unless it is said to take."""
    is_push = wish.piece == chess.PAWN and wish.file is None and not wish.takes
    return (
        replace(wish, file=chess.square_file(wish.to)) if is_push and wish.to is not None else wish
    )


def spelling(words: Translator, text: str) -> str:
    """Puts a move or a plan into the reader's notation."""
    if text == CLAIM:
        return words.pgettext("chess", "claim draw")
    # Translators: the letters of the pawn, knight, bishop, rook, queen and king
    letters = words.pgettext("chess", "PNBRQK")
    text = text.replace("O-O-O", words.pgettext("chess", "O-O-O"))
    text = text.replace("O-O", words.pgettext("chess", "O-O"))
    text = re.sub(r"=(\w)", lambda found: words.pgettext("chess", "={piece}", piece=found[1]), text)
    text = text.replace("if ", f"{words.pgettext('chess', 'if')} ")
    text = text.replace(" then ", f" {words.pgettext('chess', 'then')} ")
    return text.translate(str.maketrans("PNBRQK", letters))


class Refused(IllegalMove):
    """Its arguments are the cause, and the moves that may have been meant."""

    def __init__(self, cause: str, candidates: Sequence[str] = ()) -> None:
        super().__init__(cause)
        self.cause, self.candidates = cause, tuple(candidates)
        self.code = cause if cause in ("unreadable", "ambiguous") else "illegal"

    def explain(self, words: Translator) -> str:
        moves = words.one_of(spelling(words, each) for each in self.candidates)
        return {
            "unreadable": words._("Write one move, like “e4”, “Nf3” or “O-O”."),
            "ambiguous": words._("That could be {moves}.", moves=moves),
            "no-capture": words._("That move would take nothing."),
            "in-check": words._("You are in check, and that move does not get you out of it."),
            "into-check": words._("That move would leave your king in check."),
            "no-castling": words._(
                "You cannot castle there now. King and rook must be unmoved with nothing between "
                "them, and the king may not be in check, or cross or reach an attacked square."
            ),
            "no-claim": words._(
                "No draw can be claimed: the position does not occur a third time, and fifty "
                "moves have not gone by without a capture or a pawn's move."
            ),
            "impossible": words._("None of your pieces can make that move."),
        }[self.cause]


def the_move(board: chess.Board, wish: Wish) -> chess.Move:
    """Gives the one move that fits, or raises `Refused`."""
    moves = pushing(wish).moves(board)
    if len(moves) == 1:
        return moves[0]
    if moves:
        raise Refused("ambiguous", [board.san(each) for each in moves])
    if wish.special:
        raise Refused("no-claim" if wish.special == "claim" else "no-castling")
    if any(pushing(wish).fits(board, each) for each in board.pseudo_legal_moves):
        raise Refused("in-check" if board.is_check() else "into-check")
    near = [
        board.san(each) for each in replace(wish, takes=False).moves(board) if wish.to is not None
    ]
    raise Refused("no-capture" if near and wish.takes else "impossible", near)
