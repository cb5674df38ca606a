"""SIGKILL and SIGTERM under load. `KILLS=200 pytest -s` runs longer, and prints what happened."""

import os
import random
import time
from itertools import cycle
from pathlib import Path

from tests.durability.checks import assert_nothing_is_lost, opened, outlive_leases
from tests.durability.players import NO_ANSWER, Players, new_game
from tests.support.servers import Server, eventually

KILLS = int(os.environ.get("KILLS", "5"))

# A turn's mail is dropped once the turn is played, so most games are left with a prompt open.
SHORT_AND_WHOLE_GAMES = [(new_game(), moves) for moves in (1, 3, 1_000, 5, 10, 20)]


def kill(server):
    assert server.process.poll() is None, server.output
    server.process.kill()
    server.process.wait()


def test_a_kill_at_any_moment_loses_nothing(on_each_database, mail):
    with Server(on_each_database | {"PBEM_SMTP_URL": mail.url}) as server:
        with Players([server], cycle(SHORT_AND_WHOLE_GAMES)) as players:
            for number in range(1, KILLS + 1):
                if number % 5:  # every fifth may fall while the server starts and recovers
                    eventually(server.is_up)
                    players.play_on(1)
                time.sleep(random.random())
                kill(server)
                server.launch()
            eventually(server.is_up)
            players.play_on(10)
        assert server.stop() == 0
        outlive_leases(server)
        server.start()
        print(assert_nothing_is_lost(server, mail, players.confirmed, KILLS))
        assert players.statuses[NO_ANSWER] and not players.statuses[503]
        assert "Traceback" not in server.output


def children_of(process):
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [Path("/proc", pid) for each in lists for pid in each.read_text().split()]


def test_sigterm_under_load_is_a_clean_stop(on_each_database, mail):
    plans = cycle([(new_game(with_bot=True), 4), *SHORT_AND_WHOLE_GAMES])
    with Server(on_each_database | {"PBEM_SMTP_URL": mail.url}) as server:
        with Players([server], plans) as players:
            children = eventually(lambda: children_of(server.process))  # the bot's
            mail.letter(0)
            players.play_on(10)
            assert server.stop() == 0
        assert not any(child.exists() for child in children)
        with opened(server) as parts:
            assert parts.services.store.outbox.count("leased_until > 0") == 0
        server.start()
        assert_nothing_is_lost(server, mail, players.confirmed, kills=0)
        assert "Traceback" not in server.output
