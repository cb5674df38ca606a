import pytest

from pbem.service.games.seats import Guest
from tests.support.harness import kinds


@pytest.fixture
def me(system):
    """Anna's signed-in browser and her page. It is her turn."""
    system.game = system.new_game()
    system.turn = system.mail_to("Anna")
    browser, url = system.browser("Anna"), system.turn.links[-1]
    return lambda **form: browser.post(url, data=form) if form else browser.get(url)


def test_the_link_in_every_mail_needs_the_sign_in(system, me):
    url = system.turn.links[-1]
    assert "anna@example.org" not in system.web.get(url).text
    assert (
        system.web.post(url, data={"action": "new-address", "email": "x@example.org"}).status_code
        == 403
    )
    assert system.browser("Boris").post(url, data={"action": "revoke"}).status_code == 403
    system.web.post(url, data={"action": "ask"})
    link = system.mail_to("Anna").link
    system.now += 3600
    assert system.web.post(link).status_code == 403


def test_asking_by_address_tells_nothing_and_is_limited(system):
    system.new_game()
    system.mail()
    answers = [
        system.web.post("/", data={"email": each}, follow_redirects=True)
        for each in ["nobody@example.org", *[" Anna@Example.org"] * 5]
    ]
    assert len({(each.status_code, each.text) for each in answers}) == 1
    assert kinds(system.mail()) == [("sign-in", "anna")] * 3


def test_games_that_wait_come_first(system, me):
    system.now += 60
    system.new_game("Zora", "Anna")
    page = me().text
    assert page.index("<bdi>Boris") < page.index("<bdi>Zora")


def test_preferences_are_kept_and_a_host_cannot_undo_them(system, me):
    form = {
        "language": "en",
        "timezone": "Asia/Tokyo",
        "quiet_from": "23",
        "quiet_until": "6",
        "attach_log": "on",
    }
    assert me(action="preferences", **form | {"quiet_from": "25"}).status_code == 400
    assert me(action="preferences", **form).status_code == 303
    game = system.new_game(Guest("Anna", "anna@example.org", timezone="Europe/Prague"), "Boris")
    turn = system.mail_to("Anna")
    assert ("21:00 (Asia/Tokyo)" in turn.text, turn.log) == (True, system.table(game).log())
    assert system.receive(turn.reply("move red")) == "played"
    assert kinds(system.mail()) == [("turn", "boris")]


def test_a_new_address_confirms_itself_and_gets_the_open_turn(system, me):
    me(action="new-address", email="Anna@New.example.org")
    (confirmation,) = system.mail()
    assert (confirmation.to, len(confirmation.links)) == ("anna@new.example.org", 1)
    assert system.web.post(confirmation.link).status_code == 303
    assert system.web.post(system.mail_to("Anna").link).status_code == 303
    assert {(each.kind, each.to) for each in system.mail()} == {
        ("turn", "anna@new.example.org"),
        ("address", "anna@example.org"),
    }
    assert system.web.post(confirmation.link).status_code == 403
    assert system.receive(system.turn.reply("move red")) == "stranger"
    assert system.web.get(system.turn.link).status_code == 403


@pytest.mark.parametrize("action", ["new-address", "add-alias"])
def test_another_players_address_cannot_be_taken(system, me, action):
    assert "belongs to another player" in me(action=action, email="boris@example.org").text
    assert system.mail() == []


def test_revoking_kills_links_replies_and_other_cookies_and_mails_the_turn_again(system, me):
    elsewhere = system.browser("Anna")
    me(action="revoke")
    assert system.web.get(system.turn.link).status_code == 403
    assert "Revoke all" not in elsewhere.get(system.turn.links[-1]).text
    assert "Revoke all" in me().text
    fresh = system.mail_to("Anna")
    assert system.receive(system.turn.reply("move red")) == "no-token"
    assert system.receive(fresh.reply("move red")) == "played"


def test_revoking_again_and_again_sends_few_mails_and_the_last_link_works(system, me):
    sent = []
    for _ in range(8):
        me(action="revoke")
        system.prefer("Anna")
        sent += system.mail()
    assert kinds(sent) == [("turn", "anna")] * 3
    assert system.web.get(system.mail_to("Anna", hours=1).link).status_code == 200


def test_one_click_unsubscribe_and_back(system, me):
    url = system.turn["List-Unsubscribe"].strip("<>")
    assert system.web.post(url, data={"List-Unsubscribe": "One-Click"}).status_code == 200
    assert kinds(system.mail(hours=24)) == [("host", "host"), ("notice", "boris")]
    me(action="resume")
    assert kinds(system.mail()) == [("turn", "anna")]


@pytest.mark.parametrize("since", ["9999-12-31", "2207-01-10"])
def test_an_absence_cannot_begin_in_a_mistyped_year(me, since):
    page = me(action="away", days="5", since=since)
    assert (page.status_code, "two years ahead at most" in page.text) == (400, True)
