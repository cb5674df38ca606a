import pytest
from msgspec.structs import replace

from pbem.bot.choice import greedy_move
from pbem.bot.easy import easy_move
from pbem.notation.moves import play
from tests.bot.test_choice import ends_turn, only_moves_dice, part_played, played_out
from tests.support.games import holding, new_game, position, random_game


def test_moves_are_legal_and_canonical_from_any_point_of_a_turn():
    for game, move in list(random_game(3, 3))[::9]:
        for inside in part_played(game, move):
            assert ends_turn(inside, easy_move(inside))


@pytest.mark.parametrize(("players", "rules"), [(2, "standard"), (3, "simple"), (4, "standard")])
def test_easy_bots_finish_a_game(players, rules):
    assert played_out(new_game(players, players, rules), *[easy_move] * players).result


def test_a_game_ends_against_someone_who_only_moves_dice():
    assert played_out(new_game(2), easy_move, only_moves_dice).end_triggered_by == "red"


def test_fetches_what_its_section_needs_and_then_builds_it():
    game = position(sections={"A1": "red"}, red=holding(banners=0))
    assert "brick" in play(game, easy_move(game)).after.players["red"].inventory
    game = position(sections={"A1": "red"}, red=holding("brick " * 3, banners=0))
    assert play(game, easy_move(game)).after.sections["A1"].complete


def test_passes_a_guild_by_until_the_game_drags():
    game = position(sections={"A1": "red"}, red=holding(banners=0))
    assert "guild" in greedy_move(game)
    assert "guild" not in easy_move(game)
    assert "guild" in easy_move(replace(game, turn_number=61))


def test_uses_a_guild_to_unclog_a_full_inventory():
    game = position(guild="merchants-1", sections={"A1": "red"}, red=holding("gold " * 6))
    assert "pay gold" in easy_move(game)
