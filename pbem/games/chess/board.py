"""The board for a page, where a piece and a square are pressed, and its picture for a mail."""

import re
from functools import cache

import chess
import chess.svg
from msgspec import Struct

from pbem.games.chess.rules import Position
from pbem.games.chess.text import piece_name, rows_for
from pbem.games.values import Names, Offer, TextBlock
from pbem.translator import Translator

_PAINT = {
    "square light": "#f0dfc0",
    "square dark": "#b58863",
    "square light lastmove": "#f3e27a",
    "square dark lastmove": "#cdb13c",
    "margin": "#4a3328",
    "coord": "#fdf1d8",
}


class Square(Struct, frozen=True):
    name: str
    piece: str  # its letter, a capital for White
    label: str  # for a screen reader
    marks: list[str]
    draft: str | None  # the draft that a press leads to


class Board(Struct, frozen=True):
    rows: list[list[Square]]
    sides: list[tuple[str, str]]  # colour and name, the far side first
    text: list[TextBlock]
    drawings: str
    scores: dict[str, int] = {}
    has_news: bool = False


class Turn(Struct, frozen=True):
    board: Board
    text: str  # the draft
    move: str = ""  # the move that it comes to
    story: list[str] = []
    refusal: str = ""
    prompt: str = ""  # what to press next
    choices: list[Offer] = []


def picture(position: Position, you: str | None) -> str:
    board = position.board()
    return chess.svg.board(
        board,
        orientation=you != "black",
        lastmove=board.peek() if board.move_stack else None,
        check=board.king(board.turn) if board.is_check() else None,
        colors=_PAINT,
    )


@cache
def _drawings() -> str:
    """The library's pieces as symbols. The pages allow no `style`, so each becomes attributes."""
    symbols = ""
    for letter in "PNBRQKpnbrqk":
        drawn = chess.svg.piece(chess.Piece.from_symbol(letter))
        inner = drawn[drawn.index(">") + 1 : drawn.rindex("</svg>")]
        symbols += f'<symbol id="piece-{letter}" viewBox="0 0 45 45">{inner}</symbol>'
    symbols = re.sub(r' class="[^"]*"', "", symbols)
    return re.sub(r'style="([^"]*)"', lambda style: _as_attributes(style[1]), symbols)


def _as_attributes(style: str) -> str:
    return " ".join(
        f'{name}="{value}"' for name, value in re.findall(r"([\w-]+):\s*([^;]+)", style)
    )


def board_view(
    words: Translator,
    position: Position,
    names: Names,
    you: str | None,
    text: list[TextBlock],
    drafts: dict[chess.Square, str] | None = None,
    chosen: chess.Square | None = None,
) -> Board:
    """`drafts` are the squares that can be pressed, and `chosen` is the one that has been."""
    board, drafts = position.board(), drafts or {}
    last = board.peek() if board.move_stack else None

    def square(at: chess.Square) -> Square:
        piece, name, draft = board.piece_at(at), chess.square_name(at), drafts.get(at)
        is_king = piece == chess.Piece(chess.KING, board.turn)
        marks = {
            "dark": (chess.square_file(at) + chess.square_rank(at)) % 2 == 0,
            "last": last and at in (last.from_square, last.to_square),
            "check": is_king and board.is_check(),
            "chosen": at == chosen,
            "target": draft and len(draft) > 2,
        }
        said = [name, _piece_label(words, piece) if piece else ""]
        said += [words._("in check")] if marks["check"] else []
        said += [words._("move here")] if marks["target"] else []
        shown = [mark for mark, holds in marks.items() if holds]
        return Square(
            name, piece.symbol() if piece else "", ", ".join(filter(None, said)), shown, draft
        )

    colours = ("white", "black") if you == "black" else ("black", "white")
    rows = [[square(each) for each in row] for row in rows_for(you)]
    return Board(rows, [(each, names[each]) for each in colours], text, _drawings())


def _piece_label(words: Translator, piece: chess.Piece) -> str:
    name = piece_name(words, piece.symbol())
    if piece.color == chess.WHITE:
        return words._("White's {piece}", piece=name)
    return words._("Black's {piece}", piece=name)


def presses(board: chess.Board, chosen: chess.Square | None) -> dict[chess.Square, str]:
    """Gives the draft that each square leads to. Pressing the chosen piece again lets go of it."""
    drafts = {move.from_square: move.uci()[:2] for move in board.legal_moves}
    if chosen is not None:
        drafts |= {e.to_square: e.uci()[:4] for e in board.legal_moves if e.from_square == chosen}
        drafts[chosen] = ""
    return drafts
