"""With Stockfish, and with an engine that is missing or broken."""

import shutil

import pytest

from pbem.games.chess.engine import engine_path, strong_move
from pbem.service.games.review import has_review, review_next_game
from tests.games.chess.playing import CHESS, Game, position_after

pytestmark = pytest.mark.slow
needs_stockfish = pytest.mark.skipif(not engine_path(), reason="Stockfish is not installed")

# Morphy gives up his queen here, and mates next move.
BEFORE_THE_SACRIFICE = position_after(
    start="4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 0 16"
)


@needs_stockfish
def test_the_engine_finds_what_the_beginners_bot_cannot():
    assert CHESS.bot_move(BEFORE_THE_SACRIFICE) == "Qb8+"


@pytest.mark.parametrize("program", ["no-such-engine", shutil.which("false")])
def test_without_a_working_engine_the_bot_still_moves(monkeypatch, program):
    monkeypatch.setenv("CHESS_ENGINE", program)
    position = position_after("f3 e5 g4")
    assert (strong_move(position.board()), CHESS.bot_move(position)) == (None, "Qh4#")


@needs_stockfish
def test_a_review_comes_only_once_the_game_is_over_and_names_the_blunder(game):
    game.play("e4 e5 Bc4 Nc6 Qh5 Nf6")
    assert not has_review(game.table)
    game.play("Qxf7")
    game.site.mail()
    review_next_game(game.site.services)
    page = game.site.browser("Boris").get(f"/t/{game.table.seats[1].id}/review").text
    assert "<b>3…Nf6</b> (<bdi>Boris</bdi>): a blunder" in page


def test_against_the_bot_there_are_hints_and_answers(game):
    game = Game(game.site, ("Cyril", "bot"))
    (hint,) = game.reply("Cyril", "hint")
    assert "Cyril plays 1. " in hint.text
    game.reply("Cyril", "e4", "turn")
    assert len(game.moves) == 2
