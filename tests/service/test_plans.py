"""Planned moves, hints, the easy bot's seat and reviews."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from pbem.actions.turn import KeepPlan
from pbem.bot.easy import easy_move
from pbem.games.cathedral.review import sources_of_points
from pbem.notation.moves import play
from pbem.service.games import hints
from pbem.service.games.bots import play_for_bot
from pbem.service.games.review import review_next_game, review_of
from pbem.service.games.starting import accept, replace_player
from pbem.service.problems import Problem
from tests.support.forms import press
from tests.support.harness import guest, kinds, think_greedily
from tests.support.pressing import link_to_table


def plan(site, game, name, text):
    site.perform(name, KeepPlan(text), game)


def test_a_plan_survives_a_restart_and_two_servers_play_it_once(system, harness):
    game = system.new_game()
    plan(system, game, "Boris", "claim B1 red free")
    system.restart()
    system.move(game, "claim A1 red free")
    servers = [system, harness(system.environment)] * 3
    with ThreadPoolExecutor(6) as pool:
        played = list(
            pool.map(lambda each: play_for_bot(each.services, game, think_greedily), servers)
        )
    last = system.table(game).entries()[-1].event
    assert (played.count(True), last.move, last.via) == (1, "claim B1 red free; end", "link")
    assert kinds(system.mail()) == [("notice", "boris"), ("turn", "anna")]
    system.move(game)
    assert kinds(system.mail()) == [("turn", "boris")]


@pytest.mark.parametrize(
    ("planned", "hers", "reason"),
    [
        ("claim A1 red free", "claim A1 blue free", "already claimed"),
        ("move white", "move white", "no longer do just what"),
    ],
)
def test_a_plan_is_not_played_once_an_opponent_has_changed_it(site, planned, hers, reason):
    game = site.new_game()
    plan(site, game, "Boris", planned)
    site.move(game, hers)
    (letter,) = site.mail()
    assert (letter.kind, site.table(game).aggregate.moves, reason in letter.text) == (
        "turn",
        1,
        True,
    )
    assert site.web.post(letter.link, data={"move": "move white"}).status_code == 303


def test_a_plan_is_made_signed_in_is_private_and_can_be_withdrawn(site):
    game = site.new_game()
    anna, boris = site.mail_to("Anna").link, site.browser("Boris")
    key = site.table(game).seats[1].id
    before = site.web.get(anna + "/version").text, site.table(game).log()
    stale = boris.get(f"/t/{key}/plan?move=move+white")
    page = press(boris, boris.get(f"/t/{key}/plan?move=claim+B1+red+free"), "Keep this")
    assert "Your plan" in page.text
    assert (site.web.get(anna + "/version").text, site.table(game).log()) == before
    table_link = site.parts.links.game(site.table(game).seats[1], site.person("Boris"), "table")
    assert "claim B1" not in site.web.get(f"{table_link}/plan").text
    assert site.web.post(f"{table_link}/withdraw-plan").status_code == 403
    press(boris, page, "Withdraw")
    site.move(game, "move white")
    assert kinds(site.mail()) == [("turn", "boris")]
    site.move(game)
    assert "things have changed" in press(boris, stale, "Keep this").text


def test_a_player_who_moves_before_their_plan_is_played_loses_the_plan(site):
    game = site.new_game()
    plan(site, game, "Boris", "claim B1 red free")
    for _ in range(3):
        site.move(game, "move white; take 0")
    assert (kinds(site.mail()), site.table(game).aggregate.moves) == ([("turn", "boris")], 3)


def test_a_hint_gives_a_move_and_a_reason_but_only_against_bots(site):
    with pytest.raises(Problem, match="no-hint"):
        site.act(site.new_game("Cyril", "Dana", "bot"), "Cyril", hints.ask_for_hint)
    game = site.new_game("Anna", "bot")
    link = site.mail_to("Anna").link
    assert "thinking" in site.web.post(f"{link}/hint", follow_redirects=True).text
    site.act(game, "Anna", hints.ask_for_hint, True)
    (letter,) = site.mail()
    assert "Show it on the board" in site.web.get(f"{link}/hint").text
    assert (letter.kind, 'id="play-button"' in site.web.get(letter.link).text) == ("hint", True)
    assert site.table(game).aggregate.moves == 0


def test_an_easy_bot_is_seated_by_the_api_and_plays_its_own_way(site):
    players = [{"bot": True, "level": "easy"}, {"name": "Anna", "email": "anna@example.org"}]
    host = {"Authorization": f"Bearer {site.services.keys.host_token}"}
    game = site.web.post("/api/games", json={"players": players, "start": True}, headers=host).json[
        "game"
    ]
    start = site.table(game).aggregate.position
    assert play_for_bot(site.services, game, lambda title, position: 1 / 0)
    assert site.table(game).entries()[-1].event.move == play(start, easy_move(start)).notation


@pytest.mark.slow
def test_a_review_waits_for_the_bots_moves_and_is_worked_out_once(system):
    game = system.new_game()
    system.finish(game)
    system.mail()
    seen = []

    def reviewer(_, moves):
        seen.append(len(moves))
        return {}

    system.new_game("bot", "Anna")
    assert (review_next_game(system.services, reviewer), review_of(system.table(game))) == (
        False,
        None,
    )
    system.mail()
    assert [review_next_game(system.services, reviewer) for _ in range(2)] == [True, False]
    table = system.table(game)
    assert seen == [table.aggregate.moves]
    towers = table.aggregate.position.result.scores["red"].towers
    assert (review_of(table), sources_of_points(table)["red"].towers) == ({}, sum(towers.values()))


@pytest.mark.parametrize("receipts", [True, False])
def test_the_move_before_a_plan_is_in_the_next_mail(site, receipts):
    game = site.new_game()
    site.prefer("Boris", receipts=receipts)
    site.move(game, "move white"), site.move(game, "move white")
    plan(site, game, "Boris", "claim B1 red free")
    site.move(game, "claim A1 red free")
    letters = site.mail()
    site.move(game)
    first = next(each for each in (*letters, *site.mail()) if "boris" in each.to)
    assert "Anna claims A1" in first.text and "Boris claims B1" in first.text
    assert "Boris moves the white die" not in first.text


@pytest.mark.slow
def test_a_review_lists_a_turn_under_whoever_played_it(site):
    game = site.new_game()
    for _ in range(2):
        site.move(game, "move white; take 0")
    site.act(game, "Anna", replace_player, guest("Cyril"), "host")
    site.act(game, "Cyril", accept)
    site.finish(game)
    site.mail()
    review_next_game(site.services, lambda reviewer, moves: reviewer.work_out(moves[:2]))
    page = site.web.get(f"{link_to_table(site, game, 'Boris')}/review").text
    assert sorted(re.findall(r"<bdi>(\w+)</bdi></h3>", page)) == ["Anna", "Boris"]
