"""Each change is told to everyone whom it concerns, once, and no table needs the host."""

import pytest

from pbem.actions.host.games import GiveSeatToPerson
from pbem.audit.verify import verify
from pbem.present.api_state import table_state
from pbem.service.club.inviting import allow_inviting
from pbem.service.games.absence import set_days_away
from pbem.service.games.ending import close_game
from pbem.service.games.pace import give_more_time, mail_again, poke
from pbem.service.games.proposals import agree, object_to_proposal, propose
from pbem.service.games.regrouping import fill_declined_seat, start_as_we_are
from pbem.service.games.seats import BOT
from pbem.service.games.starting import accept, decline, replace_player
from pbem.service.people.erasure import erase
from pbem.service.people.subscription import stop_mail
from pbem.service.problems import Problem
from tests.support.forms import Forms, press
from tests.support.harness import address, guest, kinds, possible
from tests.support.pressing import link_to_table


def news(site, hours=0):
    """What each reader's one notice says in its subject."""
    found = [each for each in site.mail(hours) if each.kind == "notice"]
    told = {each.to.partition("@")[0]: each["Subject"].rpartition(": ")[2] for each in found}
    assert len(told) == len(found)
    return told


def latest(site, name):
    return [each for each in site.sent if each.to == address(name)][-1]


@pytest.fixture
def three(site):
    game = site.new_game("Anna", "Boris", "Cyril", reminder_hours=())
    site.mail()
    return game


@pytest.fixture
def inviting(site):
    """Anna and Boris have accepted, and Cyril has his invitation."""
    game = site.new_game("Anna", "Boris", "Cyril", start=False)
    site.mail()
    site.act(game, "Anna", accept), site.act(game, "Boris", accept)
    return game


def test_going_away_and_coming_back_early(site, three):
    link = latest(site, "Anna").link
    set_days_away(site.services, site.person("Cyril").id, 5)
    assert news(site) == {
        "anna": "a player is away",
        "boris": "a player is away",
        "cyril": "You are away",
    }
    assert "Cyril is away" in site.web.get(link).text
    set_days_away(site.services, site.person("Cyril").id, 0)
    assert news(site) == {
        "anna": "a player is back",
        "boris": "a player is back",
        "cyril": "Welcome back",
    }
    assert "Cyril is away" not in site.web.get(link).text


def test_a_shortened_absence_is_told_even_if_it_runs_out_first(site, three):
    set_days_away(site.services, site.person("Cyril").id, 9)
    site.mail()
    set_days_away(site.services, site.person("Cyril").id, 1)
    assert "Cyril is back" in site.mail_to("Boris", hours=25).text


def test_a_held_notice_is_checked_again(site, three):
    site.prefer("Boris", digest=True)
    for days in (5, 0):
        set_days_away(site.services, site.person("Cyril").id, days)
        site.mail(hours=1)
    digest = site.mail_to("Boris", hours=20).text
    assert "Cyril is back" in digest and "Cyril is away" not in digest


def test_the_absent_player_reads_of_a_proposal_in_the_second_person(site, three):
    site.mail(hours=240)
    site.act(three, "Boris", propose, BOT)
    assert news(site)["anna"] == "move, or your seat is handed on"
    text = latest(site, "Anna").text
    assert "Boris proposes that the bot take your seat." in text
    assert (text.count("Jan 2027"), "Anna does not" in text) == (1, False)
    assert "You propose" in latest(site, "Boris").text


def test_a_proposal_that_a_move_overtakes_is_told_to_all(site, three):
    site.mail(hours=240)
    site.act(three, "Boris", propose, BOT)
    site.mail()
    site.move(three)
    assert news(site) == dict.fromkeys(("anna", "boris", "cyril"), "the proposal is off")


def test_an_objection_from_a_stale_page_leaves_a_newer_proposal_alone(site, three):
    site.act(three, "Boris", propose, None)
    stale = site.web.get(site.mail_to("Cyril").link)
    site.act(three, "Boris", object_to_proposal)
    site.act(three, "Anna", propose, None, True)
    assert "things have changed" in press(site.web, stale, "Object").text
    assert site.table(three).row.proposal.outcome == "score"


@pytest.mark.parametrize(
    ("why", "reason"), [("host", "The host has"), ("resigned", "You have resigned")]
)
def test_whoever_leaves_gets_the_reason_and_keeps_the_history(site, three, why, reason):
    site.move(three, "move white")
    site.act(three, "Anna", replace_player, BOT, why)
    assert news(site)["anna"] == "you have left the game"
    letter = latest(site, "Anna")
    assert reason in letter.text
    assert "Anna moves the white die" in site.web.get(f"{letter.link}/export/transcript").text
    assert (
        letter.link.rpartition("/")[2]
        in site.browser("Anna").get(f"/me/{site.person('Anna').id}").text
    )


@pytest.mark.parametrize("how", ["resigns", "is erased"])
def test_leaving_before_the_start_is_told(site, inviting, how):
    if how == "resigns":
        site.act(inviting, "Boris", replace_player, BOT, "resigned")
    else:
        erase(site.services, site.person("Boris"))
    assert news(site)["anna"] == "the bot takes a seat"


@pytest.mark.parametrize("how", ["given away", "cancelled"])
def test_an_invitee_is_told_when_the_invitation_is_off(site, inviting, how):
    if how == "cancelled":
        close_game(site.services, inviting)
    else:
        site.act(inviting, "Cyril", replace_player, guest("Dana"), "host")
    assert news(site)["cyril"] == "your invitation is off"


def test_someone_who_declined_is_neither_awaited_nor_said_to_have_played(site, inviting):
    site.act(inviting, "Cyril", decline)
    text = site.mail_to("Anna").text
    assert "Declined: Cyril." in text and "Yet to accept" not in text
    site.act(inviting, "Anna", fill_declined_seat, BOT)
    site.mail()
    assert any("Cyril will not be playing." in each.text for each in site.sent)
    assert site.table(inviting).row.status == "playing"


def test_after_a_decline_those_who_accepted_start_as_they_are(system):
    game = system.new_game("Anna", "Boris", "Cyril", start=False)
    for name, answer in (("Anna", accept), ("Boris", accept), ("Cyril", decline)):
        system.act(game, name, answer)
    page = system.web.get(system.mail_to("Anna").link)
    assert "Give them another day" not in Forms(page).labels
    assert press(system.web, press(system.web, page, "Start as we are"), "Yes").status_code == 200
    again = system.table(system.table(game).row.rematch)
    assert (again.row.status, sorted(seat.name for seat in again.seats)) == (
        "playing",
        ["Anna", "Boris"],
    )
    assert news(system) == dict.fromkeys(("anna", "boris"), "your table goes on")
    assert verify(system.table(game).log()).aggregate.status == "ended"


def test_after_a_decline_a_player_invites_another_but_cannot_start_alone(site):
    game = site.new_game(start=False)
    site.act(game, "Anna", accept), site.act(game, "Boris", decline)
    with pytest.raises(Problem, match="player-count"):
        site.act(game, "Anna", start_as_we_are)
    link = site.mail_to("Anna").link
    allow_inviting(site.services, True)
    form = {"name": "Dana", "email": address("Dana")}
    assert site.web.post(f"{link}/invite", data=form).status_code == 403
    assert site.browser("Anna").post(f"{link}/invite", data=form).status_code == 303
    assert site.mail_to("Dana").kind == "invitation"


@pytest.mark.parametrize("scored", [False, True])
def test_players_agree_to_end_at_any_time(system, scored):
    game = system.new_game("Anna", "Boris", "Cyril", "bot")
    system.act(game, "Boris", propose, None, scored)
    system.act(game, "Anna", agree)
    assert system.table(game).running
    system.act(game, "Cyril", agree)
    state = table_state(system.table(game), None)
    assert (state["status"], state["result"]) == ("ended", None)
    assert set(state["scores"] or ()) == ({"red", "blue", "green", "yellow"} if scored else set())
    assert news(system) == dict.fromkeys(("anna", "boris", "cyril"), "the game has ended")
    assert ("scored as it stood" in latest(system, "Anna").text) == scored
    logged = verify(latest(system, "Anna").log).aggregate
    assert (logged.ending, logged.scored and logged.scored.scores) == ("agreed", state["scores"])


@pytest.mark.parametrize("scored", [False, True])
def test_a_move_ends_a_proposal_and_every_yes_to_it(site, three, scored):
    site.act(three, "Boris", propose, None, scored)
    site.act(three, "Anna", agree)
    proposed = [each.text for each in site.mail() if each.to == address("Cyril")]
    assert ("The score would be: Anna 0, Boris 0, Cyril 0." in proposed[0]) == scored
    site.move(three, "move white")
    with pytest.raises(Problem, match="proposal-changed"):
        site.act(three, "Cyril", agree)
    assert news(site)["cyril"] == "the proposal is off"


def test_silence_is_no_consent_while_nobody_is_overdue(site, three):
    site.act(three, "Boris", propose, None)
    site.mail()
    assert news(site, hours=7 * 24) == dict.fromkeys(
        ("anna", "boris", "cyril"), "the proposal is off"
    )
    assert site.table(three).running


def test_a_page_says_on_its_way_only_of_mail_that_is(site, three):
    site.act(three, "Boris", mail_again)
    page = site.web.get(site.mail_to("Boris").link)
    site.prefer("Anna", digest=True)
    assert "in their morning" in press(site.web, page, "Poke them").text
    stop_mail(site.services, site.person("Anna").id, "unsubscribed")
    assert "poke" not in site.act(three, "Cyril", possible)
    with pytest.raises(Problem, match="mail-stopped"):
        site.act(three, "Cyril", poke)
    url = f"/me/{site.person('Boris').id}"
    answers = [site.web.post(url, data={"action": "ask"}, follow_redirects=True) for _ in range(4)]
    assert ["on its way" in each.text for each in answers] == [True, True, True, False]


def test_a_digest_holds_an_invitation_once(site, three):
    site.prefer("Boris", digest=True, quiet_until=18)
    game = site.new_game("Boris", "bot", start=False)
    site.mail()
    site.act(game, "Boris", mail_again)
    assert kinds(site.mail()) == [("invitation", "boris")]
    site.now += 25 * 3600  # so the reminder is due as well
    assert site.mail_to("Boris", hours=6).text.count("you are invited") == 1


def test_a_damaged_game_that_was_ended_says_so(site, three):
    with site.store.transaction():
        site.store.database.execute("DELETE FROM stored_events WHERE originator_version = 1")
    site.restart()
    close_game(site.services, three)
    assert "the game is closed" in site.web.get(site.parts.links.host()).text


def test_after_an_extra_day_nobody_is_said_to_be_a_week_past_the_deadline(site, three):
    site.prefer("Cyril", digest=True)
    site.mail(hours=240)
    site.act(three, "Boris", give_more_time)
    site.mail()
    assert "You can propose" not in site.mail_to("Cyril", hours=20).text
    site.mail(hours=4.2)
    page = site.web.get(link_to_table(site, three, "Boris")).text
    assert "Anna has kept the table waiting for over a week" in page and "week past" not in page


@pytest.mark.parametrize("name", ["Boris", "Cyril"])
def test_correcting_a_name_takes_no_seat_away(site, inviting, name):
    seat, link = site.table(inviting).seat_of(site.person(name).id), latest(site, name).link
    site.as_host(GiveSeatToPerson(seat.id, "Right", address(name)), inviting)
    assert (site.mail(), site.table(inviting).seat(seat.id).name) == ([], "Right")
    assert site.web.get(link, follow_redirects=True).status_code == 200


def test_whoever_is_invited_to_their_own_seat_again_is_not_told_that_it_is_gone(site, inviting):
    site.act(inviting, "Cyril", replace_player, guest("Cyril"), "host")
    assert site.mail_to("Cyril").kind == "invitation"


def test_a_replacements_decline_is_told_to_players_and_host_even_at_night(site, three):
    site.act(three, "Cyril", replace_player, guest("Dana"), "host")
    site.mail(hours=11)
    site.act(three, "Dana", decline)
    assert kinds(site.mail()) == [("host", "host"), ("notice", "anna"), ("notice", "boris")]
    assert "dana@example.org has not taken the seat" in latest(site, "host").text


def test_the_link_of_a_seat_that_was_handed_on_says_so_to_its_owner_alone(site, inviting):
    links = [link_to_table(site, inviting, "Boris"), latest(site, "Cyril").link]
    own, browser = f"/t/{site.table(inviting).seats[1].id}", site.browser("Boris")
    site.act(inviting, "Boris", replace_player, BOT, "host")
    site.act(inviting, "Cyril", replace_player, guest("Dana"), "host")
    for page in (*map(site.web.get, links), browser.get(own)):
        assert (page.status_code, "has been handed on" in page.text) == (403, True)
    for other in (own, links[0][:-1], links[1][:-1]):
        assert "This link does not work" in site.web.get(other).text
