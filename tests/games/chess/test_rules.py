import chess
import pytest

from pbem.games.chess import bot
from pbem.games.values import IllegalMove
from pbem.testing import check_title
from tests.games.chess.playing import CHESS, CZECH, ENGLISH, position_after
from tests.games.pig import ROOT

DRAW = ("white", "black")
SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "


@pytest.mark.slow
def test_chess_keeps_the_contract():
    check_title("chess", games=1)


@pytest.mark.parametrize(
    ("start", "moves", "ending", "winners"),
    [
        (chess.STARTING_FEN, "f3 e5 g4 Qh4", "mate", ("black",)),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf7", "stalemate", DRAW),
        ("7k/8/8/8/8/8/r7/KB6 w - - 0 1", "Kxa2", "dead", DRAW),
        ("4k3/8/8/p2p2p1/P2P4/6P1/8/4K3 w - - 0 1", "g4", "dead", DRAW),
        ("4k3/8/8/p2p4/P2P4/8/8/4K3 w - - 0 1", "Ke2", "", ()),  # the kings can go round
        ("4k3/8/8/p2p2p1/P2P2P1/8/7P/4K3 w - - 0 1", "Ke2", "", ()),  # a pawn can still move
        (chess.STARTING_FEN, SHUFFLE * 3, "", ()),
        (chess.STARTING_FEN, SHUFFLE * 4, "repetition", DRAW),
        ("7k/8/8/8/8/8/8/KR6 w - - 149 99", "Rc1", "no-progress", DRAW),
        ("7k/8/6K1/8/8/8/8/1R6 w - - 149 99", "Rb8", "mate", ("white",)),
    ],
)
def test_how_a_game_ends_by_itself(start, moves, ending, winners):
    position = position_after(moves, start)
    assert (position.ending, CHESS.winners(position)) == (ending, winners)
    assert (CHESS.to_move(position) is None) == bool(ending)


@pytest.mark.parametrize(
    ("start", "moves", "ending"),
    [
        (chess.STARTING_FEN, SHUFFLE + "Nf3 Nf6", None),
        (chess.STARTING_FEN, SHUFFLE + "Nf3 Nf6 Ng1", "repetition"),  # by the move that they name
        (chess.STARTING_FEN, SHUFFLE * 2, "repetition"),
        ("7k/8/8/8/8/8/8/KR6 w - - 98 99", "", None),
        ("7k/8/8/8/8/8/8/KR6 w - - 99 99", "", "no-progress"),
    ],
)
def test_a_claim(start, moves, ending):
    position = position_after(moves, start)
    assert ("claim draw" in [e.move for e in CHESS.offers(ENGLISH, position)]) == bool(ending)
    if ending:
        after = CHESS.apply(position, CHESS.preview(position, "claim draw").effects[0])
        assert (after.ending, CHESS.winners(after)) == (ending, DRAW)
    else:
        with pytest.raises(IllegalMove, match="no-claim"):
            CHESS.preview(position, "claim draw")


@pytest.mark.parametrize(
    ("moves", "move", "code", "why"),
    [
        ("", "e5", "illegal", "None of your pieces"),
        ("", "Nxf3", "illegal", "would take nothing"),
        ("", "O-O", "illegal", "cannot castle"),
        ("", "banana", "unreadable", "Write one move"),
        ("e4 d5", "d5", "illegal", "None of your pieces"),
        ("e4 d5 Bb5", "Nf6", "illegal", "You are in check"),
        ("e4 e5 Qh5", "f6", "illegal", "leave your king in check"),
        ("d4 d5 Nf3 Nf6", "Nd2", "ambiguous", "Nfd2 or Nbd2"),
    ],
)
def test_a_refusal_says_why(moves, move, code, why):
    with pytest.raises(IllegalMove) as refusal:
        CHESS.preview(position_after(moves), move)
    assert refusal.value.code == code
    assert why in refusal.value.explain(ENGLISH)


def test_the_board_is_from_the_readers_side_and_in_their_letters():
    position, names = position_after("e4"), {"white": "Anna", "black": "Boris"}
    white, black = (
        CHESS.text(words, position, names, you)[1].lines
        for words, you in ((ENGLISH, "white"), (CZECH, "black"))
    )
    assert (white[0], white[4]) == ("8  r  n  b  q  k  b  n  r", "4  .  .  .  . [P] .  .  .")
    assert (black[0], black[8]) == ("1  V  J  S  K  D  S  J  V", "   h  g  f  e  d  c  b  a")


@pytest.mark.parametrize("choose", [bot.easy_move, bot.careful_move])
def test_the_bot_mates_in_one_and_takes_a_free_queen(choose):
    assert choose(position_after("f3 e5 g4").board()) == "Qh4#"
    assert choose(position_after("e4 Nf6 Qh5").board()) == "Nxh5"


def test_the_careful_bot_saves_its_queen_and_claims_only_when_it_stands_worse():
    assert bot.careful_move(position_after("e4 e5 Qh5 Nf6").board()).startswith("Q")
    fen = "7k/8/8/8/8/8/8/KR6 {} - - 100 99"
    assert bot.careful_move(chess.Board(fen.format("b"))) == "claim draw"
    assert bot.careful_move(chess.Board(fen.format("w"))) != "claim draw"


def _sources(*folders):
    files = (each for folder in folders for each in (ROOT / folder).rglob("*"))
    return {each for each in files if each.is_file() and "__pycache__" not in each.parts}


def test_the_server_does_not_mention_chess():
    servers = _sources("pbem", "templates", "config") - _sources("pbem/games/chess")
    texts = {each: each.read_text("utf-8").lower() for each in servers}
    assert texts
    assert [each for each, text in texts.items() if "chess" in text or "šach" in text] == []


def test_the_package_is_under_1500_lines():
    code = (each for each in _sources("pbem/games/chess") if each.suffix == ".py")
    assert 0 < sum(len(each.read_text("utf-8").splitlines()) for each in code) < 1500
