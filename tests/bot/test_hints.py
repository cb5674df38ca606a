import pickle

from msgspec.structs import replace

from pbem.bot.hints import Preparation, explain, hint
from tests.support.games import holding, position

TWO_DICE_ON_BRICK = {"green": (2, 1), "blue": (1, 1)}


def test_a_hint_is_the_bots_move_and_can_cross_processes():
    built = dict.fromkeys(["A1", "A2", "A3", "A4", "A5"], "red complete")
    game = position(sections={**built, "B1": "red"}, red=holding("brick " * 3, banners=0))
    game = replace(game, end_triggered_by="blue")
    given = hint(game)
    assert given.completes == ("B1",)
    assert pickle.loads(pickle.dumps(given)) == given


def test_new_materials_are_matched_to_the_section_that_needs_them():
    game = position(sections={"A1": "red"}, dice=TWO_DICE_ON_BRICK, red=holding("brick"))
    given = explain(game, "move blue; take 1")
    assert given.gained == {"brick": 1}
    assert given.prepares == (Preparation("A1", {"brick": 1}, lacking={"brick": 1}),)
    assert explain(game, "move blue").prepares == (Preparation("A1", {"brick": 2}, lacking={}),)


def test_materials_already_in_hand_are_not_prepared_again():
    game = position(sections={"A1": "red"}, dice=TWO_DICE_ON_BRICK, red=holding("brick " * 3))
    assert explain(game, "move blue").prepares == ()


def test_nothing_is_prepared_in_a_last_turn():
    game = position(players=3, sections={"A1": "red"}, dice=TWO_DICE_ON_BRICK)
    assert explain(game, "move blue").prepares
    assert explain(replace(game, end_triggered_by="green"), "move blue").prepares == ()


def test_wood_is_for_a_door_only_where_one_can_go():
    assert explain(position(sections={"A1": "blue complete"}), "move red").for_ornaments == {
        "wood": 1
    }
    assert explain(position(sections={"A1": "blue"}), "move red").for_ornaments == {}


def test_a_claim_names_its_section_and_workshop():
    game = position()
    paid, free = explain(game, "claim A1 white1 pay"), explain(game, "claim A1 white1 free")
    assert (paid.claims, paid.opens_workshop) == ("A1", "white1")
    assert paid.paid == {"rubles": game.components.workshops["white1"]}
    assert (free.claims, free.opens_workshop, free.paid) == ("A1", None, {})


def test_a_build_says_what_it_finishes_and_whom_it_hurts():
    game = position(sections={"A1": "blue", "A2": "red"}, red=holding("wood " * 3))
    part, whole = explain(game, "build A2 wood"), explain(game, "build A2 3 wood")
    assert (part.advances, part.completes, part.penalises) == (("A2",), (), ())
    assert (whole.advances, whole.completes, whole.penalises) == ((), ("A2",), ("blue",))
    assert (part.paid, part.gained) == ({"wood": 1}, {})


def test_an_ornament_and_the_end_are_named():
    built = dict.fromkeys(["A1", "A2", "A3", "A4", "A5"], "red complete")
    game = position(
        sections={**built, "B1": "red"}, red=holding("brick brick brick wood", banners=0)
    )
    assert explain(game, "build B1 3 brick").triggers_end
    door = explain(game, "decorate A1")
    assert (door.decorates, door.triggers_end) == (("A1",), False)
