"""Readers and writers at once must never wait on each other in a ring."""

from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

from tests.durability.players import Players, new_game
from tests.support.servers import Server


def test_nobody_is_refused_while_many_look_and_play(on_sqlite, mail):
    with (
        Server(on_sqlite | {"PBEM_SMTP_URL": mail.url}) as server,
        Players([server], repeat((new_game(), 1_000))) as players,
        ThreadPoolExecutor(4) as onlookers,
    ):
        players.play_on(1)
        for status, answer in onlookers.map(server.api, [f"/{players.games[0]}"] * 200):
            assert status == 200, answer
    assert set(players.statuses) == {200, 201}
