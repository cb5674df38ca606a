"""The rule book, written as moves."""

import pytest

from pbem.notation.moves import draft, play
from pbem.notation.refusals import Refusal
from pbem.rules import refusals as no
from pbem.rules.state import Die
from pbem.rules.track import advance, marks_reached
from tests.support.games import COMPONENTS, holding, position


def after(game, text, colour="red"):
    return play(game, text).after.players[colour]


def reason(game, text):
    with pytest.raises(Refusal) as refused:
        play(game, text)
    return refused.value.reason


@pytest.mark.parametrize(
    ("start", "recognition", "prestige", "end"),
    [(2, 0, 1, 5), (5, 0, 1, 9), (6, 0, -1, 5), (9, 0, -1, 5), (14, 0, -3, 5), (1, -3, 0, 0),
     (79, 0, 3, 82), (82, 0, -3, 79), (4, 1, 1, 9)],
)  # fmt: skip
def test_the_marker(start, recognition, prestige, end):
    assert advance(COMPONENTS.track, start, recognition, prestige) == end


def test_past_the_last_mark_every_space_is_one():
    assert [marks_reached(COMPONENTS.track, at) for at in (4, 5, 80, 83)] == [0, 1, 40, 43]


def test_room_grows_as_the_first_four_banners_leave():
    rooms = [position(red={"banners": n}).mover.room for n in range(6, -1, -1)]
    assert rooms == [6, 7, 8, 9, 10, 10, 10]


def test_a_face_up_tile_gives_its_benefit_after_the_banner_has_left():
    game = position(sections={"A1": "blue"}, red=holding("brick " * 6))
    assert after(game, "claim A2 red pay").inventory == {"brick": 6, "wood": 1}


def test_a_die_tile_gives_one_yield_of_where_that_die_stands():
    game = position(dice={"red": (1, 1)})
    assert after(game, "claim A1 white1 pay").inventory == {"wood": 2}


def test_a_claim_needs_a_claim_below():
    assert reason(position(), "claim A2 red free") == no.NothingBelow("A2", "A1")


@pytest.mark.parametrize(
    ("below", "builder", "loss"),
    [
        (["blue"], "red", 1),
        (["blue", "yellow complete"], "red", 2),
        (["blue", "yellow complete", "blue"], "red", 3),
        (["blue", "yellow complete"], "blue", 1),
    ],
)
@pytest.mark.parametrize("rules", ["standard", "simple"])
def test_a_late_section_costs_its_owner_recognition(below, builder, loss, rules):
    swap = {"blue": "red", "red": "blue"} if builder == "blue" else {}
    late, top = swap.get("blue", "blue"), f"A{len(below) + 1}"
    sections = {f"A{n}": swap.get(each, each) for n, each in enumerate(below, 1)} | {top: "red"}
    seats = {"red": holding("wood wood wood", position=10), "blue": {"position": 10}}
    moved = after(position(4, rules, sections=sections, **seats), f"build {top} 3 wood", late)
    gain = 2 if late == "red" else 0
    assert moved.position == 10 + gain - (loss if rules == "standard" else 0)


@pytest.mark.parametrize(
    ("gems", "standard", "simple"),
    [("", 2, 2), ("emerald", 5, 5), ("emerald emerald", 9, 13), ("emerald amethyst", 13, 13)],
)
def test_gems_on_an_ornament(gems, standard, simple):
    for rules, expected in (("standard", standard), ("simple", simple)):
        game = position(2, rules, sections={"A1": "blue complete"}, red=holding(f"wood {gems}"))
        assert after(game, f"decorate A1 {gems}").position == expected


def test_a_build_has_three_deliveries():
    game = position(sections={"A1": "red"}, red=holding("brick brick brick wood"))
    assert reason(game, "build A1 3 brick; decorate A1") == no.TooFewDeliveries(1, 0)


def test_the_token_is_taken_once_for_each_die_as_far_as_there_is_room():
    assert after(position(), "move red").inventory == {"wood": 4}
    assert after(position(red=holding("gold " * 5)), "move red").inventory == {"gold": 5, "wood": 1}


def test_the_supply_is_finite():
    game = position(3, blue=holding("wood " * 10), green=holding("wood " * 9))
    assert after(game, "move red").inventory == {"wood": 1}


def test_a_die_cannot_join_three_others_but_may_lap_back_to_two():
    crowd = {"blue": (1, 1), "green": (1, 1)}
    assert reason(position(dice=crowd | {"white": (1, 1)}), "move red") == no.SpaceFull(1)
    lapped = play(position(dice=crowd | {"red": (1, 6)}), "move red +2").after
    assert lapped.players["red"].inventory == {"wood": 6}


def test_only_the_white_die_and_ones_own_go_further():
    assert reason(position(), "move blue +1") == no.NotYourDie("blue")


def test_the_dice_on_the_visited_space_are_rolled():
    dice = play(position(), "move red", lambda die: 6).after.dice
    assert (dice["red"], dice["blue"], dice["green"]) == (Die(1, 6), Die(1, 6), Die(2, 1))


def test_take_ends_a_guild_visit_and_its_deliveries_lapse():
    game = position(guild="teamsters-1", sections={"A1": "red"}, red=holding("brick"))
    assert reason(game, "move red; guild b; take 0; guild b") == no.VisitOver()
    assert reason(game, "move red; guild b; take 0; build A1 brick") == no.TooFewDeliveries(1, 0)


def test_guild_deliveries_add_up_past_three_and_cash_does_not_end_the_visit():
    seat = holding("brick brick brick wood", position=6)
    game = position(guild="teamsters-1", sections={"A1": "red"}, red=seat)
    text = "move red; take 0; guild b; guild b; guild b; cash 1; guild b; "
    text += "build A1 3 brick; decorate A1"
    assert play(game, text).after.sections["A1"].ornament == "red"


def test_a_trade_may_give_back_the_kind_it_took():
    game = position(guild="merchants-1", red=holding("gold gold"))
    assert after(game, "move red; take 0; guild a pay 2 gold get gold").inventory == {"gold": 1}


def test_cash():
    assert draft(position(red={"position": 14}), "cash 3").after.mover.rubles == 9
    assert reason(position(red={"position": 5}), "cash 1") == no.TooLittlePrestige(1, 0)
    assert reason(position(rules="simple", red={"position": 14}), "cash 2") == no.CashesOnlyOne()


def test_after_the_sixth_section_everyone_else_has_one_more_turn():
    done = dict.fromkeys(("A1", "A2", "A3", "A4", "A5"), "red complete")
    game = position(3, sections=done | {"B1": "red"}, red=holding("brick brick brick"))
    game = play(game, "build B1 3 brick").after
    assert (game.end_triggered_by, game.players["red"].position) == ("red", 13)
    game = play(game, "move white").after
    assert game.result is None
    game = play(game, "move white").after
    assert game.result.winners == ("red",)
    assert reason(game, "move red") == no.GameOver()
