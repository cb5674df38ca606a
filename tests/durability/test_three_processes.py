"""Three servers on one PostgreSQL. `GAMES=100 pytest -s` runs longer, and prints what happened."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.durability.checks import assert_nothing_is_lost, outlive_leases
from tests.durability.players import Players, new_game
from tests.support.servers import Server, eventually, fetch

GAMES = int(os.environ.get("GAMES", "6"))
A_FIFTH_OF_THE_MOVES = GAMES * 10


@pytest.fixture
def servers(own_postgres, mail, tmp_path):
    """All started at once, on an empty database."""
    shared = {"PBEM_DATABASE_URL": own_postgres.new_database(), "PBEM_SMTP_URL": mail.url}
    three = [Server(shared | {"PBEM_DATA_DIR": str(tmp_path / name)}) for name in "abc"]
    with ExitStack() as stack:
        for server in three:
            server.launch()
            stack.push(server)
        for server in three:
            eventually(server.is_up)
        yield three


def assert_all_are_unavailable(servers, game):
    def statuses(server):
        return server.api(f"/{game}")[0], fetch(f"{server.url}/healthz")[0]

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(statuses, servers)) == [(503, 503)] * len(servers)


def test_games_end_well_though_a_server_dies_and_the_database_restarts(servers, own_postgres, mail):
    victim, *survivors = servers
    plans = iter([(new_game(with_bot=number % 10 == 0), 1_000) for number in range(GAMES)])
    with Players(servers, plans) as players:
        players.play_on(A_FIFTH_OF_THE_MOVES)
        victim.process.kill()
        players.play_on(A_FIFTH_OF_THE_MOVES)
        assert not players.statuses[503]
        own_postgres.stop()
        assert_all_are_unavailable(survivors, players.games[0])
        eventually(lambda: players.statuses[503])
        own_postgres.start()
        players.play_on()
    for server in survivors:
        eventually(server.is_up)
        assert {server.api(f"/{game}")[1]["status"] for game in players.games} == {"finished"}
    assert len(players.games) == GAMES

    # A new reader, as the dead server's leases may still hold back the others' mail.
    with_cyril = [{"name": "Cyril", "email": "cyril@example.org"}, {"bot": True}]
    assert survivors[0].api("", body={"players": with_cyril, "start": True})[0] == 201
    eventually(lambda: any(e.to == "cyril@example.org" for e in mail.letters))
    assert [server.stop() for server in survivors] == [0, 0]
    outlive_leases(victim)
    victim.start()
    print(assert_nothing_is_lost(victim, mail, players.confirmed, kills=1))
    assert not [server.output for server in servers if "Traceback" in server.output]
