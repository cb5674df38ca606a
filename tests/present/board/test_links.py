import random
from itertools import islice

import pytest

from pbem.notation.moves import Move, attempt, continuations, draft, play
from pbem.notation.writing import write_move, write_step
from pbem.rules import steps
from tests.support.games import COMPONENTS, holding, position, random_game

GUILD_CARDS = [card for cards in COMPONENTS.guilds.values() for card in cards]
TWO_WHITE = {"white1": "wood-1", "white2": "gold-1"}


def check_links(page, game, text):
    """Every legal step has a link and every link is legal. Gives the drafts one step on."""
    so_far, links = draft(game, text), page(game, text).drafts
    for link, target in links:
        reached = draft(game, target)
        assert reached.notation == target
        if "data-step" in link:
            assert write_step(reached.steps[-1]) == link["data-step"]
    onward = {target for link, target in links if "data-step" in link}
    assert {write_move((*so_far.steps, step)) for step in continuations(game, so_far)} <= onward
    return sorted(onward)


@pytest.mark.slow
@pytest.mark.parametrize(("players", "rules"), [(2, "simple"), (4, "standard")])
def test_links_match_the_rules_along_random_games(page, players, rules):
    for game, move in islice(random_game(players, players, rules), 0, 160, 9):
        said = [step for step in move.steps if step not in move.defaults]
        for length in range(len(said) + 1):
            check_links(page, game, write_move(said[:length]))


@pytest.mark.slow
@pytest.mark.parametrize("guild", GUILD_CARDS)
def test_links_match_the_rules_wherever_pressing_leads_at_a_guild(page, guild):
    rng = random.Random(guild)
    red = holding("wood brick brick gold emerald", TWO_WHITE | {"red": "stone-1"}, position=10)
    game = position(guild=guild, sections={"A1": "red", "B1": "blue complete"}, red=red)
    for text in ("move red", "move white"):
        while onward := check_links(page, game, text):
            text = rng.choice(onward)


def test_an_ordinary_turn_is_a_die_and_play(page, view):
    game = position(red=holding(face_up={"red": "gold-1"}))
    text = page(game).press("move red")
    assert view(game, text).playable
    assert view(game, text).defaults == "take; workshop red"
    assert play(game, page(game, text).move).after.players["red"].inventory == {
        "wood": 4,
        "gold": 1,
    }


def test_a_die_says_what_it_would_yield_with_its_workshop(view):
    red = view(position(red=holding(face_up={"red": "gold-1"}))).dice["red"]
    assert (red.label, red.gained) == ("Move the red die to space 1", {"wood": 4, "gold": 1})


def test_a_guild_can_be_paid_with_what_was_just_taken(page):
    game = position(guild="merchants-2")
    text = page(game, "move red").press("guild a pay wood")
    assert play(game, page(game, text).move).notation == "move red; take; guild a pay wood; end"


def test_a_typed_move_may_rely_on_the_default_take(view):
    turn = view(position(guild="merchants-2"), "Move Red, guild a")
    assert (turn.refusal, turn.text) == ("", "move red; take; guild a pay wood")


def test_a_guild_can_make_room_before_the_take(page):
    game = position(guild="merchants-2", red=holding("gold " * 6))
    first = "move red; guild a pay gold"
    assert first in [target for _, target in page(game, "move red").drafts]
    played = play(game, page(game, first).press("take"))
    assert played.after.players["red"].inventory == {"gold": 5, "wood": 1}


def test_the_board_shows_what_play_would_do(view):
    turn = view(position(), "move red")
    assert turn.board.players[0].holdings.startswith("Holds 4 wood and 3 rubles.")
    assert turn.sentences == ["Anna moves the red die to space 1, then takes 4 wood."]


def test_two_white_workshops_are_asked_about_first(page, view):
    game = position(red=holding(face_up=TWO_WHITE))
    turn = view(game, "move white")
    assert not turn.playable
    assert turn.groups[0].title == "Choose a workshop"
    assert view(game, page(game, "move white").press("workshop white2")).playable


def test_a_reroll_can_be_the_last_step_or_be_followed_by_end(page):
    game = position(red={"position": 6})
    paused = page(game, "move red").press("reroll 1")
    assert play(game, page(game, paused).move).after.to_move == "red"
    assert play(game, page(game, page(game, paused).press("end")).move).after.to_move == "blue"


def test_after_a_reroll_play_alone_finishes_the_turn(page):
    game = play(position(red={"position": 6}), "move red; reroll 1").after
    check_links(page, game, "")
    assert play(game, page(game).move).notation == "take; end"


def test_a_long_push_survives_the_address(page):
    game = position(red={"rubles": 20})
    assert draft(game, page(game).press("move white +20")).steps == (steps.MoveDie("white", 20),)


def test_pressing_another_die_on_the_ring_replaces_the_first(page):
    links = page(position(), "move red").drafts
    assert [text for link, text in links if link.get("id") == "die-blue"] == ["move blue"]


@pytest.mark.parametrize(
    ("text", "good"),
    [
        ("move red; frobnicate", "move red"),
        ("move red, take 1, take 2", "move red; take 1"),
        ("move red; end; take", "move red; end"),
        ("claim A3 red free", ""),
        ('"><script>', ""),
        ("end", ""),
        ("take;" * 3000, ""),
    ],
    ids=lambda value: value[:24],
)
def test_a_refused_text_is_kept_and_the_page_goes_on_from_its_good_part(page, view, text, good):
    game = position()
    turn, shown = view(game, text), page(game, text)
    assert not isinstance(attempt(game, text), Move)
    assert (turn.draft, turn.playable, shown.move) == (good, False, text)
    assert turn.refusal and turn.refusal in shown.text
    assert shown.drafts


def test_a_step_back_drops_the_last_step(view):
    assert view(position(), "move red; take 1").back_href == "?move=move%20red"
    assert view(position(), "move red").back_href == "?move="
    assert view(position()).back_href is None


@pytest.mark.parametrize("text", ["", "move red", "nonsense"])
def test_there_is_one_form_and_enter_only_previews(page, text):
    shown = page(position(), text)
    assert shown.all("form") == [{"id": "play", "method": "post"}]
    assert shown.move == text
    names = [button["name"] for button in shown.all("button")]
    assert names == (["preview", "previewed"] if text == "move red" else ["preview"])


def test_a_guild_lists_the_dice_that_reach_it_the_cheapest_first(view):
    ways = view(position()).ways_to
    assert [each.notation for each in ways[3]] == [
        "move green",
        "move yellow",
        "move red +2",
        "move red +3",
    ]


def test_a_die_is_pushed_further_for_as_long_as_the_rubles_last(view):
    game = position()
    assert view(game, "move red +2").further.notation == "move red +3"
    assert view(game, "move red +3").further is view(game, "move blue").further is None


@pytest.mark.parametrize(("text", "ends"), [("move red", True), ("move red; reroll 1", False)])
def test_play_says_whether_it_ends_the_turn(page, text, ends):
    assert ("and end the turn" in page(position(red={"position": 6}), text).text) is ends
