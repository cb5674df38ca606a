"""Nobody gains by not playing or by stalling, and a silent member costs the others nothing."""

import pytest

from pbem.actions.host.league import AddLatecomer, RuleOnTable
from pbem.actions.personal import GoAway
from pbem.actions.table import Agree, GiveMoreTime
from pbem.actions.turn import Snooze
from pbem.games.titles import default_title
from pbem.service.club.ratings import rebuild_standings
from pbem.service.club.standings import standings_of
from pbem.service.games.absence import plan_absence
from pbem.service.games.ending import close_game
from pbem.service.games.outages import record_heartbeat
from pbem.service.games.proposals import propose
from pbem.service.games.starting import accept, decline
from pbem.service.games.timetable import timetable_of
from pbem.service.people.subscription import stop_mail
from pbem.service.problems import Problem
from pbem.service.services import DAY
from pbem.store.games import Pace
from pbem.translator import ENGLISH
from tests.support.harness import address, kinds
from tests.support.league import (
    NAMES,
    begin,
    flat,
    names_at,
    pass_days,
    play_out,
    play_until_mover_leads,
    points,
)

SLOW = Pace(1440, ())


@pytest.mark.parametrize(("pace", "days"), [(SLOW, 10), (Pace(24), 30)])
def test_a_table_where_nobody_moved_gives_nobody_anything(site, pace, days):
    season, (game,) = begin(site, pace=pace, days=days)
    letters = pass_days(site, 11)
    assert site.table(game).result is None
    assert {(e.place, e.points, e.wins) for e in standings_of(site.services, season)} == {(1, 0, 0)}
    assert site.store.seasons.get(season).is_over
    assert not [each for each in letters if "wins with" in each.text]


def test_level_players_share_a_place_and_keep_their_order(site):
    season, games = begin(site, table_size=2)
    for game in games:
        places = {seat.id: 1 + seat.place for seat in site.table(game).seats}
        site.as_host(RuleOnTable(game, places, "Played at the club"))
    points(site, season)
    lines = standings_of(site.services, season)
    assert [line.place for line in lines] == [1, 1, 3, 3]
    assert lines[0].name < lines[1].name and lines[2].name < lines[3].name


def test_an_invitee_who_never_answers_costs_the_others_nothing(system):
    season, (game,) = begin(system, rounds=2, vouched=False, days=30)
    silent, *others = names_at(system, game)
    invitation = flat(system.mail_to(silent))
    assert f"{silent} must accept by Fri 8 Jan 2027, 12:00, or loses the seat" in invitation
    for name in others:
        system.act(game, name, accept)
    assert kinds(pass_days(system, 2)) == [("reminder", silent.lower())]
    told = {each.to: flat(each) for each in system.mail(hours=24)}
    assert "has lost their seat" in told[address("host")]
    assert "left out of the next rounds" in told[address(silent)]
    play_out(system, game)
    system.mail()
    earned = points(system, season)
    assert (earned[silent], max(earned.values()), min(earned[e] for e in others)) == (0, 3, 1)
    (second,) = system.store.games.running_in(season)
    assert sorted(names_at(system, second.id)) == sorted(others)


def test_whoever_declines_is_replaced_at_once_and_is_drawn_again(site):
    _, (game,) = begin(site, members=2, vouched=False)
    first, second = names_at(site, game)
    site.act(game, first, accept), site.act(game, second, decline)
    site.mail()
    assert site.table(game).row.status == "playing"
    assert site.store.members.get(site.person(second).id).in_league


def test_a_first_move_is_warned_of_and_then_the_table_goes_on(site):
    _, (game,) = begin(site, days=30)
    silent, second, *_ = names_at(site, game)
    site.mail()
    warning = flat(pass_days(site, 2)[-1])
    assert f"{silent} must make a first move by Fri 8 Jan 2027, 12:00" in warning
    site.mail(hours=23.9)
    assert site.table(game).to_move.name == silent
    site.mail(hours=0.1)
    assert site.table(game).to_move.name == second


def test_a_member_whom_no_mail_reaches_holds_no_table_up(site):
    _, (game,) = begin(site, days=30)
    silent, second, *_ = names_at(site, game)
    stop_mail(site.services, site.person(silent).id, "bounced")
    pass_days(site, 3)
    assert site.table(game).to_move.name == second


@pytest.mark.parametrize("how", ["sits", "is away", "uses all the time"])
def test_stalling_while_ahead_gives_nothing(site, how):
    season, (game,) = begin(site, members=2, pace=SLOW if how == "uses all the time" else Pace())
    leader = play_until_mover_leads(site, game)
    site.mail()
    if how == "is away":
        site.perform(leader, GoAway(30))
    warned = [flat(e) for e in pass_days(site, 8) if "round is ending" in e["Subject"]]
    assert [f"{leader} gets no points, for holding" in each for each in warned] == [True, True]
    ended = [flat(e) for e in pass_days(site, 2) if "has ended" in e["Subject"]]
    assert f"{leader} 0 (holding the game up)" in ended[0]
    earned = points(site, season)
    assert (earned[leader], sorted(earned.values())) == (0, [0, 3])
    rebuild_standings(site.services)
    assert points(site, season) == earned


def test_a_leader_who_stalls_until_the_others_give_up_gets_nothing(site):
    season, (game,) = begin(site, members=2, days=None)
    leader = play_until_mover_leads(site, game)
    (other,) = set(names_at(site, game)) - {leader}
    site.mail()
    site.mail(hours=240)
    site.act(game, other, propose, None, True)
    site.mail(), site.mail(hours=73)
    assert points(site, season) == {leader: 0, other: 3}


def test_an_evenly_slow_table_is_scored_as_it_stands_and_lost_time_blames_nobody(site):
    season, (game,) = begin(site, members=2)
    for day in range(10):
        site.move(game)
        site.mail()
        if day == 4:
            record_heartbeat(site.services)
            site.now += 20 * DAY
            record_heartbeat(site.services)
        site.mail(hours=24)
    table = site.table(game)
    assert table.row.out_of_time
    winners = table.result.winners
    assert points(site, season) == {s.name: 3 * (s.colour in winners) for s in table.seats}


def test_whoever_lets_the_bot_play_gets_nothing(site):
    season, (game,) = begin(site, members=2, days=None, pace=Pace(24, (), "bot"))
    idle, other = names_at(site, game)
    site.move(game)
    for _ in range(3):
        site.move(game)
        site.mail(), pass_days(site, 2)
    site.act(game, other, propose, None, True)
    site.perform(idle, Agree(), game)
    assert points(site, season) == {idle: 0, other: 3}


def test_no_time_is_promised_past_the_last_day(site):
    _, (game,) = begin(site, members=2, days=2, pace=Pace(72, (24, 60), "bot"))
    first, second = names_at(site, game)
    site.move(game), site.move(game)
    assert "Deadline for your move: Thu 7 Jan 2027, 12:00" in flat(site.mail_to(first))
    times = timetable_of(site.table(game))
    assert (times.deadline, times.bot) == (site.table(game).row.closes_at, None)
    site.mail(hours=25)
    for name, action in ((second, GiveMoreTime()), (first, Snooze())):
        with pytest.raises(Problem, match="round-ends-first"):
            site.perform(name, action, game)
    asked = GoAway(5).confirmation(ENGLISH, site.actor(first))
    assert "The league's round does not wait" in " ".join(asked.details)
    site.perform(first, GoAway(5))
    told = {each.to: flat(each) for each in site.mail()}
    assert "The league's round does not wait" in told[address(first)]
    assert f"{first} is away beyond the round's end" in told[address(second)]


def test_whoever_is_away_for_the_whole_round_is_not_drawn(site, join):
    join(site, "Anna")
    site.perform("Anna", GoAway(11))
    _, (game,) = begin(site)
    assert sorted(names_at(site, game)) == ["Boris", "Cyril", "Dana"]


@pytest.mark.parametrize(
    ("vouched", "opening"), [(True, ["round"] * 3 + ["turn"]), (False, ["invitation"] * 4)]
)
def test_one_mail_opens_a_round_and_every_mail_names_it(site, vouched, opening):
    _, (game,) = begin(site, vouched=vouched, rounds=2)
    letters = site.mail()
    assert sorted(each.kind for each in letters) == opening
    assert all("The league's rules" in each.text for each in letters)
    assert vouched or all("The host of this server invites you" in flat(e) for e in letters)
    for letter in letters:
        site.receive(letter.reply("board" if vouched else "accept"))
    letters += site.mail() + site.mail(hours=24)
    play_out(site, game)
    letters += [each for each in site.mail() if each["X-PBEM-Game"] == game]
    assert len({each.kind for each in letters}) > 3
    assert [e for e in letters if "League Spring, round 1 of 2." not in flat(e)] == []
    assert all("League points:" in each.text for each in letters if each.kind == "result")


@pytest.mark.parametrize(("first_day", "is_asked"), [(8, True), (11, False)])
def test_a_planned_absence_is_asked_about_if_the_round_ends_during_it(site, first_day, is_asked):
    begin(site, members=2, days=10)
    for days in (5, 12):
        planned = GoAway(days, since=site.now + first_day * DAY)
        assert planned.asks_first(site.actor("Anna")) == is_asked


def test_a_game_for_three_or_more_gives_byes_to_those_who_fit_no_table(site, monkeypatch):
    monkeypatch.setattr(type(default_title()), "fewest_players", 3)
    with pytest.raises(Problem, match="too-few-members"):
        begin(site, members=2)
    season, (game,) = begin(site, members=5, rounds=2)
    (resting,) = set(NAMES[:5]) - set(names_at(site, game))
    assert points(site, season)[resting] == 3
    assert site.as_host(AddLatecomer(season, name="Zora", email=address("Zora"))).how == ""
    close_game(site.services, game)
    site.mail()
    assert [len(names_at(site, row.id)) for row in site.store.games.running_in(season)] == [3, 3]


def test_an_absence_is_planned_two_years_ahead_at_most(site):
    begin(site, members=2)
    anna = site.person("Anna").id
    plan_absence(site.services, anna, site.now + 731 * DAY, 5)
    with pytest.raises(Problem, match="too-far-ahead"):
        plan_absence(site.services, anna, site.now + 732 * DAY, 5)
