import pytest
from msgspec.structs import astuple, replace

from pbem.bot.points import PointSources, point_sources
from pbem.notation.moves import play
from pbem.rules.scoring import score
from tests.support.games import holding, position, random_game


def sources_after(game, text):
    move = play(game, text)
    return point_sources(game, move.effects, score(move.after))


@pytest.mark.parametrize(("players", "rules"), [(2, "standard"), (3, "simple"), (4, "standard")])
def test_the_sources_add_up_to_the_score(players, rules):
    games, moves = zip(*random_game(players, players, rules), strict=True)
    result = moves[-1].after.result
    sources = point_sources(games[0], [each for move in moves for each in move.effects], result)
    assert {colour: sum(astuple(own)) for colour, own in sources.items()} == {
        colour: own.total for colour, own in result.scores.items()
    }


def test_gems_and_cash_are_told_apart():
    red = holding("wood emerald amethyst", rubles=0)
    game = position(sections={"A1": "blue complete"}, red=red)
    sources = sources_after(game, "decorate A1 emerald amethyst; cash 1")
    assert sources["red"] == PointSources(ornaments=3, spent=-1)


def test_a_penalty_falls_on_the_player_who_was_overtaken():
    game = position(
        sections={"A1": "blue", "A2": "red"}, red=holding("wood " * 3), blue=holding(position=5)
    )
    sources = sources_after(game, "build A2 3 wood")
    assert replace(sources["blue"], leftovers=0) == PointSources(start=1, penalties=-1)
    assert (sources["red"].penalties, sources["red"].towers) == (0, 2)
