"""No request holds up the rest, and several workers serve as one."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from threading import Barrier

from tests.durability.checks import assert_nothing_is_lost
from tests.durability.players import Players, new_game
from tests.support.servers import Server, eventually, fetch


def test_pages_are_served_while_moves_wait_for_a_held_lock(system, on_each_database):
    games = [system.new_game() for _ in range(21)]
    page = system.mail()[-1].link.removeprefix("http://localhost")
    with Server(on_each_database) as server, ThreadPoolExecutor(20) as pool:
        listed = {each["game"]: each for each in server.api("")[1]["games"]}
        all_sent = Barrier(21)

        def move(game):
            table = system.table(game)
            (token,) = (
                each["token"]
                for each in listed[game]["players"]
                if each["colour"] == table.to_move.colour
            )
            body = json.dumps({"prompt": table.aggregate.prompt, "move": "move red"})
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
                connection.request("POST", f"/api/games/{game}/moves", body, headers)
                all_sent.wait(60)
                return connection.getresponse().status

        with system.store.transaction():
            for game in games[:20]:
                system.store.games.get(game, lock=True)
            moves = [pool.submit(move, game) for game in games[:20]]
            all_sent.wait(60)
            for end in ("", "/history", "/version", ""):
                assert fetch(server.url + page + end)[0] == 200
            assert not any(each.done() for each in moves)
        assert [each.result() for each in moves] == [200] * 20


def workers_of(server):
    lists = Path(f"/proc/{server.process.pid}/task").glob("*/children")
    children = (Path("/proc", pid) for each in lists for pid in each.read_text().split())
    return [each for each in children if b"spawn_main" in (each / "cmdline").read_bytes()]


def has_ended(process):
    try:
        return (process / "stat").read_text().rpartition(") ")[2][0] == "Z"
    except OSError:
        return True


def test_workers_lose_nothing_and_end_with_the_server(on_each_database, mail):
    settings = on_each_database | {"PBEM_SMTP_URL": mail.url}
    with Server(settings, "--workers", "2") as server:
        (worker,) = eventually(lambda: workers_of(server))
        eventually(lambda: len(list(worker.glob("task/*"))) > 8)  # it has begun to serve
        with Players([server], cycle([(new_game(), 5)])) as players:
            players.play_on(60)
        assert_nothing_is_lost(server, mail, players.confirmed, kills=0)
        assert (server.stop(), has_ended(worker)) == (0, True)
        server.start()
        (worker,) = eventually(lambda: workers_of(server))
        server.process.kill()
        eventually(lambda: has_ended(worker))
        assert "Traceback" not in server.output
