"""Our mails as a phone shows them."""

from base64 import b64encode

import pytest
from playwright.sync_api import expect

from tests.support.pressing import Person


def show(browser, letter):
    page = Person(browser, viewport={"width": 390, "height": 844}).page
    (picture,) = (part for part in letter.message.walk() if part["Content-ID"])
    source = f"data:image/png;base64,{b64encode(picture.get_content()).decode()}"
    page.set_content(letter.html.replace("cid:board@pbem", source))
    return page


@pytest.mark.parametrize("language", ["en", "cs"])
def test_a_turn_mail_of_four_players_is_short(browser, site, language):
    names = "Anna", "Boris", "Cyril", "Dana"
    game = site.new_game(*names)
    for name in names:
        site.prefer(name, language=language)
    for moves in (0, 24, 24):
        for _ in range(moves):
            site.move(game)
        page = show(browser, next(each for each in site.mail() if each.kind == "turn"))
        assert page.locator("img").bounding_box()["y"] < 600
        assert page.evaluate("document.documentElement.scrollHeight") < 3500


def test_the_result_mail_has_the_whole_game_checked_in_one_press(browser, line):
    line.site.finish(line.site.new_game())
    result = next(each for each in line.site.mail() if each.kind == "result")
    page = show(browser, result)
    review = page.get_by_role("link", name="Review").get_attribute("href")
    assert line.site.web.get(review).status_code == 200
    page.goto(page.get_by_role("link", name="Were the dice fair?").get_attribute("href"))
    expect(page.locator("#result")).to_have_attribute("data-verdict", "proved")
    expect(page.locator("#head")).to_have_value(result["X-PBEM-Head"])
