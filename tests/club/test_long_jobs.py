"""Imports, draws and recounts commit in pieces, let moves in between, and resume after a crash."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from pbem.service.club import members, ratings, seasons
from pbem.service.club.members import import_members, remove_member
from pbem.service.club.organising import rule_on
from pbem.service.club.ratings import count_finished_games, rebuild_standings
from pbem.service.club.seasons import SeasonPlan, attend_to_club, start_season
from pbem.service.club.spreadsheet import MemberRow
from pbem.service.club.standings import standings_of
from pbem.service.games.ending import close_game
from pbem.service.people.erasure import erase
from pbem.store.standings import ALL_TIME
from tests.support.harness import guest
from tests.support.league import begin, play_out

pytestmark = pytest.mark.slow

PLAN = SeasonPlan(name="Spring", rounds=2, table_size=2, vouched=True)


class Crash(Exception):
    pass


@contextmanager
def crashing(module, function, after):
    real, calls = getattr(module, function), []

    def counted(*arguments, **named):
        if len(calls) == after:
            raise Crash
        calls.append(True)
        return real(*arguments, **named)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(Crash):
        patch.setattr(module, function, counted)
        yield


def rows(count):
    return [MemberRow(number, guest(f"M{number:03}")) for number in range(count)]


def move_from_another_thread(system, game):
    """It would be refused after ten seconds if this thread held the lock."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(system.move, game).result()


def seated(system, round):
    games = [row.id for row in system.store.games.all() if row.round == round]
    return sorted(seat.name for game in games for seat in system.table(game).seats)


def test_an_import_that_is_cut_short_is_finished_by_the_scheduler(system):
    with crashing(members, "enrol", after=150):
        import_members(system.services, rows(250))
    assert system.store.members.count() == 100
    list(attend_to_club(system.services))
    assert (system.store.members.count(), system.store.imported_members.count()) == (250, 0)


def test_an_unfinished_import_brings_no_erased_person_back(site):
    site.new_game("M001", "bot")
    with crashing(members, "enrol", after=0):
        import_members(site.services, rows(3))
    erase(site.services, site.person("M001"))
    list(attend_to_club(site.services))
    assert [each.name for each in site.store.members.by_name()] == ["M000", "M002"]


def test_a_preview_needs_no_lock(site):
    with site.store.transaction(), ThreadPoolExecutor(1) as pool:
        changes = pool.submit(import_members, site.services, rows(3), True).result()
    assert [each.what for each in changes] == ["added"] * 3


def test_a_move_is_played_while_each_round_is_drawn(site, monkeypatch):
    def draw(*arguments):
        move_from_another_thread(site, game)
        return real(*arguments)

    game, real = site.new_game(), seasons.draw_round
    monkeypatch.setattr(seasons, "draw_round", draw)
    import_members(site.services, rows(4))
    for table in start_season(site.services, PLAN):
        close_game(site.services, table.row.id)
    list(attend_to_club(site.services))
    assert (site.table(game).aggregate.moves, len(seated(site, 2))) == (2, 4)


def test_a_round_that_is_cut_short_is_seated_once_by_several_schedulers(system, harness):
    import_members(system.services, rows(20))
    with crashing(seasons, "open_game", after=3):
        start_season(system.services, PLAN)
    assert len(seated(system, 1)) == 6
    for game in system.store.games.running():  # the round is not over, though no game runs
        close_game(system.services, game)
    servers = [system, harness(system.environment)]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda each: list(attend_to_club(each.services)), servers))
    assert (seated(system, 1), seated(system, 2)) == ([row.guest.name for row in rows(20)], [])


def test_whoever_leaves_between_the_draw_and_the_seating_is_left_out(site):
    import_members(site.services, rows(3))
    with crashing(seasons, "open_game", after=0):
        start_season(site.services, PLAN)
    remove_member(site.services, site.person("M001").id)
    list(attend_to_club(site.services))
    assert seated(site, 1) == ["M000", "M002"]


def three_games_counted(system):
    for names in (("Anna", "Boris"), ("Boris", "Cyril"), ("Cyril", "Anna")):
        system.now += 60
        play_out(system, system.new_game(*names))
    count_finished_games(system.services)
    return standings_of(system.services, ALL_TIME)


def test_the_standings_stay_whole_during_a_rebuild_that_is_cut_short(system):
    before = three_games_counted(system)
    with crashing(ratings, "placings_in", after=2):
        rebuild_standings(system.services)
    assert standings_of(system.services, ALL_TIME) == before
    list(attend_to_club(system.services))
    assert standings_of(system.services, ALL_TIME) == before
    assert all(each.rating for each in system.store.placings.all())


def test_a_move_is_played_while_the_ratings_are_worked_out_after_an_erasure(site, monkeypatch):
    def rate(*arguments):
        move_from_another_thread(site, game)
        real(*arguments)

    three_games_counted(site)
    game, real = site.new_game("Dana", "Eva"), ratings._rate
    monkeypatch.setattr(ratings, "_rate", rate)
    erase(site.services, site.person("Boris"))
    list(attend_to_club(site.services))
    assert site.table(game).aggregate.moves == 3


def test_a_recount_that_an_erasure_overtakes_is_done_again(system, monkeypatch):
    def rate(*arguments):
        if anna := system.person("Anna"):
            erase(system.services, anna)
        real(*arguments)

    three_games_counted(system)
    real = ratings._rate
    erase(system.services, system.person("Boris"))
    monkeypatch.setattr(ratings, "_rate", rate)
    count_finished_games(system.services)
    after = standings_of(system.services, ALL_TIME)
    assert "anna" not in repr(system.everything_stored()).lower()
    rebuild_standings(system.services)
    assert (standings_of(system.services, ALL_TIME), len(after)) == (after, 1)


def test_a_recount_under_way_does_not_bring_back_one_who_is_erased(system, monkeypatch):
    """Anna's only table has just been voided, so no placing of hers is left."""

    def changes_then_erasure(services):
        changes = real(services)
        if anna := system.person("Anna"):
            erase(services, anna)
        return changes

    _, (game,) = begin(system, members=2)
    play_out(system, game)
    count_finished_games(system.services)
    real = ratings._changes_by_recount
    monkeypatch.setattr(ratings, "_changes_by_recount", changes_then_erasure)
    rule_on(system.services, game, {}, "Void")
    assert "Anna" not in [row.name for row in system.store.standings.all()]


def test_a_recount_that_is_cut_short_between_two_pieces_is_finished(system, monkeypatch):
    three_games_counted(system)
    monkeypatch.setattr(ratings, "_ROWS_A_PIECE", 1)
    erase(system.services, system.person("Boris"))
    with crashing(ratings, "lock_standings", after=1):
        count_finished_games(system.services)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(count_finished_games, [system.services] * 2))
    after = list(system.store.standings.all())
    rebuild_standings(system.services)
    assert list(system.store.standings.all()) == after
