"""From its result, a game is replayed, checked and reviewed."""

import json
import random

import pytest
from playwright.sync_api import expect

from pbem.service.club.members import enrol
from pbem.service.games.review import review_next_game
from pbem.service.games.seats import Guest
from pbem.service.games.talk import say
from tests.audit import forgeries
from tests.audit.test_page import pick
from tests.support.league import play_out
from tests.support.pressing import Person, link_to_table


@pytest.fixture
def result(line):
    """Anna's result mail."""
    site = line.site
    game = site.new_game(start=False)
    for invitation in site.mail():
        site.web.post(invitation.link, data={"words": invitation.to})
    site.act(game, "Anna", say, "Good luck")
    site.move(game, "claim A1 red free")
    site.finish(game)
    return next(e for e in site.mail() if (e.kind, e.to) == ("result", "anna@example.org"))


def test_a_game_is_replayed_by_touch_keys_and_slider(browser, result):
    person = Person(browser)
    page = person.page
    page.goto(result.link)
    person.press(page.get_by_role("link", name="Replay"))
    expect(page.locator("h1")).to_have_text("The board as it was dealt")
    person.press(page.locator("#later"))
    expect(page.locator(".told")).to_contain_text("claims A1")
    expect(page.locator(".told")).to_contain_text("Good luck")
    page.keyboard.press("ArrowRight")
    expect(page.locator("h1")).to_have_text("The board after move 2")
    page.locator("#slider").fill("30")
    expect(page.locator("h1")).to_have_text("The board after move 30")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("h1")).to_have_text("The board after move 29")
    page.reload()
    expect(page.locator("h1")).to_have_text("The board after move 29")
    person.check_page()


def replay_from(browser, site, move):
    """A page on the replay of a game of six moves, and the address that takes a move's number."""
    play_out(site, game := site.new_game(), moves=6)
    page, address = Person(browser).page, f"{link_to_table(site, game, 'Anna')}/history?after="
    page.goto(f"{address}{move}")
    return page, address


def test_the_slider_stands_at_the_move_that_is_opened(browser, line):
    page, address = replay_from(browser, line.site, 0)
    page.locator("#slider").fill("5")
    expect(page.locator("h1")).to_have_text("The board after move 5")
    page.goto(f"{address}2")
    page.keyboard.press("ArrowRight")
    expect(page.locator("h1")).to_have_text("The board after move 3")


def test_with_no_network_the_replay_stays_at_its_move_and_says_so(browser, line):
    page, _ = replay_from(browser, line.site, 2)
    page.context.set_offline(True)
    page.locator("#slider").fill("5")
    expect(page.locator("#offline")).to_be_visible()
    expect(page.locator("#replay output")).to_have_text("2/6")
    page.context.set_offline(False)
    page.keyboard.press("ArrowRight")
    expect(page.locator("h1")).to_have_text("The board after move 3")


def test_the_dice_are_checked_in_one_press_and_only_the_true_log_turns_green(browser, result):
    person = Person(browser)
    page = person.page
    page.goto(result.link)
    person.press(page.get_by_role("link", name="Were the dice fair?"))
    verdict = page.locator("#result")
    expect(verdict).to_have_attribute("data-verdict", "dice")
    page.get_by_label("A hash from a mail").fill(result["X-PBEM-Head"].strip())
    expect(verdict).to_have_attribute("data-verdict", "proved")
    person.check_page()
    rows = [json.loads(each) for each in result.log.splitlines()]
    for forge in (*forgeries.OF_THE_CHAIN, *forgeries.OF_THE_RULES, *forgeries.OF_THE_DICE):
        pick(page, result.log)
        expect(verdict).to_have_attribute("data-verdict", "proved")
        pick(page, forge(rows, random.Random(0))[0])
        expect(verdict).to_have_attribute("data-verdict", "unsound")


def test_the_review_comes_by_itself(browser, line, result):
    person = Person(browser)
    page = person.page
    page.goto(result.link)
    person.press(page.get_by_role("link", name="Review"))
    expect(page.locator("main")).to_contain_text("still going through")
    # Only the opening, as a whole game takes the bot a quarter of a minute.
    review_next_game(line.site.services, lambda reviewer, moves: reviewer.work_out(moves[:6]))
    expect(page.locator("main")).to_contain_text("Where the points came from", timeout=30_000)
    expect(page.locator(".costly").first).to_contain_text("A better move")
    person.check_page()
    person.press(page.get_by_role("link", name="Replay from here").first)
    expect(page.locator("#slider")).to_be_visible()


_BROKEN_WORDS = """(table) => {
  const texts = document.createTreeWalker(table, NodeFilter.SHOW_TEXT), broken = [];
  for (let text; text = texts.nextNode();) {
    for (const word of text.data.matchAll(/[\\p{L}\\d]+/gu)) {
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (range.getClientRects().length > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


def test_no_name_or_rating_breaks_across_lines(browser, line):
    site, person = line.site, Person(browser)
    names = ("Bartoloměj", "Maximiliana", "Konstantin", "Anastázie")
    guests = [Guest(f"{name} Nejezchlebová", f"{n}@example.org") for n, name in enumerate(names)]
    for each in guests:
        enrol(site.services, each)
    play_out(site, game := site.new_game(*guests))
    site.mail()
    review_next_game(site.services, lambda reviewer, moves: {})
    table = link_to_table(site, game, guests[0].name)
    for url in (table, f"{table}/review", f"{site.parts.links.host()}/club/standings"):
        person.page.goto(url)
        assert person.page.locator("table:visible").first.evaluate(_BROKEN_WORDS) == [], url
        person.check_layout()
