"""What every form does, seen without scripts."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from pbem.present.names import game_name
from pbem.resources import TEMPLATES
from pbem.service.games.talk import remarks
from tests.support.forms import Forms, press
from tests.support.harness import kinds

pytestmark = pytest.mark.slow

FRIENDS = {"name1": "Anna", "email1": "anna@example.org", "bots": "1"}


def error_beside(page, field):
    found = re.search(rf'<p class="error" id="{field}[^"]*-error"[^>]*>([^<]*)', page.text)
    return found and found[1]


def test_only_the_frames_of_forms_write_their_own_posting_form():
    templates = (TEMPLATES / "web").rglob("*.html")
    own = {path.name for path in templates if 'method="post"' in path.read_text()}
    assert own == {"forms.html", "question.html", "error.html", "turn.html", "talk.html"}


def test_a_form_sent_many_times_at_once_is_done_once(system):
    address, fields = Forms(system.web.get(system.parts.links.host())).of("Start a game", **FRIENDS)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: system.browser().post(address, data=fields), range(4)))
    assert {(each.status_code, each.location) for each in answers} == {(303, answers[0].location)}
    assert kinds(system.mail()) == [("invitation", "anna")]


def test_the_same_words_from_a_new_page_or_other_words_from_the_same_are_a_new_press(site):
    first, second = (site.web.get(site.parts.links.host()) for _ in range(2))
    for page, name in ((first, "Anna"), (second, "Anna"), (first, "Anya")):
        press(site.web, page, "Start a game", **FRIENDS | {"name1": name})
    assert len(site.store.games.running()) == 3


def test_the_second_press_signs_in_although_the_first_answer_was_lost(site):
    site.new_game(start=False)
    invitation, browser = site.web.get(site.mail_to("Anna").link), site.browser()
    press(site.web, invitation, "Accept")
    press(browser, invitation, "Accept")
    settings = site.parts.links.settings(site.person("Anna"))
    question = press(browser, browser.get(settings), "Revoke all")
    site.web.post(  # the first tap, whose answer never arrives
        (sent := Forms(question).of("Revoke all"))[0],
        data=sent[1],
        headers={"Cookie": question.request.headers["Cookie"]},
    )
    assert "have stopped working" in press(browser, question, "Revoke all").text


def test_a_second_play_reads_as_a_success_and_keeps_its_409(site):
    game = site.new_game()
    draft = site.web.get(f"{site.mail_to('Anna').link}?move=move+red")
    first, second = (press(site.web, draft, "Play", text="Hello") for _ in range(2))
    assert (first.status_code, second.status_code) == (200, 409)
    for page in (first, second):
        assert ("Your move is played." in page.text, 'class="error"' in page.text) == (True, False)
        assert {"Say", "Poke them", "Give them another day"} <= set(Forms(page).labels)
        assert "Sign in to resign" in page.text
    assert (site.table(game).aggregate.moves, len(remarks(site.table(game)))) == (1, 1)


def test_play_previews_a_typed_move_that_it_did_not_show(site):
    game = site.new_game()
    draft = site.web.get(f"{site.mail_to('Anna').link}?move=move+red")
    again = press(site.web, draft, "Play", move="move blue", text="Hello")
    assert ("Anna moves the blue die" in again.text, site.table(game).aggregate.moves) == (True, 0)
    assert Forms(again).of("Play")[1]["text"] == "Hello"


def test_no_button_of_a_turn_loses_the_message_the_notes_or_the_draft(site):
    game = site.new_game()
    page = site.web.get(f"{site.mail_to('Anna').link}?move=move+red")
    page = press(site.web, page, "Save", notes="one", text="Hello")
    page = press(site.web, page, "Say", notes="two")
    assert Forms(page).of("Play")[1].items() >= {"move": "move red", "notes": "two"}.items()
    press(site.web, page, "Play", notes="three")
    table = site.table(game)
    assert (table.seats[0].notes, [each.text for each in remarks(table)]) == ("three", ["Hello"])


def test_untouched_notes_do_not_undo_those_of_another_tab(site):
    game = site.new_game()
    page = site.web.get(f"{site.mail_to('Anna').link}?move=move+red")
    press(site.web, page, "Save", notes="newer")
    press(site.web, page, "Play")
    assert site.table(game).seats[0].notes == "newer"


def test_text_from_a_tab_whose_turn_is_over_can_still_be_copied(site):
    game = site.new_game()
    page = site.web.get(site.mail_to("Anna").link)
    site.move(game)
    answer = press(site.web, page, "Save", notes="<a plan>")
    assert (answer.status_code, "<pre>&lt;a plan&gt;</pre>" in answer.text) == (403, True)


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"turn_hours": "0"}, "turn_hours"),
        ({"reminder_hours": "24, soon"}, "reminder_hours"),
        ({"reminder_hours": "1 2 3 4 5 6 7"}, "reminder_hours"),
        ({"email2": "boris@example.org"}, "name2"),
        ({"name2": "Boris"}, "email2"),
        ({"name2": "Boris", "email2": "borek@example"}, "email2"),
        ({"name2": "Boris", "email2": " Anna@example.org"}, "email2"),
    ],
)
def test_an_error_stands_beside_its_field_in_an_open_section(site, typed, field):
    page = site.web.get(site.parts.links.host())
    answer = press(site.web, page, "Start a game", **FRIENDS | typed, start="on")
    assert (answer.status_code, answer.text.count('class="error"')) == (400, 1)
    assert error_beside(answer, field)
    before = answer.text.partition("aria-invalid")[0]
    assert before.rpartition("<details")[2].startswith(" open")
    assert (
        Forms(answer).of("Start a game")[1].items() >= (FRIENDS | typed | {"start": "on"}).items()
    )


def test_an_error_fills_in_only_the_form_that_was_sent(site):
    game = site.new_game()
    page = site.web.get(f"{site.parts.links.host()}/games/{game}")
    answer = press(site.web, page, "Invite this person", name="Cyril", email="cyril@example")
    assert error_beside(answer, f"email-{site.table(game).seats[0].id}")
    assert answer.text.count('value="Cyril"') == answer.text.count('value="cyril@example"') == 1
    front = press(site.web, site.web.get("/"), "Mail me", email="borek@example")
    assert (bool(error_beside(front, "email")), 'value="borek@example"' in front.text) == (
        True,
        True,
    )


@pytest.mark.parametrize("label", ["End the game", "Hand the game over", "Give the seat", "Erase"])
def test_what_cannot_be_undone_asks_first_by_name(site, label):
    game, host = site.new_game(), site.parts.links.host()
    page = site.web.get(host if label == "Erase" else f"{host}/games/{game}")
    before = site.table(game).row.version
    question = press(site.web, page, label, email="anna@example.org")
    assert ("Anna" in question.text, game_name(game) in question.text) == (True, True)
    assert site.table(game).row.version == before
    assert press(site.web, question, label).status_code == 200
    assert site.table(game).row.version > before


def test_a_question_is_asked_again_if_its_answer_would_now_do_more(site):
    site.new_game()
    page = site.web.get(site.parts.links.host())
    question = press(site.web, page, "Erase", email="anna@example.org")
    another = site.new_game("Anna", "Cyril")
    assert game_name(another) in press(site.web, question, "Erase").text
    assert site.person("Anna")


def test_a_poke_from_a_stale_page_does_not_reach_the_next_player(site):
    game, anna = site.new_game("Anna", "Boris", "Cyril"), site.browser("Anna")
    site.move(game)
    page = anna.get(f"/t/{site.table(game).seats[0].id}")
    site.move(game)
    answer = press(anna, page, "Poke")
    assert (answer.status_code, "things have changed" in answer.text) == (409, True)
    assert kinds(site.mail()) == [("turn", "cyril")]


@pytest.mark.parametrize(
    ("headers", "own_page", "accepted"),
    [
        ({"Origin": "http://localhost"}, False, True),
        ({"Origin": "null", "Sec-Fetch-Site": "same-origin"}, False, True),
        ({"Origin": "null"}, True, True),
        ({"Origin": "null"}, False, False),
        ({"Origin": "http://localhost:81"}, True, False),
        ({"Origin": "https://elsewhere.example"}, True, False),
        ({"Sec-Fetch-Site": "same-site"}, True, False),
    ],
)
def test_the_cookie_counts_only_in_a_post_from_our_own_page(site, headers, own_page, accepted):
    site.new_game()
    anna, boris = site.browser("Anna"), site.browser("Boris")
    page = anna.get(site.parts.links.settings(site.person("Anna")))
    theirs = Forms(boris.get("/")).of("Mail me")[1]["page-id"]
    borrowed = {} if own_page else {"page-id": theirs}
    answer = press(anna, page, "Save", headers, timezone="Asia/Tokyo", **borrowed)
    assert answer.status_code == (200 if accepted else 403)
    assert (site.person("Anna").preferences.timezone == "Asia/Tokyo") is accepted


@pytest.mark.parametrize("path", ["/games", "/hry%20u%20n%C3%A1s"])
def test_under_a_path_the_cookie_and_every_address_keep_to_it(site, path):
    site.restart(PBEM_BASE_URL=f"https://localhost{path}")
    site.new_game(start=False)
    link = site.mail_to("Anna").link.replace("https:", "http:")  # as a proxy passes it on
    answer = site.web.post(link)
    assert answer.location.startswith(f"{path}/t/")
    cookie = answer.headers.getlist("Set-Cookie")[-1]
    assert (f"Path={path};" in cookie, "Secure" in cookie) == (True, True)
    for address in (path, f"{path}/", "/"):  # the last from a proxy that takes the path off
        assert f'action="{path}/?' in site.web.get(address).text
    assert site.web.get(f"{path}/t//x").location.startswith(f"https://localhost{path}/")
    assert error_beside(press(site.web, site.web.get(path), "Mail me", email="x"), "email")


def test_no_address_of_a_form_is_a_dead_end(site):
    site.new_game(start=False)
    link = site.mail_to("Anna").link
    assert "Accept" in Forms(site.web.get(f"{link}/decline", follow_redirects=True)).labels
    assert "To the front page" in site.web.get("/nowhere").text


def test_the_open_pages_speak_the_players_language_and_lead_back(site):
    site.new_game()
    link = site.mail_to("Anna").link
    browser = site.browser("Anna")
    site.prefer("Anna", language="cs")
    assert '<html lang="cs">' in browser.get("/").text
    rules = re.search(r'href="(/how-to-play[^"]*)"', site.web.get(link).text)[1]
    page = site.web.get(rules.replace("&amp;", "&")).text
    assert f'href="{link.removeprefix("http://localhost")}"' in page
    assert re.search(r'href="\?language=en&amp;game=[^"]+" lang="en"', page)


def test_an_empty_say_reports_no_success(site):
    site.new_game()
    page = press(site.web, site.web.get(site.mail_to("Anna").link), "Say", text=" ")
    assert (page.status_code, list(site.store.remarks.all())) == (400, [])
