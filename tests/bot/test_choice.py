import random
from functools import partial
from itertools import islice

import pytest
from msgspec.structs import replace

from pbem.bot.choice import choose_move, greedy_move
from pbem.notation.moves import draft, play
from pbem.notation.writing import write_move
from pbem.rules import steps
from pbem.rules.components import GuildAction, GuildCard, Price, Reward
from pbem.rules.options import next_steps
from pbem.rules.turn import decide
from tests.support.games import holding, new_game, position, random_game

MOST_ROUNDS = 120

full_bot = partial(choose_move, seconds=600)
quick_bot = partial(full_bot, work=1)
both_players = pytest.mark.parametrize("player", [greedy_move, quick_bot], ids=["greedy", "bot"])


def ends_turn(game, text):
    move = play(game, text)
    return move.notation == text and move.steps[-1] == steps.End()


def part_played(game, move):
    """Each position inside a move, and the same after a reroll where one is allowed."""
    for count in range(len(move.steps)):
        inside = draft(game, write_move(move.steps[:count])).after
        yield inside
        for reroll in [step for step in next_steps(inside) if isinstance(step, steps.Reroll)][:1]:
            yield decide(inside, reroll, lambda die: 6)[0]


def played_out(game, *players):
    rng = random.Random(0)
    seats = dict(zip(game.players, players, strict=True))
    while not game.result and game.turn_number < MOST_ROUNDS * len(players):
        game = play(game, seats[game.to_move](game), lambda die: rng.randint(1, 6)).after
    return game


def only_moves_dice(game):
    return write_move([next(s for s in next_steps(game) if isinstance(s, steps.MoveDie))])


def with_guilds(game, a, b):
    guilds = {
        guild: dict.fromkeys(cards, GuildCard(a, b))
        for guild, cards in game.components.guilds.items()
    }
    return replace(game, components=replace(game.components, guilds=guilds))


@pytest.mark.parametrize(("players", "rules"), [(2, "standard"), (3, "simple"), (4, "standard")])
def test_moves_are_legal_and_canonical_from_any_point_of_a_turn(players, rules):
    turns = list(random_game(players, players, rules))
    sample = [*turns[:: len(turns) // 8], *turns[-players:]]
    positions = [each for game, move in sample for each in part_played(game, move)]
    assert any(game.turn.rerolled and game.turn.action for game in positions)
    for game in positions:
        assert ends_turn(game, greedy_move(game))
    for game in islice(positions, 0, None, 7):
        assert ends_turn(game, quick_bot(game))


@both_players
def test_an_open_guild_visit_is_used_before_the_token_ends_it(player):
    game = position(
        guild="teamsters-3", sections={"A1": "red"}, red=holding("brick " * 3, position=9)
    )
    game = play(game, "move red; guild a; reroll 4", lambda die: 2).after
    assert player(game).startswith("build A1 brick brick brick; take")


def test_the_position_alone_decides_the_move():
    assert full_bot(new_game(5)) == full_bot(new_game(5))


def test_with_no_time_the_move_is_the_best_at_first_sight():
    game = new_game(5)
    assert choose_move(game, work=10**9, seconds=0) == full_bot(game, work=0)


def one_build_from_the_end(red_position, blue_position):
    """Red has five sections, and the brick for its sixth."""
    built = dict.fromkeys(["A1", "A2", "A3", "A4", "A5"], "red complete")
    return position(
        sections={**built, "B1": "red"},
        red=holding("brick brick brick", banners=0, position=red_position),
        blue=holding(position=blue_position),
    )


def test_takes_an_end_that_wins():
    game = one_build_from_the_end(red_position=20, blue_position=56)
    assert play(game, full_bot(game)).after.end_triggered_by == "red"


def test_puts_off_an_end_that_loses():
    game = one_build_from_the_end(red_position=20, blue_position=60)
    ended = played_out(play(game, "build B1 brick brick brick").after, greedy_move, greedy_move)
    assert ended.result.winners == ("blue",)
    assert play(game, full_bot(game)).after.end_triggered_by is None


def test_a_lost_game_is_not_put_off_for_ever():
    game = replace(one_build_from_the_end(red_position=20, blue_position=500), turn_number=61)
    assert played_out(game, quick_bot, only_moves_dice).result.winners == ("blue",)


@both_players
def test_the_last_ornament_goes_where_it_wins_a_tower(player):
    sections = {"A1": "blue complete", "B1": "blue complete", "B2": "red complete"}
    game = position(sections=sections | {"C1": "red complete"}, red=holding("wood"))
    game = replace(game, end_triggered_by="blue")
    assert play(game, player(game)).after.result.scores["red"].towers["B"] == 5


@both_players
def test_cashes_to_pay_for_the_last_deliveries(player):
    game = position(
        sections={"A1": "red", "A2": "red complete"},
        red=holding("brick", rubles=0, position=6, ornaments={}),
    )
    game = replace(game, end_triggered_by="blue")
    hired = with_guilds(game, *[GuildAction(Reward(deliveries=3), Price(rubles=2))] * 2)
    move = play(hired, player(hired))
    assert move.steps[0] == steps.Cash(1)
    assert move.after.sections["A1"].complete


def test_a_game_of_two_bots_ends():
    assert played_out(new_game(1, rules="simple"), quick_bot, quick_bot).result


@pytest.mark.parametrize("players", [3, 4])
def test_more_bots_finish_a_half_played_game(players):
    turns = list(random_game(1, players))
    half_played, _ = turns[len(turns) // 2]
    assert played_out(half_played, *[quick_bot] * players).result


@both_players
def test_a_game_ends_against_someone_who_only_moves_dice(player):
    dragging = replace(new_game(2), turn_number=61)
    assert played_out(dragging, player, only_moves_dice).end_triggered_by == "red"


def test_a_game_ends_when_guilds_repeat_for_free():
    swap = GuildAction(Reward(materials=4), Price(materials=4), repeat=True)
    haul = GuildAction(Reward(deliveries=1), repeat=True)
    assert played_out(with_guilds(new_game(3), swap, haul), greedy_move, greedy_move).result


def test_a_game_ends_when_farming_points_pays_better_than_building():
    praise = GuildAction(Reward(prestige=3))
    assert played_out(with_guilds(new_game(3), praise, praise), greedy_move, greedy_move).result
