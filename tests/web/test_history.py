import csv
import io
import re

import pytest

from pbem.audit.verify import verify
from pbem.rules.cathedral import completed_by
from pbem.rules.scoring import score, tower_value
from pbem.service.games.ending import end_game
from pbem.service.games.seats import BOT, Guest
from pbem.service.games.starting import replace_player
from tests.support.pressing import link_to_table


@pytest.mark.slow
def test_the_history_has_every_move_and_steps_to_any_board(site):
    game = site.new_game()
    turn = site.mail_to("Anna")
    site.receive(turn.reply("claim A1 red free"))
    site.web.post(site.mail_to("Boris").link, data={"move": "move white"})
    site.finish(game)
    pages = [site.web.get(f"{turn.link}/history").text]
    while older := re.search(r'rel="prev" href="([^"#]+)', pages[-1]):
        pages.append(site.web.get(f"{turn.link}/history{older[1]}").text)
    page, moves = "".join(pages), site.table(game).aggregate.moves
    listed = re.findall(r'href="\?after=(\d+)" aria-label', page)
    assert list(map(int, listed)) == list(range(moves, 0, -1))
    assert (len(pages) > 1, pages[0].count("<polyline")) == (True, 4)
    for said in (
        "claim A1 red free; end",
        "by reply",
        "by link",
        "by API",
        "Rolled on space",
        "Gains ",
    ):
        assert said in page
    claimed = [
        ("Anna is building A1." in site.web.get(f"{turn.link}/history?after={n}").text)
        for n in (0, 1, moves)
    ]
    assert claimed[:2] == [False, True]
    assert (
        verify(site.web.get(f"{turn.link}/export/log").data, turn["X-PBEM-Head"]).aggregate.moves
        == moves
    )


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("\t@SUM(A1)", "'@SUM(A1)"),
        ("-2", "'-2"),
        ("a;=1+1", "a;'=1+1"),
        ('Žofie "Ž", ml.', 'Žofie "Ž", ml.'),
        ("שלום", "שלום"),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(site, name, cell):
    game = site.new_game(Guest(name, "anna@example.org"), "Boris")
    link = site.mail_to("Anna").link
    site.move(game, "claim A1 red free")
    data = site.web.get(f"{link}/export/csv").data
    assert data.startswith(b"\xef\xbb\xbf")
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert (row["name"], row["notation"], row["score_blue"]) == (
        cell,
        "claim A1 red free; end",
        "0",
    )
    assert row["description"].startswith(f"{cell} claims A1")


def test_a_step_names_who_played_then(site):
    game = site.new_game()
    site.move(game, "claim A1 red free")
    site.act(game, "Anna", replace_player, BOT, "resigned")
    site.move(game)
    site.move(game)
    link = link_to_table(site, game, "Boris")
    then, now = (site.web.get(f"{link}/history?after={n}").text for n in (1, 3))
    assert ("Anna is building A1." in then, "Bot Barma is building A1." in now) == (True, True)


@pytest.mark.slow
def test_the_transcript_has_every_score_and_its_zone(site):
    site.finish(game := site.new_game())
    site.prefer("Anna", timezone="Europe/Prague")
    text = site.web.get(f"{link_to_table(site, game, 'Anna')}/export/transcript").text
    red, blue = site.table(game).aggregate.game.result.scores.values()
    for said in ("Europe/Prague", f"Anna: {red.total} (", f"Boris: {blue.total} ("):
        assert said in text


def is_won_on_sections(game):
    red, blue = score(game).scores.values()
    return red.total == blue.total and completed_by(game, "red") != completed_by(game, "blue")


def has_a_tied_tower(game):
    red, blue = score(game).scores.values()
    return any(
        tower_value(tower) and red.towers[name] == blue.towers[name]
        for name, tower in game.towers.items()
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("is_odd", "reason"),
    [
        (is_won_on_sections, "more completed sections decide"),
        (has_a_tied_tower, "a tied tower gives nothing"),
    ],
)
def test_a_result_explains_what_its_figures_do_not(site, is_odd, reason):
    game = site.new_game()
    while not is_odd((table := site.table(game)).aggregate.position):
        if table.running:
            site.move(game)
        else:
            game = site.new_game()
    site.act(game, "Anna", lambda table, _: table.running and end_game(table, "agreed", True))
    assert reason in site.web.get(link_to_table(site, game, "Anna")).text


def test_how_to_play_has_the_rules_that_surprise(site):
    page = site.web.get("/how-to-play").text
    for said in ("A tie for the win", "a tied tower gives nothing", "inventory has ten places"):
        assert said in page
