"""A season can be followed by everybody, and corrected or stopped by its organiser."""

import pytest
from click.testing import CliRunner

from pbem.actions.host.league import AddLatecomer, EndSeason, ExtendRound, RuleOnTable, StopSeason
from pbem.cli import main
from pbem.present.names import game_name
from pbem.service.club.ratings import rebuild_standings
from pbem.service.club.standings import standings_of
from pbem.service.people.erasure import erase
from pbem.service.problems import Problem
from pbem.service.services import DAY
from pbem.store.standings import ALL_TIME
from tests.support.forms import press
from tests.support.harness import address
from tests.support.league import (
    begin,
    flat,
    names_at,
    pass_days,
    play_out,
    points,
)


def run(site, *arguments, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), env=site.environment)
    assert result.exit_code == code, result.output
    return result.output


def test_a_member_follows_the_season_on_its_page_and_by_reply(site):
    season, first = begin(site, rounds=2, table_size=2)
    for game in first:
        play_out(site, game)
    site.mail()
    stuck, other = (row.id for row in site.store.games.running_in(season))
    for game in (stuck, stuck, other):
        site.move(game)
    site.mail(), site.mail(hours=73)
    site.move(other)
    late = site.table(stuck).to_move.name
    anna = site.browser("Anna")
    url = f"/me/{site.person('Anna').id}/club/standings"
    site.receive(next(e for e in site.sent if e.to == address("Anna")).reply("season"))
    mail, page = flat(site.mail_to("Anna")), anna.get(url).text
    for text in (mail, page):
        assert "Round 2 of 2. The round ends: Fri 15 Jan 2027, 12:00." in text
        assert (text.count("is stuck at"), f"The table is stuck at {late}." in text) == (1, True)
        assert game_name(other) in text and "Turn 3." in text and "gets nothing" in text
    for text in (mail, anna.get(f"{url}?round=1").text):
        assert all(game_name(game) in text for game in first)
    assert "example.org" not in page and "Stop the season" not in page
    own = next(e for e in (stuck, other) if "Anna" in names_at(site, e))
    seat = site.table(own).seat_of(site.person("Anna").id)
    assert "League Spring, round 2 of 2." in anna.get(f"/t/{seat.id}", follow_redirects=True).text


def test_an_extended_round_ends_later_and_warns_again(site):
    season, (game,) = begin(site, members=2, days=3)
    site.move(game), site.move(game)
    pass_days(site, 2)
    site.as_host(ExtendRound(season, 5))
    assert ["Wed 13 Jan 2027, 12:00" in flat(each) for each in site.mail()] == [True, True]
    assert sum("round is ending" in each["Subject"] for each in pass_days(site, 5)) == 2
    assert site.table(game).running
    pass_days(site, 1)
    assert not site.table(game).running


def test_an_ended_season_plays_its_round_out(site):
    season, (game,) = begin(site, members=2, rounds=3)
    site.as_host(EndSeason(season))
    play_out(site, game)
    assert sum("The season is over" in each["Subject"] for each in site.mail()) == 2
    assert (sum(points(site, season).values()) > 0, site.store.games.count()) == (True, 1)
    with pytest.raises(Problem, match="season-over"):
        site.as_host(ExtendRound(season, 1))


def test_a_stopped_season_keeps_its_results_and_ends_its_games(system):
    season, (finished, running) = begin(system, rounds=3, table_size=2)
    play_out(system, finished), system.move(running)
    system.as_host(StopSeason(season))
    assert sum("The season is over" in each["Subject"] for each in system.mail()) == 4
    earned = points(system, season)
    assert [earned[name] for name in names_at(system, running)] == [0, 0]
    assert (max(earned.values()), system.store.games.running()) == (3, [])


def test_a_latecomer_plays_from_the_next_round_if_there_is_one(site):
    season, (game,) = begin(site, members=2, rounds=2)
    site.as_host(AddLatecomer(season, name="Zoe", email=address("Zoe")))
    play_out(site, game)
    site.mail()
    assert "Zoe" in names_at(site, site.store.games.running_in(season)[0].id)
    with pytest.raises(Problem, match="no-round-left"):
        site.as_host(AddLatecomer(season, name="Yan", email=address("Yan")))
    assert site.person("Yan") is None


def test_a_replacement_plays_for_the_seats_points_and_takes_the_later_rounds(site):
    season, (game,) = begin(site, members=3, rounds=2)
    site.move(game)
    gone = site.table(game).seats[1]
    page = site.web.get(f"{site.parts.links.host()}/club/seasons/{season}/{game}")
    asked = press(site.web, page, "Replace", seat=gone.id, name="Zoe", email=address("Zoe"))
    assert site.person("Zoe") is None
    assert "The seat is filled" in press(site.web, asked, "Replace").text
    play_out(site, game)
    site.mail()
    played = {line.name: line.games for line in standings_of(site.services, season)}
    assert (played["Zoe"], played[gone.name]) == (1, 0)
    following = names_at(site, site.store.games.running_in(season)[0].id)
    assert ("Zoe" in following, gone.name in following) == (True, False)


def test_rulings_are_shown_outlast_a_rebuild_and_forget_an_erased_name(system):
    season, (game,) = begin(system, members=3)
    play_out(system, game)
    system.mail()
    seats = {seat.name: seat.id for seat in system.table(game).seats}
    with pytest.raises(Problem, match="reason-missing"):
        system.as_host(RuleOnTable(game, {}, " "))
    system.as_host(RuleOnTable(game, {}, "A wrong deal"))
    assert set(points(system, season).values()) == {0}
    assert {line.games for line in standings_of(system.services, ALL_TIME)} == {0}
    system.mail()
    system.as_host(RuleOnTable(game, {seats["Cyril"]: 1, seats["Anna"]: 2}, "Boris <b>had help"))
    assert ["Boris <b>had help" in each.text for each in system.mail()] == [True] * 3
    before = standings_of(system.services, season)
    assert points(system, season) == {"Cyril": 3, "Anna": 2, "Boris": 0}
    rebuild_standings(system.services)
    assert standings_of(system.services, season) == before
    page = system.browser("Anna").get(f"/me/{system.person('Anna').id}/club/standings").text
    assert "A wrong deal" in page and "Boris &lt;b&gt;had help" in page
    erase(system.services, system.person("Boris"))
    assert "boris" not in repr(system.everything_stored()).lower()
    assert points(system, season) == {"Cyril": 3, "Anna": 2}


def test_the_organiser_can_do_all_of_it_at_the_command_line(site):
    season, (one, two) = begin(site, rounds=3, table_size=2)
    first, second = names_at(site, one)
    last_day = site.table(one).row.closes_at
    run(site, "season", "extend", "spring", "--days", 2)
    assert site.table(one).row.closes_at == last_day + 2 * DAY
    run(site, "season", "add", "spring", "Yan <yan@example.org>")
    run(site, "season", "replace", "spring", address(second), "Zoe <zoe@example.org>")
    run(site, "season", "correct", one, "zoe@example.org=1", f"{address(first)}=2", "--reason", "X")
    run(site, "season", "void", two, "--reason", "Misdealt")
    shown = run(site, "season", "show", "spring")
    assert f"League points: Zoe 3, {first} 0." in shown and ": Misdealt" in shown
    run(site, "season", "end", "spring")
    run(site, "season", "stop", "spring")
    assert "is over" in run(site, "season", "stop", "spring", code=1)
    assert (points(site, season)["Zoe"], points(site, season)["Yan"]) == (3, 0)


def test_the_host_hears_beforehand_that_a_season_outruns_the_mail_limit(site, join):
    join(site, "Anna", "Boris", "Cyril")
    club = site.web.get(site.parts.links.host() + "/club")
    asked = press(site.web, club, "Start a season", name="Spring", mail_limit="5")
    assert ("about 6 mails a day" in asked.text, site.store.games.count()) == (True, 0)
    assert "has begun" in press(site.web, asked, "Start a season").text
    start = ("season", "start", "--rounds", 1, "--mail-limit")
    assert "daily limit is 5" in run(site, *start, 5, "Summer")
    assert "daily limit" not in run(site, *start, 6, "Autumn")
