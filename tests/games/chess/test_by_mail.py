"""Whole games and their endings, by reply alone."""

from io import StringIO

import chess.pgn
import pytest

from pbem.audit.verify import verify
from pbem.present.exports import export
from pbem.service.club.standings import standings_of
from pbem.store.standings import all_time
from tests.games.chess.playing import ENGLISH, Game
from tests.support.harness import kinds

pytestmark = pytest.mark.slow

# Morphy against the Duke of Brunswick and Count Isouard, Paris 1858: castling long.
OPERA = (
    "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7 "
    "O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#"
)
# Gundersen against Faul, Melbourne 1928: castling short, and mate en passant.
PASSANT = (
    "e4 e6 d4 d5 e5 c5 c3 cxd4 cxd4 Bb4+ Nc3 Nc6 Nf3 Nge7 Bd3 O-O Bxh7+ Kxh7 Ng5+ Kg6 h4 Nxd4 "
    "Qg4 f5 h5+ Kh6 Nxe6+ g5 hxg6#"
)
# Wiede against Goetz, Strasbourg 1880: mate by promotion to a knight.
PROMOTION = "e4 e5 f4 exf4 b3 Qh4+ g3 fxg3 h3 g2+ Ke2 Qxe4+ Kf2 gxh1=N#"
IN_CZECH = str.maketrans({"N": "J", "B": "S", "R": "V", "Q": "D", "O": "0", "=": ""})


def pgn_of(game):
    return chess.pgn.read_game(StringIO(export(ENGLISH, game.table, "pgn", "UTC").decode()))


@pytest.mark.parametrize("language", ["en", "cs"])
@pytest.mark.parametrize(
    ("record", "result"),
    [(OPERA, "1-0"), (PASSANT, "1-0"), (PROMOTION, "0-1")],
    ids=["opera", "passant", "promotion"],
)
def test_a_game_of_record_is_played_by_reply_and_reads_back(game, record, result, language):
    for name in ("Anna", "Boris"):
        game.site.prefer(name, language=language, receipts=False)
    board = chess.Board()
    for move in record.split():
        written = move.translate(IN_CZECH) if language == "cs" else move
        game.reply("Anna" if board.turn else "Boris", written, "turn")
        board.push_san(move)
        assert game.table.aggregate.position.board() == board, written
    assert kinds(game.site.sent[-2:]) == [("result", "anna"), ("result", "boris")]
    assert (
        verify(game.site.sent[-1].log)
        .lines[-3]
        .endswith("white won." if result == "1-0" else "black won.")
    )
    read = pgn_of(game)
    assert (read.errors, read.end().board()) == ([], board)
    assert [read.headers[e] for e in ("White", "Black", "Result")] == ["Anna", "Boris", result]


def test_from_a_mail_that_starts_it_to_an_agreed_draw(game):
    game.agree("Anna", "resign")
    game.reply("Anna", "new game of chess with Boris", "result")
    game.reply("Anna", "yes")
    invitation = game.latest("Boris", "invitation")
    assert "Chess" in invitation["Subject"]
    game.id = invitation["X-PBEM-Game"]
    game.reply("Boris", "accept")
    white = game.table.to_move.name
    (black,) = {"Anna", "Boris"} - {white}
    game.reply(white, "e4", "turn")
    game.agree(black, "e5\nI offer a draw", "turn")
    assert f"{black} proposes a draw" in game.latest(white, "turn").text
    game.agree(white, "accept", "turn")
    assert "The game is a draw. The players agree to a draw." in game.latest(black, "result").text
    assert game.table.result.winners == ("white", "black")
    assert pgn_of(game).headers["Result"] == "1/2-1/2"
    assert verify(game.table.log()).lines[-3] == "The game is finished: a draw by agreement."


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("nová hra šachy s Borisem", "chess"),
        ("nová partie šachu s botem", "chess"),
        ("new chess game with a bot", "chess"),
        ("new game of the Red Cathedral with a bot", "cathedral"),
        ("nová hra s Borisem a s botem", "cathedral"),
    ],
)
def test_a_game_is_chosen_by_mail(game, text, title):
    game.agree("Anna", text)
    (new,) = set(game.site.store.games.running()) - {game.id}
    assert game.site.table(new).title.name == title


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("new game of go with Boris", "The games here are: cathedral, chess."),
        ("new game of chess with Boris and a bot", "2 players"),
        ("end game and score", "no score until it is over"),
        ("hint", "only against bots"),
        ("claim draw", "No draw can be claimed"),
    ],
)
def test_a_refusal_says_why(game, text, why):
    (letter,) = game.reply("Anna", text)
    assert letter.kind == "refusal"
    assert why in letter.text


def test_an_offer_outlasts_its_makers_move_but_not_the_answering_one(game):
    game.agree("Anna", "draw?")
    game.play("e4")
    assert game.table.row.proposal.outcome == "draw"
    game.play("e5")
    assert (game.table.row.proposal, game.table.running) == (None, True)


def test_silence_is_no_yes_to_a_draw(game):
    game.reply("Anna", "e4")
    game.site.mail(hours=24 * 11)
    game.agree("Anna", "nabízím remízu")
    game.site.mail(hours=24 * 8)
    assert (game.table.row.proposal, game.table.running) == (None, True)


def test_a_bot_is_offered_no_draw(game):
    game = Game(game.site, ("Cyril", "bot"))
    assert "only between two people" in game.reply("Cyril", "offer a draw")[0].text


def test_resigning_loses_out_of_turn_too_and_is_rated(game):
    game.reply("Anna", "e4")
    game.agree("Anna", "I resign")
    assert "Boris wins. Anna resigns." in game.latest("Boris", "result").text
    assert all(seat.person for seat in game.table.all_seats)
    assert [e.name for e in standings_of(game.site.services, all_time("chess"))] == [
        "Boris",
        "Anna",
    ]
    assert verify(game.table.log()).lines[-3] == "The game is finished: black won by resignation."


def test_a_claim_by_reply(game):
    game.play("Nf3 Nf6 Ng1 Ng8 " * 2)
    assert "You may end the game with “claim draw”." in game.latest("Anna", "turn").text
    game.reply("Anna", "claim draw")
    assert "occurs for the third time" in game.latest("Boris", "result").text


@pytest.mark.parametrize(("answer", "move"), [("1", "bxc3"), ("2", "Bxc3"), ("bxc3", "bxc3")])
def test_a_letter_with_two_meanings_is_asked_about_once(game, answer, move):
    game.play("d4 Nf6 c4 e6 Nc3 Bb4 Bd2 Bxc3")
    (question,) = game.reply("Anna", "bxc3", "turn")
    assert "Bishop from d2 takes a bishop on c3" in question.text
    assert len(game.moves) == 8
    game.reply("Anna", answer)
    assert game.moves[8:] == [move]


def test_a_piece_alone_answers_which_move_was_meant(game):
    game.play("h4 g5 hxg5 e5 g6 Bc5 g7 Qf6")
    game.reply("Anna", "gxh8", "turn")
    game.agree("Anna", "a knight please")
    assert game.moves[8:] == ["gxh8=N"]


def test_own_words_wait_ten_minutes(game):
    assert kinds(game.reply("Anna", "knight to f3")) == [("held", "anna")]
    assert game.moves == []
    game.site.mail(hours=0.2)
    assert game.moves == ["Nf3"]


@pytest.mark.parametrize(
    "text",
    [
        "if Nf6 then e5 Nd5 c4\nif d5 then exd5",
        "plan if 1...d5 then 2.exd5; if knight to f6, then e5 Nd5 c4",
        "Pokud d5, tak exd5, pokud Jf6 pak e5 Jd5 c4",
    ],
)
def test_conditional_moves_are_played_along_their_line(game, text):
    game.reply("Anna", "e4")
    game.agree("Anna", text)
    assert "e5" not in game.reply("Boris", "board")[0].text
    game.reply("Boris", "Nf6", "turn")
    game.reply("Boris", "Nd5", "turn")
    game.reply("Boris", "Nb6", "turn")
    assert game.moves == ["e4", "Nf6", "e5", "Nd5", "c4", "Nb6"]
    assert game.latest("Anna").kind == "turn"


@pytest.mark.parametrize("text", ["e4\nif Nf6 then e5", "e4. If Nf6, then e5."])
def test_a_move_and_its_conditional_moves_come_in_one_mail(game, text):
    (refusal,) = game.reply("Anna", "e4\nif Nf6 then e6")
    assert ("“e6” cannot be played" in refusal.text, game.moves) == (True, [])
    game.agree("Anna", text)
    game.reply("Boris", "Nf6", "turn")
    assert game.moves == ["e4", "Nf6", "e5"]


def test_a_conditional_move_alone_is_never_played_as_a_move(game):
    assert kinds(game.reply("Anna", "if Nf6 then e4")) == [("refusal", "anna")]
    assert game.moves == []


def test_another_move_than_was_foreseen_brings_the_turn_mail(game):
    game.reply("Anna", "e4")
    game.agree("Anna", "if Nf6 then e5")
    game.reply("Boris", "Nc6", "turn")
    assert game.moves == ["e4", "Nc6"]
    assert "has played something else" in game.latest("Anna", "turn").text


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("if Nf5 then e5", "“Nf5” cannot be played"),
        ("if Nf6 then e5 Nd5", "Write each line like"),
        ("if Nf6 then e5; if Nf6 then d3", "two answers to Nf6"),
    ],
)
def test_a_bad_plan_is_refused(game, text, why):
    game.reply("Anna", "e4")
    assert why in game.reply("Anna", text)[0].text
    assert not any(seat.plan for seat in game.table.seats)
