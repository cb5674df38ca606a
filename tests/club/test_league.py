import json
import random
import shutil
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import combinations
from threading import Thread

import pytest

from pbem.audit.verify import verify
from pbem.backups.restoring import restore
from pbem.backups.taking import back_up
from pbem.rules.scoring import score
from pbem.service.club.announcing import set_chat
from pbem.service.club.draw import draw_round, table_sizes
from pbem.service.club.members import remove_member
from pbem.service.club.open_tables import offer_table
from pbem.service.club.own_games import TablePlan
from pbem.service.club.ratings import ask_for_recount, count_finished_games, rebuild_standings
from pbem.service.club.seasons import SeasonPlan, start_season
from pbem.service.club.standings import standings_of
from pbem.service.games.ending import close_game
from pbem.service.games.proposals import agree, propose
from pbem.service.games.seats import BOT
from pbem.service.games.starting import accept, replace_player
from pbem.service.games.transfer import import_game
from pbem.service.inputs import comparable
from pbem.service.people.erasure import erase
from pbem.store.club import Member
from pbem.store.games import Pace
from pbem.store.standings import ALL_TIME, Standing
from tests.support.games import FIXTURES
from tests.support.harness import guest
from tests.support.league import play_out

DAY = 86400


def table_of(site, season=ALL_TIME):
    count_finished_games(site.services)
    return {line.name: line for line in standings_of(site.services, season)}


@pytest.mark.parametrize(
    ("players", "size", "sizes"),
    [
        (24, 4, [4] * 6),
        (23, 4, [4] * 5 + [3]),
        (5, 4, [3, 2]),
        (7, 3, [3, 2, 2]),
        (5, 2, [3, 2]),
        (2, 4, [2]),
    ],
)
def test_odd_numbers_make_smaller_tables(players, size, sizes):
    assert table_sizes(players, size) == sizes


@pytest.mark.parametrize("seed", range(10))
def test_in_four_rounds_of_24_no_pair_meets_twice_and_going_first_is_shared(seed):
    players, tables, rng = list(map(str, range(24))), [], random.Random(seed)
    for _ in range(4):
        tables += draw_round(players, 4, tables, rng)
    met = Counter(frozenset(pair) for table in tables for pair in combinations(table, 2))
    assert max(met.values()) == 1
    assert len({table[0] for table in tables}) >= 23  # the last round may not allow the 24th


@pytest.mark.slow
def test_a_season_of_24_with_a_drop_out_and_an_unfinished_game(site, join):
    join(site, *(f"Member{number}" for number in range(24)))
    plan = SeasonPlan(
        name="Spring", rounds=4, table_size=4, vouched=True, days=30, pace=Pace(1440, ())
    )
    season = start_season(site.services, plan)[0].row.season
    for number in range(1, 5):
        rows = site.store.games.running_in(season)
        assert {row.round for row in rows} == {number}
        if number == 3:
            leaver = site.table(rows[0].id).seats[1]
            site.act(rows[0].id, leaver.name, replace_player, BOT, "resigned")
            remove_member(site.services, leaver.person)
        for row in rows:
            play_out(site, row.id, 40 if number == 2 and row is rows[0] else 10**6)
        site.mail(hours=1)
        if number == 2:
            assert sum("is ending" in each["Subject"] for each in site.mail(hours=28 * 24)) == 4
            staller = site.table(rows[0].id).to_move.id
            site.mail(hours=46)
            assert site.table(rows[0].id).running
            site.mail(hours=1)
    assert site.store.seasons.get(season).is_over
    assert sum("The season is over" in each["Subject"] for each in site.sent) == 24
    opening = [e for e in site.sent if "round 4 of 4" in e.text and ") Member" in e.text]
    assert [each.text.count(") Member") for each in opening] == [24] * 23

    met, games, wins, points = Counter(), Counter(), Counter(), Counter()
    for row in site.store.games.of_season(season):
        table = site.table(row.id)
        result = score(verify(table.log()).aggregate.position)
        starters = {seat.colour: seat for seat in table.all_seats if seat.person}
        met.update(
            map(frozenset, combinations([s.name for s in starters.values()] * (row.round < 4), 2))
        )
        stayed = [colour for colour, seat in starters.items() if seat.status == "seated"]
        stayed = [colour for colour in stayed if starters[colour].id != staller]
        games.update(seat.name for seat in starters.values())
        for colour in stayed:
            merit = {each: (result.scores[each].total, each in result.winners) for each in stayed}
            ahead = sum(other > merit[colour] for other in merit.values())
            wins[starters[colour].name] += ahead == 0
            points[starters[colour].name] += 3 - ahead if ahead < len(starters) - 1 else 0
    assert max(met.values()) == 1
    lines = table_of(site, season)
    assert {name: (line.games, line.wins, line.points) for name, line in lines.items()} == {
        name: (games[name], wins[name], points[name]) for name in games
    }
    assert [line.points for line in lines.values()] == sorted(points[name] for name in games)[::-1]
    assert sum(line.games for line in table_of(site).values()) == games.total() - 4


def test_a_round_with_invitations_keeps_its_drawn_order(site, join):
    join(site, "Anna", "Boris", "Cyril")
    (table,) = start_season(site.services, SeasonPlan(name="S", rounds=1, table_size=3))
    for seat in table.seats:
        site.act(table.row.id, seat.name, accept)
    assert [seat.colour for seat in site.table(table.row.id).seats] == ["red", "blue", "green"]


def test_only_whole_games_of_people_count_and_whoever_resigns_is_last(site):
    play_out(site, site.new_game("Anna", "bot"))
    close_game(site.services, site.new_game())
    scored = site.new_game()
    site.act(scored, "Anna", propose, None, True), site.act(scored, "Boris", agree)
    log = (FIXTURES / "format-1" / "running.jsonl").read_bytes()
    play_out(
        site,
        import_game(
            site.services, log, list(map(guest, ("Anna", "Boris", "Cyril"))), None, Pace()
        ).row.id,
    )
    assert table_of(site) == {}
    game = site.new_game()
    site.act(game, "Anna", replace_player, BOT, "resigned")
    play_out(site, game)
    anna, boris = (table_of(site)[name] for name in ("Anna", "Boris"))
    assert (anna.wins, boris.wins, anna.rating < 1500 < boris.rating) == (0, 1, True)


@pytest.mark.slow
def test_ratings_are_the_same_when_rebuilt_restored_or_after_erasing(
    system, harness, tmp_path, join
):
    join(system, "Anna")
    for number, names in enumerate(
        [("Anna", "Boris"), ("Boris", "Cyril"), ("Cyril", "Anna"), ("Anna", "Boris")]
    ):
        system.now += number % 2  # so that some end in the same second
        play_out(system, system.new_game(*names))
        live = table_of(system)
    rebuild_standings(system.services)
    assert table_of(system) == live
    page = system.browser("Anna").get(f"/me/{system.person('Anna').id}").text
    assert f"Rating: {live['Anna'].rating}. Games: 3." in page and "over time" in page

    back_up(system.services, tmp_path / "backup")
    other = harness({"PBEM_DATA_DIR": str(tmp_path / "other")})
    restore(other.services, tmp_path / "backup")
    assert (table_of(other), other.store.members.count()) == (live, 1)

    erase(system.services, system.person("Boris"))
    live = table_of(system)
    rebuild_standings(system.services)
    assert (table_of(system), set(live), live["Anna"].games) == (live, {"Anna", "Cyril"}, 3)
    assert "boris" not in repr(system.everything_stored()).lower()


def test_members_with_no_game_come_after_all_who_have_played(site, join):
    join(site, "Adam", "Anna", "Boris")
    play_out(site, site.new_game())
    assert [(line.games, line.place) for line in table_of(site).values()] == [
        (1, 1),
        (1, 2),
        (0, None),
    ]


def test_a_page_of_the_ratings_has_the_order_and_places_of_the_whole(system, join):
    skills = {"Dana": 30, "Čeněk": 30.001, "Boris": 29.999, "Eva": 31, "Adam": 20}
    join(system, "Alice")
    with system.store.transaction():
        for number, (name, mu) in enumerate(skills.items()):
            system.store.members.add(Member(f"p{number}", name, comparable(name)))
            system.store.standings.add(Standing(name, ALL_TIME, f"p{number}", name, 1, mu=mu))
    whole = standings_of(system.services, ALL_TIME)
    assert [line.name for line in whole] == ["Eva", "Boris", "Čeněk", "Dana", "Adam", "Alice"]
    assert [line.place for line in whole] == [1, 2, 2, 2, 5, None]
    assert standings_of(system.services, ALL_TIME, 2, 3) == whole[3:5]
    assert standings_of(system.services, ALL_TIME, 1, reader="p4") == [whole[0], whole[4]]


def test_the_finished_game_of_a_format_1_store_is_rated(harness, tmp_path):
    shutil.copy(FIXTURES / "format-1" / "pbem.sqlite", tmp_path)
    lines = list(table_of(harness({"PBEM_DATA_DIR": str(tmp_path)})).values())
    assert [(line.games, line.wins) for line in lines] == [(1, 1), (1, 0)]
    assert lines[0].rating > 1500 > lines[1].rating


def test_a_recount_keeps_a_format_2_game_in_both_its_season_and_the_ratings(harness, tmp_path):
    shutil.copy(FIXTURES / "format-2" / "pbem.sqlite", tmp_path)
    site = harness({"PBEM_DATA_DIR": str(tmp_path)})
    count_finished_games(site.services)
    before = list(site.store.standings.all())
    with site.store.transaction():
        ask_for_recount(site.services)
    count_finished_games(site.services)
    assert list(site.store.standings.all()) == before
    assert len({row.season for row in before if row.games}) == 2


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.heard.append(body["message"])
        self.send_response(self.server.status)
        self.end_headers()


@pytest.mark.slow
def test_the_chat_hears_news_but_no_key_and_its_failure_holds_up_nothing(site, join, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Chat) as chat:
        chat.status, chat.heard = 500, []
        Thread(target=chat.serve_forever, daemon=True).start()
        set_chat(site.services, f"json://127.0.0.1:{chat.server_port}", turns=True)
        join(site, "Anna", "Boris")
        offer_table(site.services, site.person("Anna").id, 2, TablePlan("@everyone"))
        (table,) = start_season(
            site.services, SeasonPlan(name="S", rounds=1, table_size=2, vouched=True)
        )
        assert "turn" in {each.kind for each in site.mail()}
        assert "did not get through" in site.web.get(site.parts.links.host() + "/club").text
        chat.status = 200
        site.mail(hours=0.1)
        play_out(site, table.row.id)
        site.mail()
        chat.shutdown()
    for heard, words in zip(
        chat.heard, ("An open table", "is to move", "win", "Standings of S"), strict=True
    ):
        assert words in heard
        assert not any(each in heard for each in ("http", "example.org", "@everyone"))
