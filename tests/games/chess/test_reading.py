"""What a reply comes to, from its text to the move, with no server."""

import chess
import pytest

from pbem.mail.commands.patterns import PATTERNS
from pbem.mail.reading.body import Body
from pbem.mail.reading.move_reader import reader_of
from pbem.mail.reading.reply import Sender, read_reply
from tests.games.chess.playing import CHESS, CZECH, ENGLISH, position_after

START = position_after()
OPEN = position_after("e4 e5 Nf3 Nc6 Bb5 a6")
PINNED = position_after("d4 Nf6 c4 e6 Nc3 Bb4 Bd2 Bxc3")  # a pawn and a bishop can take on c3
CENTRE = position_after("e4 e5 d4 d6 Qh5 a6")  # a pawn and the queen can take on e5
PASSANT = position_after("e4 a6 e5 d5")
PROMOTING = position_after(start="3r3k/4P3/8/8/8/8/8/K7 w - - 0 1")


def outcome(position, text, words=ENGLISH):
    reader = reader_of(words, CHESS, position)
    reply = read_reply(Body(text), PATTERNS, Sender(("Anna", "Boris")), reader.move_words())
    reading = reader.read(reply)
    if not reading.move:
        return "refused", *sorted(reading.candidates)
    if not reading.is_certain or reply.requests:
        return "asked", reading.move
    return "played" if reader.is_exact(reply, reading.move) else "held", reading.move


@pytest.mark.parametrize(
    ("position", "move", "texts"),
    [
        (
            START,
            "e4",
            "e4|E4|e2-e4|e2e4|e2 e4|1. e4|1.e4|e4!|e4 please|Hi Boris,\ne4\n\nThanks, Anna",
        ),
        (START, "Nf3", "Nf3|nf3|NF3|Jf3|Ng1-f3|g1f3|♘f3|1.Nf3|N f3|Ahoj, Jf3 :)"),
        (START, "b4", "b4|B4"),
        (position_after("e4"), "Nf6", "12...Nf6|1... Nf6|1…Jf6"),
        (position_after("e4"), "e5", "1...e5|1. ... e5"),
        (OPEN, "O-O", "O-O|0-0|o-o|4. 0-0|10.0-0|Hi, O-O|e1g1"),
        (OPEN, "Bxc6", "Bxc6|Sxc6|S:c6|Bc6|B×c6|Bb5xc6"),
        (PINNED, "Bxc3", "Bd2xc3|Sxc3"),
        (PINNED, "bxc3", "b2xc3"),
        (CENTRE, "dxe5", "dxe5"),
        (PASSANT, "exd6", "exd6|exd6 e.p.|exd6ep|ed6"),
        (PROMOTING, "e8=Q+", "e8=Q|e8Q|e8D|e8=D|e8=Q+|e7e8q|e8(Q)"),
        (PROMOTING, "exd8=N", "exd8=N|exd8J"),
    ],
)
def test_notation_is_played_at_once(position, move, texts):
    found = {text: outcome(position, text) for text in texts.split("|")}
    assert found == dict.fromkeys(found, ("played", move))


@pytest.mark.parametrize(
    ("position", "move", "texts"),
    [
        (START, "Nf3", "knight to f3|I play Nf3|jezdec f3|jezdcem na f3|knight to f3 from g1"),
        (START, "e4", "pawn to e4|I'll play e4|e2 to e4|hraju e4|tak e4|pěšec z e2 na e4"),
        (OPEN, "O-O", "castle|castle kingside|short castling|malá rošáda|mala rosada"),
        (OPEN, "Bxc6", "bishop takes knight|take on c6 with the bishop|beru jezdce|bxc6"),
        (OPEN, "Nxe5", "knight takes e5|beru jezdcem na e5|jezdec bere pěšce"),
        (PROMOTING, "e8=R+", "pawn to e8, promote to a rook|e8 rook|e8 věž"),
    ],
)
def test_own_words_are_held(position, move, texts):
    found = {text: outcome(position, text) for text in texts.split("|")}
    assert found == dict.fromkeys(found, ("held", move))


@pytest.mark.parametrize(
    "text",
    [
        "e4?",
        "not e4",
        "maybe e4",
        "e4\nor maybe not",
        "e4 was my idea",
        "Knight\ne4",
        "🐴 e4",
        "No. e4",
    ],
)
def test_doubt_asks(text):
    assert outcome(START, text) == ("asked", "e4")


@pytest.mark.parametrize(
    ("position", "text", "words", "candidates"),
    [
        (PINNED, "bxc3", ENGLISH, ("Bxc3", "bxc3")),
        (PINNED, "Bxc3", ENGLISH, ("Bxc3", "bxc3")),
        (CENTRE, "Dxe5", ENGLISH, ("Qxe5+", "dxe5")),
        (PINNED, "take on c3", ENGLISH, ("Bxc3", "bxc3")),
        (CENTRE, "dxe5", CZECH, ("Qxe5+", "dxe5")),
        (position_after("d4 d5 Nf3 Nf6"), "Nd2", ENGLISH, ("Nbd2", "Nfd2")),
        (PROMOTING, "e8", ENGLISH, ("e8=B", "e8=N", "e8=Q+", "e8=R+")),
        (START, "e4 or d4", ENGLISH, ("d4", "e4")),
        (START, "e4\nd4", ENGLISH, ("d4", "e4")),
        (START, "Nxf3", ENGLISH, ("Nf3",)),
        (START, "bishop to f3", ENGLISH, ()),
        (START, "1", ENGLISH, ()),
        (START, "1-0", ENGLISH, ()),
        (OPEN, "velká rošáda", CZECH, ()),
    ],
)
def test_what_is_not_one_move_is_refused_with_the_choices(position, text, words, candidates):
    assert outcome(position, text, words) == ("refused", *candidates)


@pytest.mark.slow
@pytest.mark.parametrize("words", [ENGLISH, CZECH], ids=["en", "cs"])
def test_no_spelling_of_a_move_is_taken_for_a_word_or_for_another_move(words):
    """`Ne4` begins like a Czech no, and `Be4` and `Ve1` like words that are passed over."""
    for letter in "NBRQK":
        for target in chess.SQUARES:
            board = chess.Board(None)
            board.set_piece_at(target, piece := chess.Piece.from_symbol(letter))
            board.set_piece_map({next(iter(board.attacks(target))): piece})
            position = position_after(start=board.fen())
            move = letter + chess.square_name(target)
            assert outcome(position, CHESS.spelling(words, move), words) == ("played", move)
