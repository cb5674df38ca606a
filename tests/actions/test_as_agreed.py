"""Nothing is done but what was shown, and only by whom the club allows."""

import pytest

from pbem.actions.club import Pick, StartGame
from pbem.actions.seat import Decline, InviteToSeat
from pbem.actions.table import ProposeEnd, ProposePerson
from pbem.actions.turn import KeepPlan
from pbem.games.titles import default_title
from pbem.present.club import announcement_in_words
from pbem.present.words import words_in
from pbem.service.club.inviting import allow_inviting
from pbem.service.club.members import enrol
from pbem.service.club.open_tables import offer_table
from pbem.service.club.own_games import TablePlan
from pbem.service.club.seasons import SeasonPlan, start_season
from pbem.service.games.seats import Guest
from pbem.service.problems import Problem
from pbem.store.club import Announcement
from pbem.store.database import StoreUnavailable
from tests.support.forms import Forms, press
from tests.support.games import holding, position
from tests.support.harness import address, guest, kinds


def page_of(site, game, name):
    browser = site.browser(name)
    return browser, browser.get(f"/t/{site.actor(name, game).seat_id}", follow_redirects=True)


@pytest.mark.parametrize("door", ["page", "reply"])
@pytest.mark.parametrize("step", ["proposing", "agreeing"])
def test_a_yes_to_a_score_names_it_and_lapses_with_a_move(site, door, step):
    game = site.new_game("Anna", "Boris", "Cyril")
    turn = site.mail_to("Anna")
    if step == "agreeing":
        site.perform("Boris", ProposeEnd(scored=True), game)
        site.mail()
    if door == "page":
        browser, page = page_of(site, game, "Anna")
        question = press(browser, page, "Agree" if step == "agreeing" else "Propose to score")
    else:
        site.receive(turn.reply("agree" if step == "agreeing" else "end game and score"))
        question = site.mail_to("Anna")
    assert "The score would be: Anna 0, Boris 0, Cyril 0." in question.text
    if door == "page":
        assert ("This cannot be undone." in question.text) == (step == "agreeing")
        assert ("score it as it stands?" in question.text) == (step != "agreeing")
    site.move(game)
    if step == "agreeing":
        site.perform("Boris", ProposeEnd(scored=True), game)
    site.mail()
    proposal = site.table(game).row.proposal
    if door == "page":
        answer = press(browser, question, Forms(question).labels[0])
    else:
        site.receive(question.reply("yes"))
        answer = site.mail_to("Anna")
    assert "things have changed" in answer.text
    assert site.table(game).row.proposal == proposal


@pytest.mark.parametrize(
    ("reply", "action"), [("notes: mine now", "notes"), ("cancel plan", "withdraw-plan")]
)
def test_a_spent_turn_mail_changes_no_notes_or_plan_by_link_or_by_reply(site, reply, action):
    game = site.new_game()
    spent = site.mail_to("Anna")
    site.move(game, "move white")
    site.perform("Anna", KeepPlan("claim B1 red free"), game)
    before = site.table(game).seats[0]
    assert site.web.post(f"{spent.link}/{action}", data={"notes": "mine now"}).status_code == 403
    assert site.receive(spent.reply(reply)) == "asked"
    assert site.table(game).seats[0] == before


@pytest.mark.slow
def test_a_plan_gives_way_to_the_turn_mail_once_the_end_is_triggered(site):
    game = site.new_game()
    while not site.table(game).aggregate.position.end_triggered_by:
        waiting = next(s for s in site.table(game).seats if s.id != site.table(game).to_move.id)
        site.perform(waiting.name, KeepPlan("move white; take 0"), game)
        site.move(game)
    letter = site.mail()[-1]
    assert (letter.kind, site.table(game).running) == ("turn", True)
    assert "has been triggered since" in letter.text and "This is your last turn" in letter.text


def test_withdrawing_a_plan_that_has_been_played_is_too_late(site):
    game = site.new_game()
    site.perform("Boris", KeepPlan("claim B1 red free"), game)
    boris = site.browser("Boris")
    page = boris.get(f"/t/{site.actor('Boris', game).seat_id}/plan")
    site.move(game, "claim A1 red free")
    site.mail()
    answer = press(boris, page, "Withdraw").text
    assert "Too late: your plan has been played: claim B1 red free" in answer
    assert "is withdrawn" not in answer


def test_a_plan_that_fails_on_the_same_terms_says_what_differs():
    def above(below):
        return position(sections={"A1": below, "A2": "red"}, red=holding("wood wood wood"))

    plan = (planner := default_title().planner).plan(above("blue"), "build A2 wood wood wood")
    names = {"red": "Anna", "blue": "Boris"}
    then, now = planner.what_changed(words_in("en"), above("blue complete"), names, plan).split(
        "Now:"
    )
    assert ("Boris" in then, "Boris" in now) == (True, False)


def test_trying_again_works_once_the_store_is_back(site, monkeypatch):
    game = site.new_game()
    page = site.web.get(site.mail_to("Anna").link + "?move=move+white")
    writing = site.store.database._writing
    writes = []

    def failing_after_one():
        writes.append(True)
        if len(writes) > 1:
            raise StoreUnavailable("disk I/O error")
        return writing()

    with monkeypatch.context() as outage:
        outage.setattr(site.store.database, "_writing", failing_after_one)
        failed = press(site.web, page, "Play")
    assert failed.status_code == 503
    monkeypatch.setattr("time.sleep", lambda _: pytest.fail("it waits for the first try"))
    assert "Your move is played." in press(site.web, failed, "Try again").text
    assert site.table(game).aggregate.moves == 1


@pytest.mark.parametrize("way", ["fill a seat", "propose a player", "start a game"])
def test_with_inviting_off_no_way_reaches_a_new_address(site, way):
    site.new_game("Anna", "Eva")
    game = site.new_game("Boris", "Anna", start=way != "fill a seat")
    if way == "fill a seat":
        site.web.post(site.mail_to("Boris").link + "/decline")
        site.web.post(next(e for e in site.sent if e.kind == "invitation" and "anna" in e.to).link)
    site.mail(hours=11 * 24)

    def naming(name):
        return {
            "fill a seat": InviteToSeat(name, address(name)),
            "propose a player": ProposePerson(name, address(name)),
            "start a game": StartGame((Pick(guest=guest(name)),)),
        }[way]

    with pytest.raises(Problem, match="inviting-not-allowed"):
        site.perform("Anna", naming("Dana"), game)
    assert (site.person("Dana"), site.mail()) == (None, [])
    site.perform("Anna", naming("Eva"), game)  # they have played together
    assert site.mail()


def test_no_player_brings_an_outsider_into_a_season(site):
    for name in ("Anna", "Boris", "Cyril"):
        enrol(site.services, guest(name))
    allow_inviting(site.services, True)
    (table,) = start_season(site.services, SeasonPlan(name="Spring", rounds=1, table_size=3))
    site.web.post(next(e for e in site.mail() if (e.kind, e.to[0]) == ("invitation", "a")).link)
    site.perform("Boris", Decline(), table.row.id)
    with pytest.raises(Problem, match="inviting-not-allowed"):
        site.perform("Anna", InviteToSeat("Dana", address("Dana")), table.row.id)


@pytest.mark.parametrize(("typed", "asks"), [("Petra Svobodová", True), ("petr svoboda", False)])
def test_a_name_that_is_only_like_a_members_is_asked_about(site, typed, asks):
    for number, name in enumerate(["Anna", "Petr Svoboda", *(f"Member {n}" for n in range(41))]):
        enrol(site.services, Guest(name, address("Anna" if number == 0 else f"m{number}")))
    anna = site.browser("Anna")
    page = anna.get(f"/me/{site.person('Anna').id}/club/new")
    page = press(anna, page, "Start a game", names=typed)
    assert ("The others at the table: Petr Svoboda?" in page.text) == asks
    assert kinds(site.mail()) == ([] if asks else [("invitation", "m1")])


def test_no_markdown_reaches_the_chat(site):
    enrol(site.services, Guest("[pay](//x.example) **b** _i_ `c` <@1>", address("Anna")))
    offer = offer_table(site.services, site.person("Anna").id, 2, TablePlan("~~s~~ ||t||"))
    news = Announcement("1", "open-table", offer.id, 0, 0)
    text = announcement_in_words(words_in("en"), site.services, news)
    assert "pay" in text and not set(text) & set("[]*_`~|<>\\")
    assert "//" not in text and "x.example" not in text
