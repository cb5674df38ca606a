from concurrent.futures import ThreadPoolExecutor

import pytest

from pbem.actions.club import CancelTable
from pbem.service.club.contacts import Contact, contact_named, contacts_of, marked
from pbem.service.club.inviting import allow_inviting
from pbem.service.club.members import remove_member
from pbem.service.club.open_tables import join_table, leave_table, offer_table
from pbem.service.club.own_games import TablePlan, start_game
from pbem.service.games.seats import Guest
from pbem.service.people.erasure import erase
from pbem.service.problems import Problem
from tests.support.forms import Forms, press
from tests.support.harness import guest, kinds


def own_page(site, name):
    browser = site.browser(name)
    return browser, browser.get(f"/me/{site.person(name).id}")


def new_game_page(site, name):
    browser = site.browser(name)
    return browser, browser.get(f"/me/{site.person(name).id}/club/new")


def test_a_member_starts_names_fills_and_cancels_a_table(system, join):
    join(system, "Anna", "Boris", "Cyril", "Dana")
    anna, page = new_game_page(system, "Anna")
    assert "boris@" not in page.text and "Invite someone new" not in page.text
    boris, cyril = (f"with-{system.person(name).id}" for name in ("Boris", "Cyril"))
    page = press(anna, page, "Start a game", name="<b>Fridays", bots="1", **{boris: "on"})
    assert ("&lt;b&gt;Fridays" in page.text, kinds(system.mail())) == (
        True,
        [("invitation", "boris")],
    )
    page = press(anna, page, "Fill the seat", **{cyril: "on"})
    assert "Yet to accept: Cyril." in page.text
    (game,) = system.store.games.running()
    with pytest.raises(Problem, match="not-the-starter"):
        system.perform("Cyril", CancelTable(), game)
    press(anna, press(anna, page, "Cancel the game"), "Cancel the game")
    assert system.table(game).row.status == "ended"


def test_without_a_club_a_player_picks_among_those_they_have_played_with(site, join):
    join(site, "Cyril")
    site.new_game("Anna", "Boris")
    site.new_game("Anna", "Dana", start=False)
    assert [each.name for each in contacts_of(site.services, site.person("Anna").id)] == ["Boris"]
    anna, page = own_page(site, "Anna")
    assert "Standings" not in page.text and "Open tables" not in page.text
    assert anna.get(f"/me/{site.person('Anna').id}/club/standings").status_code == 400
    anna, page = new_game_page(site, "Anna")
    assert "Offer a table" not in page.text
    assert 'id="board"' in press(anna, page, "Start a game", bots="1").text
    assert site.web.post(page.request.url, data={"bots": "1"}).status_code == 403


def test_a_new_address_is_the_hosts_to_allow_and_is_limited(site, join):
    join(site, "Anna")

    def invite(number):
        start_game(site.services, site.person("Anna").id, [guest(f"New{number}")], TablePlan())

    with pytest.raises(Problem, match="inviting-not-allowed"):
        invite(0)
    allow_inviting(site.services, True)
    for number in range(5):
        invite(number)
    with pytest.raises(Problem, match="too-often"):
        invite(5)


NAMES = {"1": "Anna Nová", "2": "Bořek", "3": "Jan", "4": "Jan", "5": "Jana"}
CONTACTS = [
    Contact(key, name, marked(name, key) if name == "Jan" else name) for key, name in NAMES.items()
]


@pytest.mark.parametrize(
    ("typed", "person"),
    [
        ("anna", "1"),
        ("Annou Novou", "1"),
        ("borek", "2"),
        ("Bořkem", "2"),
        ("Jana", "5"),
        (marked("jan", "4"), "4"),
    ],
)
def test_people_are_picked_by_name(typed, person):
    assert contact_named(CONTACTS, typed).person == person


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("Jan", "name-unclear"), ("Boris Godunov", "name-unknown"), ("", "name-unknown")],
)
def test_a_name_is_never_guessed(typed, cause):
    with pytest.raises(Problem, match=cause):
        contact_named(CONTACTS, typed)


def test_two_members_with_one_name_are_told_apart(site, join):
    join(site, "Anna", Guest("Jan", "one@example.org"), Guest("Jan", "two@example.org"))
    assert len({each.label for each in contacts_of(site.services, site.person("Anna").id)}) == 2


def test_an_open_table_starts_when_it_is_full(site, join):
    join(site, "Anna", "Boris", "Cyril")
    anna, page = new_game_page(site, "Anna")
    assert "Offer a table" not in Forms(page).labels  # it would drop whoever is picked there
    page = anna.get(f"/me/{site.person('Anna').id}/club/offer")
    press(anna, page, "Offer a table", size="3", turn_hours="24")
    for name in ("Boris", "Cyril"):
        browser, page = own_page(site, name)
        assert "A turn may take 24 hours" in page.text
        page = press(browser, page, "Join")
    assert "the game begins" in page.text and "Open tables" not in page.text
    assert sorted(each.kind for each in site.mail()) == ["notice", "notice", "turn"]


def test_of_those_who_take_the_last_seat_at_once_one_gets_it(system, harness, join):
    names = [f"Member{number}" for number in range(8)]
    join(system, "Anna", *names)
    offer = offer_table(system.services, system.person("Anna").id, 2, TablePlan())
    servers = [system, harness(system.environment)]

    def attempt(name):
        try:
            return bool(
                join_table(
                    servers[int(name[-1]) % 2].services, system.person(name).id, offer.id
                ).game
            )
        except Problem as problem:
            return problem.cause

    with ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(attempt, names))
    assert (outcomes.count(True), outcomes.count("table-full"), system.store.games.count()) == (
        1,
        7,
        1,
    )


def test_a_table_loses_whoever_is_erased_and_is_off_when_its_starter_leaves(system, join):
    join(system, "Anna", "Boris", "Cyril")
    offer = offer_table(system.services, system.person("Anna").id, 4, TablePlan())
    for name in ("Boris", "Cyril"):
        join_table(system.services, system.person(name).id, offer.id)
    erase(system.services, system.person("Boris"))
    assert "boris" not in repr(system.everything_stored()).lower()
    leave_table(system.services, system.person("Anna").id, offer.id)
    assert kinds(system.mail()) == [("notice", "cyril")]


def test_whoever_offered_a_table_is_asked_before_leaving_ends_it_for_others(site, join):
    join(site, "Anna", "Boris")
    offer = offer_table(site.services, site.person("Anna").id, 3, TablePlan())
    join_table(site.services, site.person("Boris").id, offer.id)
    anna, page = own_page(site, "Anna")
    asked = press(anna, page, "Leave")
    assert ("off for the others too" in asked.text, site.store.open_tables.count()) == (True, 1)
    press(anna, asked, "Leave")
    assert site.store.open_tables.count() == 0


def test_a_removed_member_leaves_an_open_table_that_no_page_lists(site, join):
    names = [f"M{number}" for number in range(5)]
    join(site, "Anna", *names)
    for name in names * 10:
        offer_table(site.services, site.person(name).id, 2, TablePlan())
    site.now += 1
    last = offer_table(site.services, site.person("Anna").id, 2, TablePlan())
    remove_member(site.services, last.person)
    assert site.store.open_tables.get(last.id) is None
