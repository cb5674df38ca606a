"""A new mailbox's word alone gains nothing, whoever typed the address."""

import re

import pytest

from pbem.actions.addresses import AddAddress, ChangeAddress
from pbem.actions.host.people import OfferAddress
from pbem.service.people.addresses import CODE_TRIES
from pbem.service.people.subscription import stop_mail
from tests.support.forms import press
from tests.support.harness import address, kinds

ANNA, NEW = address("Anna"), "new@example.org"
TYPISTS = {
    "the host": lambda site: site.as_host(OfferAddress(ANNA, NEW)),
    "the player, to move": lambda site: site.perform("Anna", ChangeAddress(NEW)),
    "the player, to add": lambda site: site.perform("Anna", AddAddress(NEW)),
}
each_door = pytest.mark.parametrize("door", ["link", "reply"])


@pytest.fixture(autouse=True)
def game(site):
    site.game = site.new_game()
    site.turn = site.mail_to("Anna")


def say_yes(site, letter, door, code="", browser=None):
    if door == "link":
        return (browser or site.web).post(letter.link, data={"code": code}, follow_redirects=True)
    return site.receive(letter.reply(f"yes {code}"))


def host_page(site):
    return site.web.get(site.parts.links.host())


def code(site):
    return re.search(r"tell them this code.*?<b>(\d{6})</b>", host_page(site).text)[1]


def owner_of_new(site):
    return site.store.people.sending_from(NEW)


@each_door
@pytest.mark.parametrize("typist", TYPISTS)
def test_it_takes_the_player_too(site, typist, door):
    TYPISTS[typist](site)
    asked, stranger = site.mail_to("New"), site.browser()
    for _ in range(2):
        say_yes(site, asked, door, browser=stranger)
    assert owner_of_new(site) is None
    assert "Sign out" not in stranger.get(f"/me/{site.person('Anna').id}").text
    (approval,) = site.mail()
    assert (approval.to, NEW in approval.text, ANNA in asked.text) == (ANNA, True, False)
    assert site.receive(approval.reply("yes", From=NEW)) == "unknown-sender"
    assert site.receive(asked.reply("resign")) == "stranger"
    assert owner_of_new(site) is None
    say_yes(site, approval, door)
    assert owner_of_new(site).id == site.table(site.game).seats[0].person
    assert ("address", "anna") in kinds(site.mail())


@each_door
def test_the_hosts_code_stands_for_a_mailbox_that_the_player_cannot_read(site, door):
    site.as_host(OfferAddress(ANNA, NEW))
    asked, right = site.mail_to("New"), code(site)
    assert right not in asked.text
    say_yes(site, asked, door, f"{right[:3]} {right[3:]}")
    letters = {each.to: each for each in site.mail()}
    assert (owner_of_new(site).email, letters[NEW].kind) == (NEW, "turn")
    assert NEW not in letters[ANNA].text  # it may be a stranger's, whom the host mistyped earlier


@each_door
def test_the_code_cannot_be_guessed(site, door):
    site.as_host(OfferAddress(ANNA, NEW))
    asked, right = site.mail_to("New"), code(site)
    wrong = f"{(int(right) + 1) % 10**6:06}"
    page = say_yes(site, asked, door, wrong)
    assert "not the code" in (page if door == "link" else site.mail_to("New")).text
    for _ in range(CODE_TRIES - 1):
        say_yes(site, asked, door, wrong)
    say_yes(site, asked, door, right)
    assert owner_of_new(site) is None


def test_the_host_sees_what_they_typed_and_can_cancel_it(site):
    site.as_host(OfferAddress(ANNA, NEW))
    asked, right = site.mail_to("New"), code(site)
    assert NEW in host_page(site).text
    assert NEW not in press(site.web, host_page(site), "Cancel this address").text
    assert say_yes(site, asked, "link", right).status_code == 403


def test_a_player_sees_and_cancels_it_by_reply(site):
    site.perform("Anna", ChangeAddress(NEW))
    asked = site.mail_to("New")
    site.receive(site.turn.reply("help"))
    assert f"Cancel {NEW}" in site.mail_to("Anna").text
    site.receive(site.turn.reply("cancel address"))
    site.receive(site.mail_to("Anna").reply("yes"))
    assert say_yes(site, asked, "link").status_code == 403


def test_a_stopped_address_needs_only_its_own_word(site):
    stop_mail(site.services, site.person("Anna").id, "bounced")
    site.mail()
    site.as_host(OfferAddress(ANNA, ANNA))
    say_yes(site, site.mail_to("Anna"), "reply")
    assert kinds(site.mail()) == [("turn", "anna")]
