"""Chess as the server sees it."""

from collections.abc import Sequence
from typing import Any, ClassVar

from pbem.games.chess import bot, text
from pbem.games.chess.board import Board, Turn, board_view, picture, presses
from pbem.games.chess.engine import engine_path, strong_move
from pbem.games.chess.notation import Refused, spelling, the_move, wishes_in
from pbem.games.chess.pgn import Pgn
from pbem.games.chess.planning import Conditionals
from pbem.games.chess.reader import ChessReader
from pbem.games.chess.review import EngineReviewer
from pbem.games.chess.rules import CLAIM, COLOURS, Played, Position, claim, decide, describe
from pbem.games.interface import Duel
from pbem.games.values import Dice, Move, Names, Offer, Setup, TextBlock
from pbem.translator import Translator


class Chess(Duel[Position]):
    label = "Chess"
    colours = COLOURS
    bot_names = ("Caissa", "Philidor")
    effect_type = Played
    has_dice = False
    offers_in_mail = False
    planner = Conditionals()
    reviewer = EngineReviewer() if engine_path() else None
    exporters: ClassVar = {"pgn": Pgn()}
    reader = ChessReader

    def begin(self, setup: Setup, deal: None) -> Position:
        return Position()

    def play(self, position: Position, text: str, dice: Dice) -> Move:
        """Takes notation by its case: `bxc3` is the pawn's move, and `Bxc3` the bishop's."""
        board, wishes = position.board(), wishes_in(text)
        if not wishes:
            raise Refused("unreadable")
        claimed = claim(board) if wishes[0].special == "claim" else None
        played = claimed or decide(board, the_move(board, wishes[0]))
        return Move(played.san, (played,))

    def apply(self, position: Position, effect: Played) -> Position:
        return position.after(effect)

    def to_move(self, position: Position) -> str | None:
        return None if position.ending else position.turn

    def winners(self, position: Position) -> tuple[str, ...]:
        if position.ending == "mate":
            return tuple(each for each in COLOURS if each != position.turn)
        return COLOURS if position.ending else ()

    def offers(self, words: Translator, position: Position) -> list[Offer]:
        board = position.board()
        moves = sorted((describe(board, each) for each in board.legal_moves), key=lambda e: e.uci)
        moves += filter(None, [claim(board)])
        return [Offer(each.san, text.label(words, each).capitalize()) for each in moves]

    def easy_move(self, position: Position) -> str:
        return bot.easy_move(position.board())

    def bot_move(self, position: Position) -> str:
        return strong_move(position.board()) or bot.careful_move(position.board())

    def state(self, position: Position) -> dict[str, Any]:
        moves = [each.san for each in position.played if each.uci]
        return {"fen": position.board().fen(), "moves": moves, "ending": position.ending or None}

    # Words

    def tell(
        self, words: Translator, names: Names, colour: str, effects: Sequence[Played]
    ) -> list[str]:
        return text.tell(words, names[colour], colour, effects[0])

    def colour_label(self, words: Translator, colour: str) -> str:
        return text.colour_label(words, colour)

    def credit(self, words: Translator) -> str:
        return words._("The pieces were drawn by Colin M. L. Burnett (GFDL, BSD or GPL).")

    def rules_in_short(self, words: Translator) -> dict[str, list[str]]:
        return text.rules_in_short(words)

    def spelling(self, words: Translator, move: str) -> str:
        return spelling(words, move)

    def example_move(self, words: Translator, position: Position | None = None) -> str:
        """It is the same in every position, so that it is never advice."""
        return spelling(words, "Nf6" if position and position.turn == "black" else "Nf3")

    def how_to_write(self, words: Translator) -> str:
        return words._(
            "Write the piece's letter and its square, like “Nf3”: K is the king, Q the queen, R a "
            "rook, B a bishop and N a knight. A pawn has no letter: “e4”, “exd5”, “e8=Q”. Castling "
            "is “O-O” or “O-O-O”. Two squares will do too: “g1-f3”. These are your moves now:"
        )

    def notation_help(self, words: Translator, position: Position) -> list[Offer]:
        return [Offer(spelling(words, e.move), e.label) for e in self.offers(words, position)]

    def turn_notes(self, words: Translator, position: Position) -> list[str]:
        board = position.board()
        notes = [words._("You are in check.")] if board.is_check() else []
        if claim(board):
            notes.append(
                words._("You may end the game with “{move}”.", move=spelling(words, CLAIM))
            )
        return notes

    def tie_break(self, words: Translator, position: Position) -> str:
        return text.ending_in_words(words, position.last)

    def text(
        self, words: Translator, position: Position, names: Names, you: str | None
    ) -> list[TextBlock]:
        return text.board_in_words(words, position, names, you)

    # Pictures and pages

    def svg(self, words: Translator, position: Position, you: str | None) -> str:
        return picture(position, you)

    def board(
        self,
        words: Translator,
        position: Position,
        names: Names,
        you: str | None,
        before: Position | None,
    ) -> Board:
        return board_view(words, position, names, you, self.text(words, position, names, you))

    def turn(
        self,
        words: Translator,
        position: Position,
        names: Names,
        draft: str,
        before: Position | None,
    ) -> Turn:
        """A draft is the square of a piece that can move, or else a move."""
        board, you, draft = position.board(), position.turn, draft.strip()
        chosen = next((at for at, name in presses(board, None).items() if name == draft), None)
        refusal, choices = "", self.labelled(words, position, [CLAIM] if claim(board) else [])
        blocks = self.text(words, position, names, you)
        prompt = words._("Press a piece, and then its square.")
        if chosen is not None:
            piece = text.piece_name(words, str(board.piece_at(chosen))).capitalize()
            prompt = words._("{piece} on {square}: press where it goes.", piece=piece, square=draft)
        elif draft:
            try:
                move = self.preview(position, draft)
                after = board_view(words, position.after(move.effects[0]), names, you, blocks)
                return Turn(after, draft, move.notation, self.tell(words, names, you, move.effects))
            except Refused as refused:
                choices = self.labelled(words, position, refused.candidates)
                if refused.cause == "ambiguous":
                    prompt = words._("Which of these?")
                else:
                    refusal = refused.explain(words)
        view = board_view(words, position, names, you, blocks, presses(board, chosen), chosen)
        typed = draft if chosen is None else ""
        return Turn(view, typed, refusal=refusal, prompt=prompt, choices=choices)
