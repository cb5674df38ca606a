"""Namesakes can be told apart, and no two games share a name."""

import shutil

from pbem.actions.host.club import RemoveMember
from pbem.present.names import full_name, game_name, name_of
from pbem.service.club.contacts import contacts_of
from pbem.service.club.members import enrol
from pbem.service.club.open_tables import join_table, offer_table
from pbem.service.club.own_games import TablePlan, start_game
from pbem.service.club.ratings import count_finished_games
from pbem.service.club.standings import standings_of
from pbem.service.games.ending import close_game
from pbem.service.games.regrouping import rematch
from pbem.service.games.seats import Guest
from pbem.service.people.erasure import erase
from pbem.store.standings import ALL_TIME
from pbem.translator import ENGLISH
from tests.support.games import FIXTURES
from tests.support.league import begin, play_out

JANS = (Guest("Jan Novák", "one@example.org"), Guest("Jan Novak", "two@example.org"))


def test_namesakes_keep_their_marks_at_a_table_and_everywhere_else(site, join):
    join(site, *JANS)
    season, games = begin(site, members=2, table_size=2)
    marked = {e.label for e in contacts_of(site.services, site.person("Anna").id) if "#" in e.label}
    seated = {name_of(ENGLISH, seat) for game in games for seat in site.table(game).seats}
    assert len(marked) == 2 and marked < seated
    assert marked < {line.name for line in standings_of(site.services, season)}
    mails = " ".join(" ".join(each.text.split()) for each in site.mail())
    asked = RemoveMember(site.person("one").id).confirmation(ENGLISH, site.actor("Anna"))
    assert all(each in mails for each in marked) and any(e in asked.question for e in marked)


def test_namesakes_outside_a_club_are_told_apart_at_their_table(site):
    names = [name_of(ENGLISH, seat) for seat in site.table(site.new_game(*JANS, "Anna")).seats]
    assert ["#" in each for each in names] == [True, True, False]


def test_more_games_than_short_names_all_differ(site):
    with site.store.transaction():
        names = {game_name(site.store.new_game_id()) for _ in range(3000)}
    assert len(names) == 3000


def test_an_older_stores_games_keep_their_names_to_themselves(harness, tmp_path):
    shutil.copy(FIXTURES / "format-2" / "pbem.sqlite", tmp_path)
    store = harness({"PBEM_DATA_DIR": str(tmp_path)}).store
    assert {game_name(e) for e in store.games.ids("TRUE")} <= set(store.game_names.ids("TRUE"))


def test_an_open_table_keeps_its_name_when_it_begins(system, join):
    join(system, "Anna", "Boris")
    offer = offer_table(system.services, system.person("Anna").id, 2, TablePlan("Fridays"))
    game = join_table(system.services, system.person("Boris").id, offer.id).game
    assert full_name(system.table(game)) == f"Fridays ({game_name(offer.id)})"


def test_a_rematch_keeps_the_tables_name_until_its_giver_is_erased(system, join):
    join(system, "Anna", "Boris")
    anna = system.person("Anna")
    boris = contacts_of(system.services, anna.id)
    game = start_game(system.services, anna.id, boris, TablePlan("Fridays")).row.id
    close_game(system.services, game)
    again = system.act(game, "Boris", rematch).row
    assert again.name == "Fridays"
    erase(system.services, anna)
    assert system.table(again.id).row.name == ""


def test_a_corrected_name_is_corrected_in_a_seasons_standings_too(site):
    season, _ = begin(site, members=2)
    enrol(site.services, Guest("Anička", site.person("Anna").email))
    assert [line.name for line in standings_of(site.services, season)] == ["Anička", "Boris"]


def test_a_removed_member_stays_in_the_ratings_only_with_a_record(system, join):
    join(system, "Anna", "Boris", "Cyril")
    play_out(system, system.new_game())
    count_finished_games(system.services)
    for name in ("Boris", "Cyril"):
        system.as_host(RemoveMember(system.person(name).id))
    assert {line.name for line in standings_of(system.services, ALL_TIME)} == {"Anna", "Boris"}
