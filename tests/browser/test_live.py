"""An open page follows the game. Its clock is turned by hand, ten seconds at a time."""

import re

import pytest
from playwright.sync_api import expect

from pbem.service.games.talk import say
from tests.support.pressing import Person, link_to_table, link_to_turn


@pytest.fixture
def person(browser):
    person = Person(browser)
    person.page.clock.install()
    return person


def ten_seconds_pass(page):
    with page.expect_response("**/version"):
        page.clock.run_for(10_000)


def test_a_remark_arrives_and_leaves_the_draft_the_typing_and_the_focus(line, person):
    game, page = line.site.new_game(), person.page
    page.goto(link_to_turn(line.site, game))
    person.press(page.locator("#die-red"))
    page.locator("#draft").wait_for()
    page.locator("#text").press_sequentially("Well pl")
    line.site.act(game, "Boris", say, "Take your time")
    ten_seconds_pass(page)
    expect(page.locator(".remark")).to_have_text("Boris: Take your time")
    expect(page.locator("#talk .new")).to_contain_text("Take your time")
    page.keyboard.type("ayed")
    expect(page.locator("#text")).to_have_value("Well played")
    expect(page.locator("#draft")).to_contain_text("red die")
    page.keyboard.press("Enter")
    expect(page.locator("#talk li").last).to_contain_text("Well played")
    expect(page.locator("#draft")).to_contain_text("red die")
    assert (page.locator("#talk .new").count(), person.errors) == (0, [])


def test_a_press_fetches_only_the_drawings_that_changed_and_shows_them_all(line, person):
    page, drawings = person.page, "all => all.map((each) => each.innerHTML)"
    page.goto(link_to_turn(line.site, line.site.new_game()))
    with page.expect_response("**?move=*") as pressed:
        person.press(page.locator("#die-red"))
    page.locator("#draft").wait_for()
    sent, shown = pressed.value.text(), page.locator("[data-drawing]").evaluate_all(drawings)
    assert "<symbol" not in sent
    assert "#art-die-red-" in sent
    page.reload()
    assert page.locator("[data-drawing]").evaluate_all(drawings) == shown
    assert all(shown)


def test_the_title_marks_my_turn_and_the_board_the_others_move(line, person):
    site, page = line.site, person.page
    game = site.new_game()
    site.move(game, "move white")
    page.goto(link_to_table(site, game, "Anna"))
    person.press(page.locator("#plot-B1"))
    assert "Your turn" not in page.title()
    site.move(game, "claim D1 red free")
    ten_seconds_pass(page)
    expect(page.locator("#cathedral > svg use[href='#art-news']")).to_have_count(1)
    assert page.title().startswith("● Your turn")
    expect(page.locator("#section-B1")).to_be_visible()


def test_typing_is_kept_when_the_turn_is_played_elsewhere(line, person):
    game, page = line.site.new_game(), person.page
    page.goto(link_to_turn(line.site, game))
    page.locator("#text").fill("One moment")
    line.site.move(game)
    ten_seconds_pass(page)
    expect(page.locator("#play")).to_have_count(0)
    expect(page.locator("main > pre")).to_have_text("One moment")
    line.site.move(game)
    ten_seconds_pass(page)
    expect(page).to_have_title(re.compile("Your turn"))
    expect(page.locator("main > pre")).to_have_text("One moment")


def test_while_nothing_changes_only_the_version_is_asked_for(line, person):
    person.page.goto(link_to_turn(line.site, line.site.new_game()), wait_until="networkidle")
    line.paths.clear()
    for _ in range(3):
        ten_seconds_pass(person.page)
        person.page.wait_for_timeout(100)
    assert {path.rpartition("/")[2] for path in line.paths} == {"version"}
