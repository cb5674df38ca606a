import random
from typing import get_args

import pytest

from pbem.bot.choice import greedy_move
from pbem.notation.moves import attempt, play
from pbem.notation.writing import write_move
from pbem.rules import steps
from tests.support.games import random_move
from tests.support.pressing import Person

EVERY_KIND = set(get_args(steps.Step))


def choose(game, missing, rng):
    """A move with a kind of step that has not been pressed yet, or else a good one."""
    for _ in range(40 if missing else 0):
        move = play(game, random_move(game, rng))
        if missing & set(map(type, move.steps)):
            return move
    return play(game, greedy_move(game))


@pytest.mark.parametrize(
    "how", [{}, {"keyboard": True}, {"scripts": False}], ids=["touch", "keyboard", "no-scripts"]
)
def test_a_whole_game_by_pressing_alone(browser, served, how):
    person, rng, missing = Person(browser, **how), random.Random(0), set(EVERY_KIND)
    page, game = person.page, served.new_game(start=False)
    for invitation in sorted(served.mail(), key=repr):
        page.goto(invitation.link)
        page.locator("#words").fill(invitation.to)
        with page.expect_navigation():
            person.press(page.get_by_role("button", name="Accept"))

    while (table := served.table(game)).running:
        page.goto(f"{served.parts.links.base}/t/{table.to_move.id}")
        position = table.aggregate.game
        move = choose(position, missing, rng)
        # Play ends the turn by itself, so `end` is pressed only where it matters, and once more.
        pressed = len(move.steps)
        if (
            steps.End not in missing
            and getattr(attempt(position, write_move(move.steps[:-1])), "steps", None) == move.steps
        ):
            pressed -= 1
        for count in range(1, pressed + 1):
            person.check_layout()
            person.draft(write_move(move.steps[:count]))
        person.play()
        person.check_layout()
        assert served.table(game).entries(after=table.row.version)[0].event.move == move.notation
        missing -= set(map(type, move.steps))

    assert missing == set()
    assert "win" in page.locator("h1").inner_text()


def test_alone_against_the_bot_from_the_hosts_page(browser, served):
    """The page brings in the bot's move by itself, and an ordinary turn is two presses."""
    person = Person(browser, timezone_id="Europe/Prague")
    page = person.page
    page.goto(served.parts.links.host())
    page.locator("#name0").fill("Anna")
    page.locator("#email0").fill("anna@example.org")
    page.locator("#bots").select_option("1")
    person.press(page.get_by_role("button", name="Start a game"))
    for _ in range(3):
        person.press(page.locator("#ring a[data-step]").first)
        page.locator("#draft").wait_for()
        person.play()
    (game,) = served.store.games.ids("TRUE")
    assert [entry.event.via for entry in served.table(game).entries(after=2)].count("link") == 3
    assert (served.person("Anna").preferences.timezone, person.errors) == ("Europe/Prague", [])


def test_enter_in_the_text_field_previews_and_never_plays(browser, served):
    person, game = Person(browser, keyboard=True), served.new_game()
    page = person.page
    page.goto(served.mail_to("Anna").link)
    page.locator("#move").fill("Posuň bílou + 1")
    page.keyboard.press("Enter")
    assert "Anna pays 1 ruble to move the white die" in page.locator("#draft").inner_text()
    assert served.table(game).aggregate.moves == 0
    page.go_back()
    page.locator("#draft").wait_for(state="detached")
