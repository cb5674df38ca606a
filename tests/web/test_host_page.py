import re

import pytest

from pbem.audit.verify import verify
from tests.support.backups import damage_game
from tests.support.harness import kinds

USUAL = {"action": "new", "rules": "standard", "turn_hours": "72", "reminder_hours": "24, 72 168"}
FRIENDS = {
    "name1": "Anna",
    "email1": "anna@example.org",
    "name3": "Boris",
    "email3": "boris@example.org",
}


@pytest.fixture
def host(site):
    browser, url = site.browser(), site.parts.links.host()
    return lambda path="", **form: browser.open(
        url + path, method="POST" if form else "GET", data=form, follow_redirects=True
    )


def test_only_the_hosts_link_opens_it(site):
    url = site.parts.links.host()
    for wrong in (url[:-1], f"/host/{site.services.keys.host_token}", f"{url[:-1]}/mail"):
        assert site.web.get(wrong).status_code == 403
    assert site.web.post(url[:-1], data=USUAL | FRIENDS).status_code == 403


def test_friends_are_invited_and_shown_as_awaited(site, host):
    assert "Yet to accept: Anna and Boris." in host(**USUAL, **FRIENDS).text
    assert kinds(site.mail()) == [("invitation", "anna"), ("invitation", "boris")]
    assert "Yet to accept: Anna and Boris." in host().text


def test_a_mistake_is_named_and_the_form_is_kept(host):
    answer = host(**USUAL, **FRIENDS | {"email3": "boris@example"})
    assert answer.status_code == 400
    assert "“boris@example” is not a mail address" in answer.text
    assert 'value="anna@example.org"' in answer.text


def test_the_local_mailbox_shows_a_mail_with_its_picture(site, host):
    site.parts.postman.transport = site.parts.mailbox
    site.new_game()
    site.mail()
    (path,) = re.findall(r'href="[^"]+(/mail/[^"]+)">Your turn', host("/mail").text)
    page = host(path).text
    assert ("Anna, it is your turn" in page, 'src="data:image/png;base64,iVBOR' in page) == (
        True,
        True,
    )
    assert host("/mail/nothing").status_code == 404


def test_a_bounced_address_is_shown_and_mended(site, host):
    site.unknown_addresses.add("anna@example.org")
    site.new_game()
    site.mail()
    page = host().text
    assert ("Mail to anna@example.org comes back" in page, "550 5.1.1" in page) == (True, True)
    host(action="new-address", old="anna@example.org", email="anya@example.org")
    code = re.search(r"tell them this code.*?<b>(\d+)</b>", host().text)[1]
    site.web.post(site.mail_to("Anya").link, data={"code": code})
    assert kinds(site.mail()) == [("turn", "anya")]
    assert "comes back" not in host().text


def test_resend_replace_hand_over_and_erase(site, host):
    game = site.new_game()
    first, anna = site.mail_to("Anna"), site.table(game).seats[0].id
    host(f"/games/{game}", action="fresh", seat=anna)
    again = site.mail_to("Anna")
    assert (again.link, again["Message-ID"] != first["Message-ID"]) == (first.link, True)
    assert host(f"/games/{game}", action="replace", seat=anna, name="Cyril").status_code == 400
    host(f"/games/{game}", action="replace", seat=anna, name="Cyril", email="cyril@example.org")
    assert kinds(site.mail()) == [("invitation", "cyril"), ("notice", "anna"), ("notice", "boris")]
    log = re.search(r'href="([^"]+/export/log)"', host(f"/games/{game}", action="hand-over").text)[
        1
    ]
    assert verify(site.web.get(log).data).aggregate.ending == "handed-over"
    assert "Boris" not in host(action="erase", email="boris@example.org").text


def test_the_page_of_a_game_is_the_first_to_find_its_damage(site):
    damage_game(site, game := site.new_game())
    site.restart()
    page = site.web.get(f"{site.parts.links.host()}/games/{game}")
    assert (page.status_code, "End the game" in page.text) == (200, True)
