"""What a link can and cannot do."""

import re

import pytest

from pbem.resources import SHIPPED_COMPONENTS
from tests.support.every_mail import every_kind_of_mail
from tests.support.harness import kinds


def play(client, link, move, **more):
    return client.post(link, data={"move": move, **more})


def test_a_turn_link_plays_its_own_turn_and_then_only_shows_the_game(site):
    game = site.new_game()
    link = site.mail_to("Anna").link
    assert site.web.get(link).text.count('<form id="play" method="post">') == 1
    refused = play(site.web, link, "claim A2 red free", text="keep me")
    assert refused.status_code == 422
    assert "A1 must be claimed before A2" in refused.text
    assert ">keep me</textarea>" in refused.text
    assert play(site.web, link, "move white").status_code == 303
    site.move(game)

    old = site.web.get(link).text
    assert ("move white; take; end" in old, 'id="play"' in old) == (True, False)
    assert play(site.web, link, "move red").status_code == 409
    for action in ("say", "share", "snooze", "notes", "resign", "rematch"):
        assert site.web.post(f"{link}/{action}", data={"text": "hi"}).status_code == 403
    site.mail()
    site.web.post(f"{link}/fresh")
    assert 'id="play"' in site.web.get(site.mail_to("Anna").link).text
    assert [site.web.post(f"{link}/fresh").status_code for _ in range(3)] == [303, 303, 429]


def test_a_move_is_not_played_if_its_message_is_refused(site):
    game = site.new_game()
    assert play(site.web, site.mail_to("Anna").link, "move red", text="x" * 501).status_code == 400
    assert site.table(game).aggregate.moves == 0


def test_after_a_reroll_the_page_goes_on_and_a_mail_comes_too(site, tmp_path):
    (tmp_path / "set.toml").write_text(
        SHIPPED_COMPONENTS.read_text().replace("start = 2", "start = 6")
    )
    site.restart(PBEM_COMPONENTS=str(tmp_path / "set.toml"))
    game = site.new_game()
    space = site.table(game).aggregate.game.dice["red"].space
    onward = play(site.web, site.mail_to("Anna").link, f"reroll {space}").location
    assert onward.partition("?")[0] in site.mail_to("Anna").link
    assert play(site.web, onward, "move red").status_code == 303


@pytest.mark.slow
def test_get_and_head_change_nothing(system):
    links = {link for letter in every_kind_of_mail(system) for link in letter.links}
    before = system.everything_stored()
    for client in (system.web, system.app.test_client()):
        for link in links:
            for answer in (client.get(link), client.head(link)):
                assert answer.status_code in (200, 303, 403)
                assert "Set-Cookie" not in answer.headers
                assert answer.headers["Referrer-Policy"] == "no-referrer"
    assert len(links) > 30
    assert system.everything_stored() == before


def test_an_altered_link_or_another_servers_is_refused(site):
    game = site.new_game()
    link = site.mail_to("Anna").link
    for at in range(link.rindex("/") + 1, len(link)):
        altered = link[:at] + ("b" if link[at] == "a" else "a") + link[at + 1 :]
        assert (
            site.web.get(altered).status_code
            == play(site.web, altered, "move red").status_code
            == 403
        )
    assert site.web.get(link.partition("-")[0]).status_code == 403
    site.restart(PBEM_SECRET_KEY="another server's key, with the same rows")
    assert play(site.web, link, "move red").status_code == 403
    assert site.table(game).aggregate.moves == 0


@pytest.mark.slow
def test_nothing_shows_another_seats_token_or_address(site):
    letters = every_kind_of_mail(site)
    seats = [seat.id for seat in site.store.seats.where("person = ?", site.person("Boris").id)]
    private = [site.person("Boris").id, "boris@", site.services.keys.host_link_token, *seats]
    anna = site.browser("Anna")
    for letter in (each for each in letters if each.to == "anna@example.org"):
        seen = [letter.text, letter.html, str(letter.message.items())]
        for link in (each for each in letter.links if "?" not in each):
            seen += [
                anna.get(link + tail, follow_redirects=True).text
                for tail in ("", "/history", "/export/csv")
            ]
        assert not [each for each in private if any(each in text for text in seen)]


def test_accepting_signs_in_once_and_then_play_needs_no_mail(site):
    game = site.new_game("Anna", "bot", start=False)
    link, browser = site.mail_to("Anna").link, site.browser()
    page = browser.post(link, data={"words": "snow", "timezone": "Europe/Prague"}).location
    assert "Set-Cookie" not in site.web.post(link).headers
    assert site.person("Anna").preferences.timezone == "Europe/Prague"
    site.mail()
    assert 'id="play"' not in site.web.get(page, follow_redirects=True).text
    turn = browser.get(page).location
    assert play(browser, page, "move white").status_code == 409
    page = play(browser, turn, "move white").location
    site.mail()
    assert 'id="play"' in browser.get(page, follow_redirects=True).text
    assert 'id="play"' not in browser.get(f"{turn}&move=move+white").text  # as after Back
    assert play(browser, turn, "move white").status_code == 409
    resign = page.partition("?")[0] + "/resign"
    assert browser.post(resign, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert browser.post(resign, follow_redirects=True).status_code == 200
    assert site.table(game).players == []


def test_a_spectator_only_looks_until_the_link_is_revoked(site):
    site.new_game()
    link = site.mail_to("Anna").link
    site.web.post(f"{link}/say", data={"text": "between us"})
    shared = re.search(
        r'href="([^"]+-watch-\w+)"', site.web.post(f"{link}/share", follow_redirects=True).text
    )[1]
    page = site.web.get(shared)
    assert (page.status_code, "between us" in page.text, "<form" in page.text) == (
        200,
        False,
        False,
    )
    assert site.web.get(f"{shared}/export/log").status_code == 200
    assert (
        play(site.web, shared, "move red").status_code
        == site.web.post(f"{shared}/unshare").status_code
        == 403
    )
    site.web.post(f"{link}/unshare")
    site.web.post(f"{link}/share")
    assert site.web.get(shared).status_code == site.web.get(f"{shared}/history").status_code == 403


def test_talk_goes_to_the_next_mails_and_notes_only_to_their_writer(site):
    game = site.new_game()
    link = site.mail_to("Anna").link
    site.web.post(f"{link}/notes", data={"notes": "get gold\r\nthen B2"})
    play(site.web, link, "move white", text="Good luck!")
    to_boris = site.mail_to("Boris")
    assert ("Anna: Good luck!" in to_boris.text, "get gold\nthen" in to_boris.text) == (True, False)
    assert "then B2" not in site.web.get(link).text
    site.move(game)
    to_anna = site.mail_to("Anna")
    assert ("Good luck!" in to_anna.text, "get gold\nthen B2" in to_anna.text) == (False, True)


def test_a_reminder_has_a_snooze_button(site):
    site.new_game()
    site.mail()
    link = site.mail_to("Anna", hours=24).links[1]
    assert "Remind me tomorrow" in site.web.get(link).text
    site.web.post(link)
    assert kinds(site.mail(hours=24)) == [("reminder", "anna")]


@pytest.mark.slow
def test_a_rematch_is_one_button(site):
    site.finish(site.new_game())
    page = site.web.post(f"{site.mail_to('Anna').link}/rematch", follow_redirects=True)
    assert "Yet to accept: Boris." in page.text
    assert kinds(site.mail()) == [("invitation", "boris")]
