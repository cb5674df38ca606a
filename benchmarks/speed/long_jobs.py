"""How long a move waits while the host's command does a long job in another process."""

import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from benchmarks.speed.bench import Bench, opened, serving
from benchmarks.speed.client import Client, seconds_for
from benchmarks.speed.report import Figure, milliseconds, timing
from benchmarks.speed.scripts import dawdling, new_script
from pbem.service.games.ending import close_game

_PAUSE = 0.1  # seconds between two moves
_MOVES = 1_500


def measure(bench: Bench, database: str) -> Iterator[Figure]:
    store, members = bench.new_store(database), bench.sized(5_000)
    file = bench.new_folder() / "members.csv"
    file.write_text("name,email\n" + "".join(f"M{n},m{n}@example.org\n" for n in range(members)))
    with opened(store) as parts, serving(store) as server, closing(Client(server.port)) as client:
        script = new_script(parts.services, 0, _MOVES, dawdling)
        client.move(script)

        def during(job: str, *command: object) -> tuple[Figure, str]:
            began, waits = time.monotonic(), []
            with ThreadPoolExecutor(1) as pool:
                running = pool.submit(server.run, *command, check=True)
                while not running.done():
                    waits.append(seconds_for(client.move, script))
                    time.sleep(_PAUSE)
            name = f"A move on {database} while {job}, in {time.monotonic() - began:.0f} s"
            measured = f"{timing(waits)}, at worst {milliseconds(max(waits))}"
            return Figure(name, measured), running.result().stdout

        yield during(f"{members:,} members are imported", "members", "import", file)[0]
        start = ("season", "start", "Spring", "--rounds", 1, "--table", 4, "--start", "--json")
        figure, output = during("their season is started", *start)
        yield figure
        games = [table["game"] for table in json.loads(output)]
        for game in games:
            close_game(parts.services, game)
        server.run("standings", check=True)
        yield during(f"{len(games):,} games are counted afresh", "standings", "--rebuild")[0]
