"""Moves, the board and the rules in words."""

import chess

from pbem.games.chess.notation import spelling
from pbem.games.chess.rules import COLOURS, Played, Position
from pbem.games.values import Names, TextBlock
from pbem.translator import Translator


def colour_label(words: Translator, colour: str) -> str:
    return (
        words.pgettext("chess", "White") if colour == "white" else words.pgettext("chess", "Black")
    )


def piece_name(words: Translator, letter: str) -> str:
    return {
        "p": words.pgettext("chess", "pawn"),
        "n": words.pgettext("chess", "knight"),
        "b": words.pgettext("chess", "bishop"),
        "r": words.pgettext("chess", "rook"),
        "q": words.pgettext("chess", "queen"),
        "k": words.pgettext("chess", "king"),
    }[letter.lower()]


def _as_object(words: Translator, letter: str) -> str:
    return {
        "p": words.pgettext("chess, taken or chosen", "a pawn"),
        "n": words.pgettext("chess, taken or chosen", "a knight"),
        "b": words.pgettext("chess, taken or chosen", "a bishop"),
        "r": words.pgettext("chess, taken or chosen", "a rook"),
        "q": words.pgettext("chess, taken or chosen", "a queen"),
    }[letter]


def label(words: Translator, played: Played) -> str:
    """Says what a move does, in lower case."""
    if not played.uci:
        return words._("claim a draw")
    if played.san.startswith("O-O"):
        is_long = played.san.startswith("O-O-O")
        return words._("castling long") if is_long else words._("castling short")
    facts = {
        "piece": piece_name(words, played.piece),
        "start": played.uci[:2],
        "end": played.uci[2:4],
    }
    if played.taken:
        taken = _as_object(words, played.taken)
        told = words._("{piece} from {start} takes {taken} on {end}", taken=taken, **facts)
    else:
        told = words._("{piece} from {start} to {end}", **facts)
    if played.en_passant:
        return words._("{piece} from {start} to {end}, taking en passant", **facts)
    if promotion := played.uci[4:]:
        return words._("{move}, and becomes {piece}", move=told, piece=_as_object(words, promotion))
    return told


def numbered(words: Translator, colour: str, played: Played) -> str:
    return f"{played.number}{'. ' if colour == 'white' else '…'}{spelling(words, played.san)}"


def tell(words: Translator, name: str, colour: str, played: Played) -> list[str]:
    if not played.uci:
        return [words._("{name} claims a draw.", name=name), ending_in_words(words, played)]
    facts = {"name": name, "move": numbered(words, colour, played), "what": label(words, played)}
    then = _consequence(words, played)
    return [words._("{name} plays {move}: {what}.", **facts), *filter(None, [then])]


def _consequence(words: Translator, played: Played) -> str:
    return ending_in_words(words, played) or (words._("Check.") if "+" in played.san else "")


def ending_in_words(words: Translator, played: Played | None) -> str:
    if played is None or not played.ending:
        return ""
    if not played.uci and played.ending == "repetition":
        return words._("The position occurs for the third time.")
    if played.ending == "no-progress":
        moves = 75 if played.uci else 50
        return words._("{n} moves have gone by without a capture or a pawn's move.", n=moves)
    return {
        "mate": words._("Checkmate."),
        "stalemate": words._("Stalemate."),
        "dead": words._("Neither side can give mate any more."),
        "repetition": words._("The position has occurred five times."),
    }[played.ending]


def last_move(words: Translator, position: Position) -> str:
    if (last := position.last) is None:
        return words._("No move has been played yet.")
    mover = COLOURS[position.turn == "white"]
    move = numbered(words, mover, last) if last.uci else label(words, last)
    return f"{words._('Last move: {move}.', move=move)} {_consequence(words, last)}".strip()


def board_in_words(
    words: Translator, position: Position, names: Names, you: str | None
) -> list[TextBlock]:
    board = position.board()
    heading = words._("You play White") if you == "white" else words._("You play Black")
    blocks = [TextBlock(heading if you else words._("Chess"), [last_move(words, position)])]
    blocks.append(TextBlock(words._("White in capitals"), _diagram(words, board, you), True))
    for colour in COLOURS[:: -1 if you == "black" else 1]:
        lines = [
            f"{piece_name(words, chess.piece_symbol(piece)).capitalize()}: "
            + ", ".join(sorted(map(chess.square_name, squares)))
            for piece in reversed(chess.PIECE_TYPES)
            if (squares := board.pieces(piece, colour == "white"))
        ]
        blocks.append(TextBlock(f"{colour_label(words, colour)} ({names[colour]})", lines))
    return blocks


def rows_for(you: str | None) -> list[list[chess.Square]]:
    """Gives the squares as this player faces them, from the far row."""
    rows = [[chess.square(file, rank) for file in range(8)] for rank in reversed(range(8))]
    return [row[::-1] for row in rows[::-1]] if you == "black" else rows


def _diagram(words: Translator, board: chess.Board, you: str | None) -> list[str]:
    """The last move's two squares stand in brackets."""
    last = board.peek() if board.move_stack else None

    def cell(square: chess.Square) -> str:
        piece = board.piece_at(square)
        letter = spelling(words, piece.symbol().upper()) if piece else "."
        letter = letter.lower() if piece and piece.color == chess.BLACK else letter
        is_marked = last and square in (last.from_square, last.to_square)
        return f"[{letter}]" if is_marked else f" {letter} "

    rows = rows_for(you)
    files = "  " + "".join(f" {chess.square_name(each)[0]} " for each in rows[0])
    lines = [f"{chess.square_name(row[0])[1]} {''.join(map(cell, row))}" for row in rows]
    return [each.rstrip() for each in (*lines, files)]


def rules_in_short(words: Translator) -> dict[str, list[str]]:
    return {
        words._("The aim of chess"): [
            words._(
                "White begins, and the players move in turn. A king that is attacked is in check, "
                "and no move may leave your own king so. If no move gets it out of check, that is "
                "mate, and you have lost."
            )
        ],
        words._("How the pieces move"): [
            words._(
                "The rook moves along a rank or file, the bishop along a diagonal, and the queen "
                "along either. The king moves one square. The knight jumps two squares one way and "
                "one to the side, and is the only piece that passes over others. A piece takes by "
                "moving onto an enemy's square."
            ),
            words._(
                "A pawn moves one square ahead, or two from its start, and takes one square "
                "diagonally ahead. Right after a pawn has moved two squares, an enemy pawn may "
                "take it as if it had moved one: that is en passant. On the last rank, a pawn is "
                "promoted to a queen, rook, bishop or knight."
            ),
            words._(
                "In castling, the king moves two squares towards a rook, and the rook goes to the "
                "square that it crossed. Neither may have moved before, nothing may stand between "
                "them, and the king may not be in check, or cross or reach an attacked square."
            ),
        ],
        words._("Draws and resigning"): [
            words._(
                "It is a draw by stalemate, when the player to move has no move and is not in "
                "check, and when neither side can give mate. You may claim a draw when a position "
                "occurs for the third time, or after fifty moves without a capture or a "
                "pawn's move."
            ),
            words._(
                "You may offer a draw at any time, and the offer stands until your opponent "
                "answers or moves. Resigning loses the game."
            ),
        ],
    }
