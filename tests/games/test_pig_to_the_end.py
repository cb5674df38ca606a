"""Two people play the installed example to its end, against `pbem serve`."""

import pytest

from pbem.audit.verify import verify
from pbem.bootstrap import wall_clock
from pbem.service.games import starting
from pbem.service.people.tokens import seat_token
from tests.games.pig import good_move, moves_of, new_pig
from tests.support.mail_system import Dovecot, Postfix, why_no_mail_system
from tests.support.pressing import Person
from tests.support.servers import Server, eventually

pytestmark = pytest.mark.slow

SHORT_GAME = f"{227:064x}"  # with this secret, good moves end it after 20
RESULT = {"red": 52, "blue": 17}


@pytest.fixture
def game(pig, site, monkeypatch):
    monkeypatch.setattr(starting, "new_secret", lambda: SHORT_GAME)
    site.now = wall_clock()  # a real server has no clock to turn
    return new_pig(site)


def test_by_mail_through_postfix_and_dovecot(game, on_sqlite, site):
    if reason := why_no_mail_system():
        pytest.skip(reason)
    with Dovecot() as dovecot, Postfix() as postfix:
        dovecot.start()
        mail = {
            "PBEM_MAIL_FROM": "play@games.example.org",
            "PBEM_SMTP_URL": postfix.url,
            "PBEM_INBOUND_URL": postfix.start("imap", dovecot.new_account()),
        }

        def reply(letter, text):
            postfix.send(letter.to, letter["Reply-To"].addresses[0].addr_spec, letter.reply(text))

        with Server(on_sqlite | mail) as server:
            sent = []
            while (
                letter := postfix.collect("turn", "result", "refusal", "confirm")
            ).kind == "turn":
                sent.append(good_move(site, game))
                reply(letter, {"roll": "1", "hold": "Hold"}[sent[-1]])
            assert server.stop() == 0
            assert "Traceback" not in server.output
    assert (letter.kind, moves_of(site, game)) == ("result", sent)
    assert site.table(game).result.scores == RESULT
    assert verify(site.table(game).log(), letter["X-PBEM-Head"].strip())


def test_in_a_browser(game, browser, on_sqlite, site):
    with Server(on_sqlite) as server:
        pressed = []
        people = {name: Person(browser) for name in ("Anna", "Boris")}
        while (table := site.table(game)).running:
            seat = table.to_move
            person = people[seat.name]
            page = person.page
            key = seat_token(
                site.services, "link", seat, table.person(seat), table.aggregate.prompt
            )
            page.goto(f"{server.url}/t/{key}")
            pressed.append(good_move(site, game))
            person.press(page.locator(f'a[href="?move={pressed[-1]}"]'))
            person.press(page.locator("#play-button"))
            page.locator("#play-button").wait_for(state="detached")
            eventually(lambda: moves_of(site, game) == pressed)
        page.get_by_text("wins with").first.wait_for()
        assert page.locator("#board svg").is_visible()
        assert "Traceback" not in server.output
    assert site.table(game).result.scores == RESULT
