"""What a reply comes to. The server takes off courtesy and commands, and this reads the rest."""

from collections.abc import Sequence
from typing import ClassVar

import chess

from pbem.games.chess.notation import Refused, Wish, pushing, spelling, the_move, wishes_in
from pbem.games.chess.own_words import PHRASES, meaning, tokens_of, wishes_of
from pbem.games.chess.rules import CLAIM, Position, claim
from pbem.mail.reading.move_reader import MoveReader, Reading
from pbem.mail.reading.move_words import Clause, MoveWords, Role
from pbem.mail.reading.reply import Reply
from pbem.mail.reading.wording import Word, plain_words

_ROLES = {"": Role.NONE, "filler": Role.FILLER, "with": Role.FILLER, "from": Role.FILLER}
_LONGEST = 30  # words of a clause that is searched for a move


class ChessWords(MoveWords):
    """A mention is the number of a listed move, or the readings of a move in words or notation."""

    commands: ClassVar = {"plan": PHRASES.pattern("commands.plan", text=".+")}

    def role(self, word: str) -> Role:
        if word == "o" or wishes_in(word):
            return Role.PIECE
        return _ROLES.get(meaning(word), Role.PIECE)

    def clauses(self, sentence: list[list[Word]]) -> list[Clause]:
        words = [word for clause in sentence for word in clause]
        tokens = tokens_of(words)
        text = " ".join(tokens)
        if (listed := super().clauses(sentence)[0]).is_clear:
            return [listed]
        if text.isdecimal():  # a move's number, as in `12. Nf3`, which no list has
            return [Clause(text, (0,))]
        if text == "p":  # the end of `e.p.`
            return [Clause(text)]
        if wishes := wishes_of(tokens):
            return [Clause(text, (tuple(wishes),), is_firm=True)]
        return [Clause(text, _moves_among(tokens[:_LONGEST]), is_clear=False)]


def _moves_among(tokens: list[str]) -> tuple[tuple[Wish, ...], ...]:
    """Finds the moves in a clause that has other words too, taking the longest that fits."""
    for start in range(len(tokens)):
        for end in range(min(len(tokens), start + 8), start, -1):
            if wishes := wishes_of(tokens[start:end]):
                return (tuple(wishes), *_moves_among(tokens[end:]))
    return ()


class ChessReader(MoveReader):
    position: Position

    def move_words(self) -> ChessWords:
        return ChessWords([each.label] for each in self.listed)

    def read(self, reply: Reply) -> Reading:
        board, mentions = self.position.board(), _mentions(reply)
        if not mentions:
            return self.read_nothing(reply)
        found = [self._read_one(board, each) for each in dict.fromkeys(mentions)]
        if len(found) > 1:
            moves = (move for each in found for move in each.candidates or (each.move,) if move)
            return Reading(
                refusal=self.words._("Reply with one move."), candidates=tuple(dict.fromkeys(moves))
            )
        is_doubtful = reply.doubts or reply.is_hesitant
        return Reading(found[0].move) if found[0].move and is_doubtful else found[0]

    def read_answer(self, reply: Reply, asked: Sequence[str]) -> Reading:
        """A piece alone, as in `the queen`, may tell the moves apart that we asked about."""
        said = {meaning(word) for e in reply.passages for word in plain_words(e.text)} - {"filler"}
        board = self.position.board()
        for piece in (e for e in chess.PIECE_TYPES if said == {chess.piece_name(e)}):
            moves = {each: board.parse_san(each) for each in asked if each != CLAIM}
            fitting = [
                san
                for san, e in moves.items()
                if piece == (e.promotion or board.piece_type_at(e.from_square))
            ]
            if len(fitting) == 1:
                return Reading(fitting[0])
        return self.read(reply)

    def _read_one(self, board: chess.Board, mention: int | tuple[Wish, ...]) -> Reading:
        if isinstance(mention, int):
            if not mention:
                return Reading(refusal=Refused("unreadable").explain(self.words))
            return Reading(
                self.title.preview(self.position, self.listed[mention - 1].move).notation, True
            )
        if mention[0].special == "claim" and claim(board):
            return Reading(CLAIM, is_certain=True)
        try:
            return Reading(board.san(self._choose(board, mention)), is_certain=True)
        except Refused as refusal:
            return Reading(refusal=refusal.explain(self.words), candidates=refusal.candidates)

    def _choose(self, board: chess.Board, wishes: Sequence[Wish]) -> chess.Move:
        """Chooses between the readings of a first letter that may be a file or a piece."""
        fitting = [each for each in wishes if pushing(each).moves(board)] or wishes[:1]
        if fitting[1:] and self._is_in_doubt(*fitting):
            moves = [board.san(move) for each in fitting for move in pushing(each).moves(board)]
            if not {spelling(self.words, each) for each in moves} <= {e.move for e in self.listed}:
                raise Refused("ambiguous", moves)  # once they are listed, the case tells them apart
        return the_move(board, fitting[0])

    def _is_in_doubt(self, as_written: Wish, other: Wish) -> bool:
        """A phone makes capitals by itself. A small `d` is a queen only where that is a D."""
        if as_written.piece is None:  # it names the whole square
            return False
        if as_written.piece != chess.PAWN:
            return other.to is not None and other.file != chess.square_file(other.to)
        return other.piece == chess.BISHOP or spelling(self.words, "Q") == "D"

    def read_nothing(self, reply: Reply) -> Reading:
        return Reading(refusal=Refused("unreadable").explain(self.words))


def _mentions(reply: Reply) -> list[int | tuple[Wish, ...]]:
    """The plain ones, if there are any. A number just before a move is that move's."""
    clauses = []
    for passage in reply.passages:
        named = [each for each in passage.clauses if each.mentions]
        is_numbered = len(named) > 1 and named[0].text.isdecimal() and not named[1].text.isdecimal()
        clauses += named[is_numbered:]
    clauses = [each for each in clauses if each.is_clear] or clauses
    return [mention for each in clauses for mention in each.mentions]
