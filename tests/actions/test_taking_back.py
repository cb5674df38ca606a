"""A slip is taken back at once, and any other move only with everyone's leave."""

import csv

import pytest

from pbem.audit.verify import Unsound, verify
from pbem.log.aggregate import SLIP_SECONDS
from pbem.log.events import MoveTakenBack
from pbem.service.games.review import moves_of
from pbem.service.people.tokens import seat_token
from tests.support.forms import press
from tests.support.logs import Log

pytestmark = pytest.mark.slow

CLAIM = "claim A1 red free"  # it rolls nothing


def played(site, move=CLAIM, *names, **options):
    """Anna has moved by reply. This gives her turn mail."""
    site.game = site.new_game(*names, **options)
    turn, site.start = site.mail_to("Anna"), site.table(site.game).aggregate
    assert site.receive(turn.reply(move)) == "played"
    site.letters = {each.to.partition("@")[0]: each for each in site.mail()}
    return turn


def is_taken_back(site):
    return site.table(site.game).aggregate.game == site.start.game


def propose(site, turn):
    assert site.receive(turn.reply("undo")) == "asked"
    assert site.receive(site.mail_to("Anna").reply("yes")) == "done"
    return {each.to.partition("@")[0]: each for each in site.mail()}


@pytest.mark.parametrize("word", ["undo", "Zpět!"])
def test_a_slip_is_taken_back_by_reply_and_stays_in_the_log(system, word):
    turn = played(system)
    assert (system.receive(turn.reply(word)), is_taken_back(system)) == ("done", True)
    mails = {(each.to[0], each.kind): each for each in system.mail()}
    assert "Anna takes back their move" in mails["b", "notice"].text
    assert system.receive(system.letters["boris"].reply("move red")) == "too-late"
    assert system.receive(turn.reply("move red")) == "too-late"
    assert system.receive(mails["a", "turn"].reply("claim B1 red free")) == "played"
    table = system.table(system.game)
    assert "Taken back as slips, with no dice rolled: 1 move." in verify(table.log()).lines
    assert [(each.number, each.event.move[:8]) for each in moves_of(table)] == [(2, "claim B1")]
    link = system.mail()[-1].link
    assert "Anna takes back their move" in system.web.get(f"{link}/history").text
    rows = csv.DictReader(system.web.get(f"{link}/export/csv").text.splitlines())
    assert [row["notation"][:8] for row in rows] == ["claim A1", "undo", "claim B1"]


def test_a_slip_is_taken_back_on_the_page(site):
    site.game = site.new_game()
    link, site.start = site.mail_to("Anna").link, site.table(site.game).aggregate
    page = site.web.post(link, data={"move": CLAIM}, follow_redirects=True)
    assert "Your move is taken back" in press(site.web, page, "Take my move back").text
    assert is_taken_back(site)


@pytest.mark.parametrize(("move", "status"), [(CLAIM, 200), ("move red", 202), (None, 409)])
def test_the_api_says_whether_it_is_done_or_proposed(site, move, status):
    game = site.new_game()
    if move:
        site.move(game, move)
    token = seat_token(site.services, "api", site.table(game).seats[0], site.person("Anna"))
    answer = site.web.post(f"/api/games/{game}/undo", headers={"Authorization": f"Bearer {token}"})
    assert (answer.status_code, site.table(game).to_move.name == "Anna") == (status, status != 202)


@pytest.mark.parametrize("why", ["rolled", "late", "answered", "ruled out", "second slip"])
def test_any_other_move_needs_the_others_leave(site, why):
    turn = played(site, "move red" if why == "rolled" else CLAIM, free_undo=why != "ruled out")
    if why == "late":
        site.now += SLIP_SECONDS + 1
    if why == "answered":
        site.move(site.game, "claim B1 red free")
    if why == "second slip":
        site.receive(turn.reply("undo"))
        site.move(site.game, CLAIM)
    site.mail()
    draws, asked = site.table(site.game).aggregate.draws, propose(site, turn)["boris"]
    assert ("This would be undone" in asked.text, is_taken_back(site)) == (True, False)
    assert (site.receive(asked.reply("agree")), is_taken_back(site)) == ("done", True)
    assert site.table(site.game).aggregate.draws == draws  # no roll that was seen comes again
    site.move(site.game, "move red")
    assert any("by agreement 1 time" in each for each in verify(site.table(site.game).log()).lines)


@pytest.mark.parametrize("ending", ["object", "a move", "silence"])
def test_one_player_is_enough_to_keep_the_move(site, ending):
    asked = propose(site, played(site, "move red", "Anna", "Boris", "Cyril"))
    site.receive(asked["cyril"].reply("agree"))
    if ending == "object":
        site.receive(asked["boris"].reply("object"))
    elif ending == "a move":
        site.move(site.game)
    else:
        site.mail()
        site.now += 8 * 24 * 3600
    site.mail()
    assert (is_taken_back(site), site.table(site.game).row.proposal) == (False, None)


def test_against_the_bot_its_answer_goes_back_too(site):
    propose(site, played(site, "move red", "Anna", "bot"))
    assert (is_taken_back(site), site.table(site.game).aggregate.moves) == (True, 2)


@pytest.mark.parametrize(
    ("move", "forged", "fault"),
    [
        ("move red", MoveTakenBack("red", 3, "slip"), "to be a slip"),
        (CLAIM, MoveTakenBack("red", 3, "slip"), "too old"),
        (CLAIM, MoveTakenBack("red", 2, "agreed"), "not a move that red can take back"),
    ],
)
def test_verify_refuses_what_no_server_would_take_back(move, forged, fault):
    with pytest.raises(Unsound, match=fault):
        verify(Log().start().move(move).append(forged).data)
