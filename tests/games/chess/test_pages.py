"""Chess in a browser at a phone's size, and through the other doors."""

import subprocess
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe

from pbem.actions.seat import Resign
from pbem.bootstrap import wall_clock
from pbem.service.people.tokens import seat_token
from tests.games.chess.playing import Game
from tests.support.servers import Server

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 390, "height": 760}, "reduced_motion": "reduce"}
# White takes a rook and promotes to a knight, and Black mates.
TO_MATE = "h2h4 g7g5 h4g5 e7e5 g5g6 f8c5 g6g7 d8f6 g7h8 f6f2"


def path_of(link):
    return link.removeprefix("http://localhost")


def press(page, square):
    page.locator(f"a#square-{square}").click()
    page.locator("main:not([aria-busy])").wait_for()


def press_by_keyboard(page, square):
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.id") == f"square-{square}":
            break
    else:
        raise AssertionError(f"Tab does not reach {square}")
    page.keyboard.press("Enter")
    page.locator("main:not([aria-busy])").wait_for()


def test_two_people_play_from_invitation_to_mate(harness, on_sqlite, browser):
    site = harness(on_sqlite)
    site.now = wall_clock()  # a real server has no clock to turn
    game = Game(site, start=False)
    invitations = [game.latest(name, "invitation") for name in ("Anna", "Boris")]
    with Server(on_sqlite) as server:
        pages = {name: browser.new_page(**PHONE) for name in ("Anna", "Boris")}
        for page, invitation in zip(pages.values(), invitations, strict=True):
            page.goto(server.url + path_of(invitation.link))
            with page.expect_navigation():
                page.get_by_role("button", name="Accept").click()
        for number, move in enumerate(TO_MATE.split()):
            table = game.table
            seat, page = table.to_move, pages[table.to_move.name]
            key = seat_token(
                site.services, "link", seat, table.person(seat), table.aggregate.prompt
            )
            page.goto(f"{server.url}/t/{key}")
            first = page.locator(".squares > *").first
            assert first.get_attribute("id") == ("square-h1" if number % 2 else "square-a8")
            assert first.bounding_box()["width"] >= 44
            for square in (move[:2], move[2:]):
                (press_by_keyboard if number == 1 else press)(page, square)
                if number == 2:
                    assert Axe().run(page).response["violations"] == []
            if move == "g7h8":
                page.get_by_role("link", name="becomes a knight").click()
            with page.expect_navigation():
                page.locator("#play-button").click()
        page.get_by_role("heading", name=f"{seat.name} wins. Checkmate.").wait_for()
        assert page.get_by_role("img", name="e1, White's king, in check").is_visible()
        assert page.locator(".squares > .last").count() == 2
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        with page.expect_download() as download:
            page.get_by_role("link", name="PGN").click()
        assert "5. gxh8=N Qxf2# 0-1" in download.value.path().read_text()
        for page in pages.values():
            page.close()
        assert "Traceback" not in server.output


def api_state(game):
    seat = game.table.seats[0]
    token = seat_token(game.site.services, "api", seat, game.table.person(seat))
    headers = {"Authorization": f"Bearer {token}"}
    return game.site.web.get(f"/api/games/{game.id}", headers=headers).json


def test_the_state_has_the_fen_and_the_result_of_resigning(game):
    game.play("e4")
    state = api_state(game)
    assert state["fen"] == "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
    assert (state["title"], state["you"], state["to_move"]) == ("chess", "white", "black")
    game.site.perform("Boris", Resign(), game.id)
    state = api_state(game)
    assert (state["status"], state["to_move"], state["prompt"]) == ("finished", None, None)
    assert state["result"] == {"scores": {"white": 1, "black": 0}, "winners": ["white"]}


def test_a_plan_is_previewed_on_its_page_and_no_page_shows_a_score(game):
    game.play("e4")
    anna, here = game.site.browser("Anna"), f"/t/{game.table.seats[0].id}"
    page = anna.get(f"{here}/plan", query_string={"move": "if Nf6 then e5"}).text
    assert "If they play Nf6, you answer e5." in page
    for path in ("", "/history", "/history?after=1", "/plan"):
        page = anna.get(here + path)
        assert (page.status_code, "score" in page.text.lower()) == (200, False), path


def test_without_its_extra_chess_is_absent_and_nothing_is_said():
    script = (
        "import sys; sys.modules['chess'] = None\n"
        "from pbem.games.titles import titles; print(*titles())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert (done.stdout, done.stderr) == ("cathedral\n", "")
