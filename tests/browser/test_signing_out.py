"""After signing out, nothing that the browser has kept shows the notes or plays."""

from copy import copy

import pytest
from playwright.sync_api import expect

from pbem.actions.turn import KeepNotes
from tests.support.browser import chromium
from tests.support.pressing import Person
from tests.support.servers import eventually

NOTES = "save gold for B2"
SIGN_IN = "Mail me a sign-in link"


@pytest.fixture(scope="module", params=[False, True], ids=["uncached", "cached"])
def keeps_pages(request):
    return request.param


@pytest.fixture(scope="module")
def browser(keeps_pages):
    with chromium(back_forward_cache=keeps_pages) as running:
        yield running


@pytest.fixture
def site(line):
    site = line.site
    site.game = site.new_game()
    site.turn = site.mail_to("Anna").link
    site.perform("Anna", KeepNotes(NOTES), site.game)
    site.me = site.parts.links.settings(site.person("Anna"))
    site.sign_in = site.parts.links.personal("sign-in", site.person("Anna"))
    return site


@pytest.fixture
def anna(browser):
    return Person(browser)


def sign_in(site, person):
    person.page.goto(site.sign_in)
    person.follow(person.page.locator("button"))


def sign_out(site, person):
    person.page.goto(site.me)
    person.follow(person.page.locator("button", has_text="Sign out"))


def read_notes(person):
    notes = person.page.locator("#notes")
    person.reveal(notes)
    expect(notes).to_have_value(NOTES)


def assert_harmless(page):
    expect(page.locator("#notes, #play, #play-button")).to_have_count(0)
    expect(page.locator("main")).to_be_visible()
    assert NOTES not in page.content()


def go_back(page):
    """Between two drafts the page's own script does the loading, so this waits for a new page."""
    page.evaluate("document.body.classList.add('left')")
    page.go_back(wait_until="commit")
    page.locator("body:not(.left)").wait_for()
    page.wait_for_load_state()


def from_my_games(site, person):
    sign_in(site, person)
    person.follow(person.page.get_by_role("link", name="Play", exact=True))


def from_the_mail(site, person):
    sign_in(site, person)
    person.page.goto(site.turn)


def from_the_mail_before_signing_in(site, person):
    person.page.goto(site.turn)


@pytest.mark.parametrize(
    "open_turn", [from_my_games, from_the_mail, from_the_mail_before_signing_in]
)
def test_no_step_back_shows_the_notes_or_plays(site, anna, open_turn):
    page = anna.page
    open_turn(site, anna)
    read_notes(anna)
    anna.press(page.locator("#die-red"))
    page.locator("#draft").wait_for()
    if open_turn is from_the_mail_before_signing_in:
        sign_in(site, anna)
    sign_out(site, anna)
    before, turn_pages = site.everything_stored(), 0
    for _ in range(page.evaluate("history.length") - 2):  # the first entry is the empty tab
        go_back(page)
        assert_harmless(page)
        page.reload()
        assert_harmless(page)
        if "/t/" in page.url:
            expect(page.locator("main button")).to_have_text([SIGN_IN])
            turn_pages += 1
    assert (turn_pages, site.everything_stored()) == (2, before)


def second_tab(person):
    """This gives the same person at another tab."""
    other = copy(person)
    other.page = person.page.context.new_page()
    return other


def test_a_tab_that_was_left_open_cannot_play(site, anna):
    from_my_games(site, anna)
    page = anna.page
    page.route("**/version", lambda route: route.abort())  # it has not heard yet
    page.goto(f"{site.turn}?move=move+red")
    sign_out(site, second_tab(anna))
    before = site.everything_stored()
    anna.play()
    expect(page.locator("main button")).to_have_text([SIGN_IN])
    assert_harmless(page)
    assert site.everything_stored() == before


def test_a_tab_that_was_left_open_closes_the_game_by_itself(site, anna):
    page = anna.page
    page.clock.install()
    from_my_games(site, anna)
    read_notes(anna)
    sign_out(site, second_tab(anna))
    page.clock.run_for(10_000)
    expect(page.locator("main button")).to_have_text([SIGN_IN])
    assert_harmless(page)


# It tells of each page that comes back from the cache, once the page's own scripts have seen it.
_TELL_OF_KEPT_PAGES = """addEventListener("load", () => addEventListener("pageshow", (event) => {
  if (event.persisted) localStorage.kept = getComputedStyle(document.body).visibility;
}))"""


@pytest.mark.parametrize("keeps_pages", [True], ids=["cached"], indirect=True)
@pytest.mark.parametrize("leaves_first", [True, False])
def test_a_page_that_the_browser_kept_whole_stays_hidden(line, site, anna, leaves_first):
    """Chromium keeps no `no-store` page once a cookie has changed, but other browsers may."""
    line.drops_no_store, page = True, anna.page
    page.add_init_script(_TELL_OF_KEPT_PAGES)
    page.add_init_script("window.fetch = () => Promise.reject()")  # it has not heard yet
    from_my_games(site, anna)
    read_notes(anna)
    other, elsewhere = second_tab(anna), f"{site.parts.links.base}/how-to-play"
    if leaves_first:
        page.goto(elsewhere)
    sign_out(site, other)
    if not leaves_first:
        page.goto(elsewhere)
    page.evaluate("history.back()")
    assert eventually(lambda: other.page.evaluate("localStorage.kept")) == "hidden"
    expect(page.locator("main button")).to_have_text([SIGN_IN])
    assert_harmless(page)
