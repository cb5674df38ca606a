"""A store is served without one of its games installed, and then with it again."""

import pytest

from pbem.service.club.standings import standings_of
from pbem.service.games.ending import close_game
from pbem.store.standings import all_time
from tests.games.pig import finish, moves_of, new_pig, the
from tests.support.harness import kinds

pytestmark = pytest.mark.slow

CAUSE = "The game “pig” is not installed on this server."


def start_serving(site):
    site.restart()
    site.parts.note_as_serving()


def test_a_running_game_waits_for_its_title_and_others_go_on(system, installing, caplog):
    with installing():
        start_serving(system)
        game = new_pig(system)
        turn = the("turn", system.mail())
    start_serving(system)
    other = system.new_game("Anna", "Cyril")
    letters = system.mail(hours=25)
    assert kinds(each for each in letters if CAUSE in each.text) == [
        ("host", "host"),
        ("notice", "anna"),
        ("notice", "boris"),
    ]
    assert CAUSE in system.web.get(turn.link).text
    assert CAUSE in system.web.get(system.parts.links.host()).text
    system.receive(the("turn", letters).reply("1"))
    assert system.table(other).aggregate.moves == 1
    system.mail(hours=100)

    with installing():
        start_serving(system)
        assert system.table(game).row.clock.started == system.now
        system.receive(
            the("turn", (e for e in system.mail() if e["X-PBEM-Game"] == game)).reply("1")
        )
        assert moves_of(system, game) == ["roll"]
    assert [each for each in caplog.records if each.exc_info] == []


def test_a_finished_game_is_shown_and_rated_once_its_title_is_back(system, installing):
    with installing():
        start_serving(system)
        finish(system, new_pig(system))
    start_serving(system)
    system.mail()
    assert CAUSE in system.web.get(system.parts.links.host()).text
    with installing():
        start_serving(system)
        system.mail()
        assert "wins with" in system.web.get(system.parts.links.host()).text
        assert len(standings_of(system.services, all_time("pig"))) == 2


def test_a_game_that_the_host_closed_meanwhile_stays_closed(site, installing):
    with installing():
        start_serving(site)
        game = new_pig(site)
    start_serving(site)
    close_game(site.services, game)
    with installing():
        start_serving(site)
        assert "the game is closed" in site.web.get(site.parts.links.host()).text
        assert "turn" not in [each.kind for each in site.mail()]
