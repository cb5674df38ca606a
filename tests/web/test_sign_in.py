"""Addresses and sign-in."""

import pytest

from pbem.service.games.seats import Guest
from pbem.service.games.talk import share
from pbem.service.problems import Problem
from pbem.store.people import Alias
from tests.support.forms import press
from tests.support.harness import address

TYPO, RIGHT = "ana@new.example.org", "anna@new.example.org"


@pytest.fixture
def anna(site):
    """Her signed-in browser."""
    site.game = site.new_game()
    site.turn = site.mail_to("Anna")
    site.me = f"/me/{site.person('Anna').id}"
    return site.browser("Anna")


def ask(site, browser, email, action="new-address"):
    browser.post(site.me, data={"action": action, "email": email})
    (letter,) = site.mail()
    assert letter.to == email
    return letter.link


def is_signed_in(site, browser, **options):
    return "Sign out" in browser.get(site.me, **options).text


def test_a_stranger_at_a_mistyped_address_gains_nothing(site, anna):
    stranger, link = site.browser(), ask(site, anna, TYPO)
    assert "One more step" in stranger.post(link, follow_redirects=True).text
    assert not is_signed_in(site, stranger)
    approval = site.mail_to("Anna")
    assert TYPO in approval.text and TYPO in anna.get(site.me).text
    ask(site, anna, RIGHT)
    assert [site.web.post(each).status_code for each in (link, approval.link)] == [403, 403]
    assert site.person("Anna").pending.email == RIGHT


@pytest.mark.parametrize("proof", ["same browser", "own page", "old mailbox"])
def test_a_move_needs_both_sides_and_the_old_address_is_told(site, anna, proof):
    link = ask(site, anna, RIGHT)
    (anna if proof == "same browser" else site.web).post(link)
    if proof == "own page":
        press(anna, anna.get(site.me), "Yes, that address is mine")
    elif proof == "old mailbox":
        site.web.post(site.mail_to("Anna").link)
    letters = {each.to: each for each in site.mail()}
    assert (letters[RIGHT].kind, RIGHT in letters[address("Anna")].text) == ("turn", True)
    assert is_signed_in(site, anna) == (proof != "old mailbox")


def test_a_pending_address_can_be_cancelled(site, anna):
    link = ask(site, anna, RIGHT)
    assert RIGHT not in press(anna, anna.get(site.me), "Cancel this address").text
    assert anna.post(link).status_code == 403


def test_a_refused_new_address_is_told_to_the_player_and_stops_nothing(site, anna):
    site.unknown_addresses.add(TYPO)
    anna.post(site.me, data={"action": "new-address", "email": TYPO})
    (letter,) = site.mail()
    assert (letter.to, f"{TYPO} is refused" in letter.text) == (address("Anna"), True)
    assert site.person("Anna").blocked is None


def test_an_added_address_is_confirmed_and_is_then_the_same_person(site, anna):
    link = ask(site, anna, RIGHT, "add-alias")
    assert site.store.people.sending_from(RIGHT) is None
    site.web.post(link)
    assert site.store.people.sending_from(RIGHT) is None
    site.web.post(site.mail_to("Anna").link)
    assert f"{RIGHT} count too" in site.mail_to("Anna").text
    with pytest.raises(Problem, match="email-twice"):
        site.new_game("Anna", Guest("Other", RIGHT))
    game = site.new_game(Guest("Anna", RIGHT), "bot")
    assert site.table(game).seats[0].person == site.person("Anna").id


def test_a_sign_in_link_works_once_and_only_on_a_press(site, anna):
    site.web.post("/", data={"email": address("Anna")})
    link, first, second = site.mail_to("Anna").link, site.browser(), site.browser()
    second.get(link)
    first.post(link)
    assert "has been used" in second.post(link).text
    assert (is_signed_in(site, first), is_signed_in(site, second)) == (True, False)


def test_signing_out_ends_every_copy_of_that_cookie_and_no_other(site, anna):
    site.web.post("/", data={"email": address("Anna")})
    cookie = site.web.post(site.mail_to("Anna").link).headers["Set-Cookie"].partition(";")[0]
    copy = {"headers": {"Cookie": cookie}}
    assert is_signed_in(site, site.web, **copy)
    site.web.post(site.me, data={"action": "sign-out"}, **copy)
    assert (is_signed_in(site, site.web, **copy), is_signed_in(site, anna)) == (False, True)


def test_revoking_revokes_everything(site, anna):
    with site.seated(site.game, "Anna") as (table, _):
        share(table, True)
    unsubscribe = site.parts.links.personal("unsubscribe", site.person("Anna"))
    links = [
        site.parts.links.spectator(site.game, table.row.share),
        unsubscribe,
        ask(site, anna, RIGHT),
    ]
    assert [site.web.get(each).status_code for each in links] == [200] * 3
    anna.post(site.me, data={"action": "revoke"})
    assert [site.web.get(each).status_code for each in links] == [403] * 3


@pytest.mark.parametrize("chosen", [None, "en"])
def test_nobody_elses_form_changes_a_language(site, chosen):
    site.new_game(Guest("Anna", address("Anna"), "cs"), "bot")
    site.new_game(Guest("Anna", address("Anna"), chosen), "bot")
    assert site.person("Anna").preferences.language == "cs"


def test_an_address_link_of_format_1_works_until_another_is_asked_for(site, anna):
    old_link = site.parts.links.personal("address", site.person("Anna"), RIGHT)
    boris = site.parts.links.personal("address", site.person("Boris"), "b@new.example.org")
    ask(site, anna, TYPO)
    assert [site.web.post(each).status_code for each in (old_link, boris)] == [403, 303]
    assert site.store.people.at("b@new.example.org") is None
    site.web.post(site.mail_to("Boris").link)
    assert site.store.people.at("b@new.example.org")


def test_the_front_page_says_that_a_link_goes_to_the_main_address(site):
    site.new_game()
    site.mail()
    with site.store.transaction():
        site.store.aliases.add(Alias("work", site.person("Anna").id, "anna@work.example.org"))
    page = site.web.post("/", data={"email": "anna@work.example.org"}, follow_redirects=True)
    assert ("to their main address" in page.text, site.mail_to("Anna").kind) == (True, "sign-in")
