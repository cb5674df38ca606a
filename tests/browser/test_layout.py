"""The board comes first, and all of a turn is within reach."""

import pytest
from playwright.sync_api import expect

from pbem.service.games.talk import say
from tests.support.pressing import Person, link_to_turn

NAMES = ("Anna", "Boris", "Cyril", "Dana")


@pytest.fixture
def late_turn(line):
    game = line.site.new_game(*NAMES)
    for _ in range(64):
        line.site.move(game)
    for number in range(30):
        line.site.act(game, "Dana", say, f"Remark {number}, which goes on and on. " * 4)
    return link_to_turn(line.site, game)


@pytest.mark.parametrize("language", ["en", "cs"])
def test_a_late_four_player_turn(browser, line, late_turn, language):
    line.site.prefer("Anna", language=language)
    phone = Person(browser, viewport={"width": 390, "height": 844})
    page = phone.page
    page.goto(late_turn)
    assert page.locator("#board").bounding_box()["y"] < 300
    assert page.evaluate("document.documentElement.scrollHeight") < 2000
    for part, shown in (("cathedral", "#cathedral"), ("market", "#ring")):
        phone.press(page.locator(f".jumps [href='#{part}']"))
        expect(page.locator(shown)).to_be_in_viewport(ratio=0.99)
        expect(page.locator(".player.mine")).to_be_in_viewport(ratio=0.99)

    desk = Person(browser, keyboard=True, viewport={"width": 1280, "height": 800}).page
    desk.goto(f"{late_turn}?move=move+white")
    for part in ("#board", "#dock"):
        expect(desk.locator(part)).to_be_in_viewport(ratio=1)

    narrow = Person(browser, viewport={"width": 320, "height": 568})
    for draft in ("", "move+white", "claim+Z9"):
        narrow.page.goto(f"{late_turn}?move={draft}")
        narrow.check_layout()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_sheet_takes_the_focus_and_gives_it_back(browser, line, scheme):
    person = Person(browser, keyboard=True, color_scheme=scheme)
    page = person.page
    page.goto(link_to_turn(line.site, line.site.new_game()))
    person.press(page.locator("#plot-A1"))
    expect(page.get_by_role("dialog", name="A1 is unclaimed.")).to_be_focused()
    person.check_access()
    page.keyboard.press("Shift+Tab")
    expect(page.locator("#section-A1")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#plot-A1")).to_be_focused()
    expect(page.locator("#section-A1")).to_be_hidden()


def test_all_talk_can_be_read(browser, late_turn):
    page = Person(browser).page
    page.goto(late_turn)
    expect(page.get_by_text("Remark 29,").last).to_be_visible()
    page.get_by_role("link", name="All that was said").tap()
    expect(page.locator("main li")).to_have_count(30)
