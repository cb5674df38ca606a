import pytest

from pbem.service.games.seats import Guest
from tests.support.clubs import kinds


@pytest.fixture
def me(club):
    """Anna's signed-in browser and her page. It is her turn."""
    club.game = club.new_game()
    club.turn = club.mail_to("Anna")
    browser, url = club.browser("Anna"), club.turn.links[-1]
    return lambda **form: browser.post(url, data=form) if form else browser.get(url)


def test_the_link_in_every_mail_needs_the_sign_in(club, me):
    url = club.turn.links[-1]
    assert "anna@example.org" not in club.web.get(url).text
    assert (
        club.web.post(url, data={"action": "new-address", "email": "x@example.org"}).status_code
        == 403
    )
    assert club.browser("Boris").post(url, data={"action": "revoke"}).status_code == 403
    club.web.post(url, data={"action": "ask"})
    link = club.mail_to("Anna").link
    club.now += 3600
    assert club.web.post(link).status_code == 403


def test_asking_by_address_tells_nothing_and_is_limited(club):
    club.new_game()
    club.mail()
    answers = [
        club.web.post("/", data={"email": each}, follow_redirects=True)
        for each in ["nobody@example.org", *[" Anna@Example.org"] * 5]
    ]
    assert len({(each.status_code, each.text) for each in answers}) == 1
    assert kinds(club.mail()) == [("sign-in", "anna")] * 3


def test_games_that_wait_come_first(club, me):
    club.now += 60
    club.new_game("Zora", "Anna")
    page = me().text
    assert page.index("<bdi>Boris") < page.index("<bdi>Zora")


def test_preferences_are_kept_and_a_host_cannot_undo_them(club, me):
    form = {
        "language": "en",
        "timezone": "Asia/Tokyo",
        "quiet_from": "23",
        "quiet_until": "6",
        "attach_log": "on",
    }
    assert me(action="saved", **form | {"quiet_from": "25"}).status_code == 400
    assert me(action="saved", **form).status_code == 303
    game = club.new_game(Guest("Anna", "anna@example.org", timezone="Europe/Prague"), "Boris")
    turn = club.mail_to("Anna")
    assert ("21:00 (Asia/Tokyo)" in turn.text, turn.log) == (True, club.table(game).log())
    assert club.receive(turn.reply("move red")) == "played"
    assert kinds(club.mail()) == [("turn", "boris")]


def test_a_new_address_confirms_itself_and_gets_the_open_turn(club, me):
    me(action="new-address", email="Anna@New.example.org")
    (confirmation,) = club.mail()
    assert (confirmation.to, len(confirmation.links)) == ("anna@new.example.org", 1)
    assert club.web.post(confirmation.link).status_code == 303
    assert [(each.kind, each.to) for each in club.mail()] == [("turn", "anna@new.example.org")]
    assert club.web.post(confirmation.link).status_code == 403
    assert club.receive(club.turn.reply("move red")) == "stranger"
    assert club.web.get(club.turn.link).status_code == 403


def test_another_players_address_cannot_be_taken(club, me):
    me(action="new-address", email="boris@example.org")
    assert "belongs to another player" in club.web.post(club.mail_to("Boris").link).text


def test_revoking_kills_links_replies_and_other_cookies_and_mails_the_turn_again(club, me):
    elsewhere = club.browser("Anna")
    me(action="revoke")
    assert club.web.get(club.turn.link).status_code == 403
    assert "Revoke all" not in elsewhere.get(club.turn.links[-1]).text
    assert "Revoke all" in me().text
    fresh = club.mail_to("Anna")
    assert club.receive(club.turn.reply("move red")) == "no-token"
    assert club.receive(fresh.reply("move red")) == "played"


def test_revoking_again_and_again_sends_few_mails_and_the_last_link_works(club, me):
    sent = []
    for _ in range(8):
        me(action="revoke")
        club.prefer("Anna")
        sent += club.mail()
    assert kinds(sent) == [("turn", "anna")] * 3
    assert club.web.get(club.mail_to("Anna", hours=1).link).status_code == 200


def test_one_click_unsubscribe_and_back(club, me):
    url = club.turn["List-Unsubscribe"].strip("<>")
    assert club.web.post(url, data={"List-Unsubscribe": "One-Click"}).status_code == 200
    assert kinds(club.mail(hours=24)) == [("host", "host"), ("notice", "boris")]
    me(action="resume")
    assert kinds(club.mail()) == [("turn", "anna")]
