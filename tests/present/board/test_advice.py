import pytest
from msgspec.structs import replace

from pbem.notation.moves import play
from tests.support.games import COMPONENTS, holding, position

FIVE_BUILT = dict.fromkeys(("A1", "A2", "A3", "A4", "A5"), "red complete")


def test_an_ordinary_turn_has_no_warning(view):
    assert view(position(), "move red").warnings == []


def test_materials_without_room_are_warned_of(view):
    turn = view(position(red=holding("gold " * 5)), "move red")
    assert turn.warnings == ["You lose 3 wood for lack of room or supply."]


@pytest.mark.parametrize(
    ("text", "warnings"),
    [
        ("build A1 brick", ["2 deliveries go unspent."]),
        ("build A1 brick brick brick", []),
        ("move blue; guild a", ["1 delivery goes unspent."]),
        ("move blue; guild a; take", ["1 delivery goes unspent."]),
        ("move blue; guild a; build A1 brick", []),
        ("move blue; guild a; reroll 2", []),
    ],
)
def test_unspent_deliveries_are_warned_of(view, text, warnings):
    red = holding("brick brick brick", position=6, banners=2)
    game = position(guild="teamsters-1", sections={"A1": "red"}, red=red)
    assert view(game, text).warnings == warnings


def test_triggering_the_end_is_warned_of(view, page):
    game = position(sections=FIVE_BUILT | {"B1": "red"}, red=holding("brick brick brick"))
    assert "This triggers the end." in page(game).text
    assert "This triggers the end: it is" in page(game, "build B1 brick brick brick").text


def test_a_last_turn_is_warned_of(view):
    game = replace(position(), end_triggered_by="blue")
    assert view(game, "move red").warnings == ["This is your last turn of the game."]


@pytest.mark.parametrize(
    ("section", "reason"),
    [
        ("A1", "A1 needs 1 brick; you have none."),
        ("A3", "A2 must be claimed before A3."),
        ("B1", "You have not claimed B1."),
        ("C1", "C1 needs 1 wood; you have none."),
    ],
)
def test_a_section_says_why_it_cannot_be_played(view, section, reason):
    game = position(sections={"A1": "red", "B1": "blue", "C1": "blue complete"})
    offer = view(game).sections[section]
    assert (offer.choices, offer.obstacle) == ([], reason)


def test_a_claim_says_which_workshops_cost_too_much(view):
    assert view(position()).sections["A1"].obstacle.endswith("here: white 2.")


def test_a_blocked_die_says_why(page):
    game = position(dice={"green": (1, 1), "yellow": (1, 1)})
    assert "You cannot move the red die. Space 1 already holds three dice." in page(game).text


def test_a_guild_action_out_of_reach_says_why(page):
    assert "This needs 3 rubles; you have 1." in page(position(red={"rubles": 1}), "move red").text


def test_a_draft_that_cannot_be_played_yet_says_why(view):
    turn = view(position(red={"position": 6}), "cash 1")
    assert (turn.playable, turn.refusal) == (False, "")
    assert turn.obstacle.startswith("A turn needs an action")


@pytest.mark.parametrize(
    ("text", "offered"), [("", False), ("move blue", True), ("move blue; take; guild a", False)]
)
def test_beside_play_an_unvisited_guild_is_offered(page, text, offered):
    shown = page(position(guild="teamsters-1"), text)
    offers = [link["href"] for link in shown.all("a") if link.get("class") == "button offer"]
    assert offers == (["#guild-1"] if offered else [])


def test_each_way_to_decorate_has_a_label_of_its_own(view):
    game = position(sections={"B1": "blue complete"}, red=holding("wood emerald amethyst"))
    labels = [each.label for each in view(game).sections["B1"].choices]
    assert (len(labels), len(set(labels))) == (4, 4)
    assert all(each.startswith("Put a door on B1") for each in labels)


def test_at_one_prestige_cash_and_reroll_say_why_they_are_missing(page):
    shown = page(position(red={"position": COMPONENTS.track.marks[0]}))
    assert shown.text.count("You have no prestige to spend") == 2
    assert "no prestige to spend" not in page(position(red={"position": 6})).text


def test_after_a_reroll_the_dock_says_how_to_go_on(page):
    rolled = play(position(red={"position": 6}), "claim A1 red free; reroll 2", lambda die: 3).after
    assert "The dice are rerolled. Go on where you stopped." in page(rolled).text


@pytest.mark.parametrize(
    ("move", "part"), [("claim A1 red free; end", "plot-A1"), ("move red; take; end", "ring")]
)
def test_a_whole_move_as_a_hint_gives_it_shows_the_part_that_it_changes(view, move, part):
    assert view(position(), move).shows == part
