import pickle
from math import inf

from msgspec.structs import replace

from pbem.bot.choice import choose_move
from pbem.bot.review import costliest_turns
from pbem.notation.moves import play
from tests.support.games import holding, new_game, position, random_game


def last_turn():
    game = position(sections={"A1": "red"}, red=holding("brick " * 3, position=9))
    return replace(game, end_triggered_by="blue")


def test_each_player_gets_three_turns_worst_first_with_a_legal_better_move():
    moves = [(game, move.notation) for game, move in random_game(1)][-24:]
    review = costliest_turns(moves)
    assert set(review) == {"red", "blue"}
    for colour, turns in review.items():
        assert len(turns) == 3
        assert turns[0].loss >= turns[1].loss >= turns[2].loss > 0
        for turn in turns:
            game, played = moves[turn.after_moves]
            assert (game.to_move, played) == (colour, turn.played[0])
            assert play(game, turn.better).notation != played
    assert pickle.loads(pickle.dumps(review)) == review


def test_a_section_left_unfinished_in_the_last_turn_is_found():
    (turn,) = costliest_turns([(last_turn(), "move red; take; end")])["red"]
    assert play(last_turn(), turn.better).after.sections["A1"].complete
    assert turn.loss >= 2


def test_following_the_hint_is_never_a_mistake():
    game = new_game(5)
    assert costliest_turns([(game, choose_move(game, seconds=inf))]) == {"red": ()}


def test_a_turn_split_by_a_reroll_is_judged_as_one():
    game = last_turn()
    rerolled = play(game, "reroll 8", lambda die: 2).after
    (turn,) = costliest_turns([(game, "reroll 8"), (rerolled, "move red; take 0; end")])["red"]
    assert (turn.after_moves, turn.played) == (0, ("reroll 8", "move red; take 0; end"))


def test_a_turn_that_was_never_finished_is_left_out():
    assert costliest_turns([(last_turn(), "reroll 8")]) == {}
