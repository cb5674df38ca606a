"""Seasons and open tables of a title that has two seats."""

from collections import Counter

import pytest

from pbem.actions.host.league import AddLatecomer
from pbem.actions.seat import Resign
from pbem.actions.table import Agree, OfferDraw
from pbem.present.club import announcement_in_words
from pbem.service.club.standings import standings_of
from pbem.service.games.starting import accept
from pbem.service.problems import Problem
from pbem.store.club import Announcement
from pbem.store.standings import all_time
from pbem.translator import ENGLISH
from tests.mail.test_club_by_mail import confirmed, fresh
from tests.support.forms import press
from tests.support.harness import address
from tests.support.league import begin, flat, names_at, pass_days, points

pytest.importorskip("chess")


def byes(site, season):
    names = {each.id: each.name for each in site.store.members.by_name()}
    return [names[each.person] for each in site.store.byes.of_season(season)]


def test_five_players_meet_in_twos_and_share_out_byes_and_colours(site):
    season, _ = begin(site, members=5, rounds=5, title="chess")
    whites = Counter()
    for _ in range(5):
        for row in site.store.games.running_in(season):
            white, black = names_at(site, row.id)
            whites[white] += 1
            site.perform(black, Resign(), row.id)
        site.mail()
    assert len(set(byes(site, season))) == 5
    assert sum("You have a bye" in each.text for each in site.sent) == 5
    assert max(whites.values()) <= 3 and len(whites) == 5
    assert points(site, season) == {name: 2 * won + 2 for name, won in whites.items()}


def test_a_draw_is_half_a_win(site):
    season, (drawn, won) = begin(site, title="chess")
    first, second = names_at(site, drawn)
    site.perform(first, OfferDraw(), drawn), site.perform(second, Agree(), drawn)
    winner, loser = names_at(site, won)
    site.perform(loser, Resign(), won)
    assert points(site, season) == {winner: 2, first: 1, second: 1, loser: 0}
    for key in (season, all_time("chess")):
        lines = standings_of(site.services, key)
        assert [(line.place, line.wins) for line in lines] == [(1, 1), (2, 0), (2, 0), (4, 0)]


@pytest.mark.parametrize(("hours", "earned"), [(24, [1, 1]), (0, [0, 2])])
def test_an_unfinished_game_is_a_draw_unless_it_was_held_up(site, hours, earned):
    season, (game,) = begin(site, members=2, days=6, title="chess")
    for move in ("e4", "e5", "Nf3", "Qh4", "Nxh4", "d6"):  # white is a queen up
        site.mail(hours=hours)
        site.move(game, move)
    pass_days(site, 1 if hours else 6)
    assert [points(site, season)[name] for name in names_at(site, game)] == earned
    assert site.table(game).result is None


def test_a_silent_opponent_loses_and_no_bot_takes_over(site):
    season, (answered, unanswered) = begin(site, vouched=False, title="chess")
    present = names_at(site, answered)[1]
    site.act(answered, present, accept)
    site.mail()
    told = [flat(each) for each in pass_days(site, 3) if each.to == address(present)]
    assert f"League points: {present} 2," in told[0]
    assert {name: n for name, n in points(site, season).items() if n} == {present: 2}
    assert all(seat.person for e in (answered, unanswered) for seat in site.table(e).all_seats)


def test_a_latecomer_meets_whoever_has_the_bye(site):
    season, _ = begin(site, members=3, title="chess")
    (resting,) = byes(site, season)
    site.as_host(AddLatecomer(season, name="Zoe", email=address("Zoe")))
    assert [resting, "Zoe"] in [names_at(site, e.id) for e in site.store.games.running_in(season)]
    assert set(points(site, season).values()) == {0}


def test_a_table_larger_than_the_game_is_refused(site):
    with pytest.raises(Problem, match="bad-number"):
        begin(site, table_size=4, title="chess")


def test_the_title_is_chosen_on_the_pages(site, join):
    join(site, "Anna", "Boris")
    anna = site.browser("Anna")
    page = anna.get(f"/me/{site.person('Anna').id}/club/offer")
    press(anna, page, "Offer a table", rules="chess:standard")
    assert [(each.title, each.size) for each in site.store.open_tables.all()] == [("chess", 2)]
    club = site.web.get(site.parts.links.host() + "/club")
    press(site.web, club, "Start a season", name="Spring", title="chess")
    assert [(each.title, each.table_size) for each in site.store.seasons.all()] == [("chess", 2)]


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("offer a table of chess", ("chess", 2)),
        ("Offer a chess table, 24 hours a turn", ("chess", 2)),
        ("nabízím hru šachů", ("chess", 2)),
        ("offer a table for 3", ("cathedral", 3)),
        ("offer a game of Red Cathedral for four", ("cathedral", 4)),
    ],
)
def test_the_title_is_chosen_by_reply(site, join, text, offered):
    join(site, "Anna")
    confirmed(site, fresh("anna", text))
    assert [(each.title, each.size) for each in site.store.open_tables.all()] == [offered]


def test_the_chat_hears_who_has_won_a_duel(site):
    _, (game,) = begin(site, members=2, title="chess")
    winner, loser = names_at(site, game)
    site.perform(loser, Resign(), game)
    told = announcement_in_words(ENGLISH, site.services, Announcement("", "result", game, 0, 0))
    assert told.endswith(f"{winner} wins. {loser} resigns.")


def test_a_members_record_keeps_each_titles_rating_apart(site):
    _, (game,) = begin(site, members=2, title="chess")
    winner, loser = names_at(site, game)
    site.perform(loser, Resign(), game)
    site.mail()
    rating = standings_of(site.services, all_time("chess"))[0].rating
    page = site.browser(winner).get(f"/me/{site.person(winner).id}").text
    unplayed, _, played = page.partition(f"Chess. Rating: {rating}. Games: 1. Wins: 1.")
    assert "Rating: 1500. Games: 0." in unplayed
    assert ("over time" in unplayed, "over time" in played) == (False, True)
