"""A move in the player's own words waits ten minutes, in which they can stop it."""

import pytest

from pbem.store.games import HELD_FOR
from tests.support.forms import press

pytestmark = pytest.mark.slow

BLUE = ["move blue; take; end"]


def moves(site):
    return [entry.event.move for entry in site.table(site.game).entries(after=2)]


def hold(site, **options):
    site.game = site.new_game(**options)
    site.turn = site.mail_to("Anna")
    assert site.receive(site.turn.reply("I'll take blue")) == "held"
    return site.mail_to("Anna")


def after(site, seconds):
    site.now += seconds
    return site.mail()


def test_it_is_told_then_played_once_even_after_a_restart(system, harness, on_each_database):
    told = hold(system)
    assert (told.kind, "Anna moves the blue die" in told.text) == ("held", True)
    assert (after(system, HELD_FOR - 1), moves(system)) == ([], [])
    restarted = harness(on_each_database)
    restarted.now, restarted.game = system.now, system.game
    assert [(each.kind, each.to) for each in after(restarted, 1)] == [("turn", "boris@example.org")]
    assert (after(system, HELD_FOR), moves(system)) == ([], BLUE)


def test_yes_plays_it_now(site):
    assert (site.receive(hold(site).reply("yes")), moves(site)) == ("played", BLUE)
    after(site, HELD_FOR)
    assert moves(site) == BLUE


@pytest.mark.parametrize(
    "text",
    [
        *("no", "Ne!", "wait!!", "undo", "not that one, sorry", "help\nI have doubts"),
        *("no\nboard", "no\nsay Oops"),
    ],
)
@pytest.mark.parametrize("to_turn_mail", [False, True])
def test_any_objection_stops_it_and_says_so(site, text, to_turn_mail):
    told = hold(site)
    site.receive((site.turn if to_turn_mail else told).reply(text))
    assert any("[move blue] is stopped" in each.text for each in site.mail())
    after(site, HELD_FOR)
    assert moves(site) == []


def test_a_reply_that_is_too_large_to_read_stops_it(site):
    site.receive(hold(site).reply("no\n" + "> quoted\n" * 200_000))
    after(site, HELD_FOR)
    assert moves(site) == []


@pytest.mark.parametrize("text", ["board", "say Good luck"])
def test_a_look_or_a_remark_leaves_it_held(site, text):
    site.receive(hold(site).reply(text))
    after(site, HELD_FOR)
    assert moves(site) == BLUE


def test_a_strangers_no_does_not_stop_it(site):
    site.receive(hold(site).reply("no", From="boris@example.org"))
    after(site, HELD_FOR)
    assert moves(site) == BLUE


def test_another_move_replaces_it(site):
    assert site.receive(hold(site).reply("I'd rather not. Green.")) == "asked"
    assert site.receive(site.turn.reply("I'll take green")) == "held"
    site.mail(), after(site, HELD_FOR)
    assert moves(site) == ["move green; take; end"]


def test_the_page_shows_it_and_can_stop_it(site):
    page = site.web.get(hold(site).link)
    assert "about to be played" in page.text
    assert "The move is stopped" in press(site.web, page, "Stop it").text
    after(site, HELD_FOR)
    assert moves(site) == []


def test_the_ten_minutes_begin_when_the_mail_has_left(site):
    site.game = site.new_game()
    site.receive(site.mail_to("Anna").reply("I'll take blue"))
    assert ([each.kind for each in after(site, HELD_FOR)], moves(site)) == (["held"], [])


def test_it_stops_the_clock(site):
    site.game = site.new_game(turn_hours=24, reminder_hours=(), on_timeout="bot")
    turn = site.mail_to("Anna")
    after(site, 12 * 3600), after(site, 24 * 3600 - 60)
    site.receive(turn.reply("I'll take blue"))
    site.mail(), after(site, 120)
    assert moves(site) == []
    after(site, HELD_FOR)
    assert moves(site) == BLUE
