"""A signed-in page is no key, and neither is anything else in that browser's history."""

import re

import pytest

from pbem.actions.turn import KeepNotes
from tests.support.forms import Forms, press

NOTES = "save gold for B2"


class History:
    """A browser that remembers each address that it has been at or has been shown."""

    def __init__(self, client):
        self.client, self.visited, self.shown = client, set(), set()

    def saw(self, page):
        self.visited |= {each.request.url for each in (*page.history, page)}
        self.shown |= set(re.findall(r'(?:href|action|data-\w+)="(/[ti]/[^"#]+)', page.text))
        return page

    def open(self, address):
        return self.saw(self.client.get(address, follow_redirects=True))


@pytest.fixture
def phone(site):
    site.game = site.new_game()
    site.turn = site.mail_to("Anna")
    site.invited = site.new_game(start=False)
    site.invitation = site.mail_to("Anna")
    site.perform("Anna", KeepNotes(NOTES), site.game)
    site.me = f"/me/{site.person('Anna').id}"
    return History(site.browser("Anna"))


def sign_out(site, phone):
    press(phone.client, phone.client.get(site.me), "Sign out")


def assert_useless(site, client, addresses):
    before = site.everything_stored()
    for address in addresses:
        page = client.get(address, follow_redirects=True)
        assert (page.status_code, "Mail me a sign-in link" in page.text) == (403, True), address
        resent = client.post(address, data={"move": "move white", "text": "hi", "notes": NOTES})
        assert NOTES not in page.text + resent.text
    assert site.everything_stored() == before


def test_a_signed_in_page_shows_no_address_that_works_without_the_cookie(site, phone):
    phone.open(site.me)
    for address in [*phone.shown, site.turn.link]:
        page = phone.open(address)
    assert NOTES in page.text and len(phone.shown) > 8
    assert_useless(site, site.web, phone.shown)


def test_after_signing_out_not_even_the_mailed_links_in_the_history_act(site, phone):
    table = site.parts.links.game(site.table(site.game).seats[0], site.person("Anna"), "table")
    for address in (site.turn.link, site.invitation.link, table):
        phone.open(address)
    sign_out(site, phone)
    assert_useless(site, phone.client, phone.visited)
    assert NOTES in site.web.get(site.turn.link).text


def test_a_later_turns_link_works_in_that_browser_and_so_does_signing_in(site, phone):
    sign_out(site, phone)
    site.now += 60
    site.move(site.game), site.move(site.game)
    assert 'id="play"' in phone.client.get(site.mail_to("Anna").link).text
    press(phone.client, phone.client.get(site.invitation.link), "Mail me a sign-in link")
    phone.client.post(site.mail_to("Anna").link)
    assert "Accept" in Forms(phone.client.get(site.invitation.link)).labels


def test_an_accepted_invitation_only_shows_the_game(site, phone):
    phone.saw(press(phone.client, phone.open(site.invitation.link), "Accept"))
    page = site.web.get(site.invitation.link, follow_redirects=True)
    assert (page.status_code, Forms(page).labels) == (200, ["Mail me a fresh link"])


def test_no_button_puts_the_notes_into_an_address(site, phone):
    page = phone.open(site.turn.link)
    assert 'method="get"' not in page.text
    previewed = press(phone.client, page, "Preview", move="move white", notes=f"{NOTES}!")
    assert ("gold" in previewed.request.url, f"{NOTES}!" in previewed.text) == (False, True)
    assert site.table(site.game).aggregate.moves == 0
