"""Speed with every mail rendered and delivered to an SMTP server."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from statistics import median

from benchmarks.speed import release
from benchmarks.speed.bench import Bench, Environment, opened, serving
from benchmarks.speed.client import Client, seconds_for
from benchmarks.speed.inbox import Inbox
from benchmarks.speed.report import Figure, at_least, at_most, p99, rate, timing
from benchmarks.speed.scripts import MIDGAME, Script, half_played, new_script
from pbem.service.games.loading import load_table
from tests.support.servers import Server, eventually, fetch

_CLIENTS = 16
_MOVES_A_RUN = 8  # for each client
_IDLE_MOVES = 20
_SLOW_RELAY = 2  # seconds a mail
_BACKLOG = 200
_PAUSE = 0.2


def _play_by_mail(server: Server, inbox: Inbox, script: Script) -> int:
    """A turn mail is dropped once its turn is played, so wait for each, as people do."""
    moves = len(script.moves)
    with closing(Client(server.port)) as client:
        while script.moves:
            inbox.wait_for(client.move(script)["head"])
    return moves


def _turns_a_second(server: Server, inbox: Inbox, scripts: list[Script]) -> float:
    began = time.perf_counter()
    with ThreadPoolExecutor(len(scripts)) as clients:
        turns = sum(clients.map(partial(_play_by_mail, server, inbox), scripts))
    return turns / (time.perf_counter() - began)


def measure(bench: Bench, database: str) -> Iterator[Figure]:
    store, waits = bench.new_store(database), []
    with opened(store) as parts, Inbox() as inbox, serving(store, inbox.url) as server:
        for _ in range(bench.sized(_IDLE_MOVES)):
            script = new_script(parts.services, MIDGAME, 1)
            time.sleep(_PAUSE)
            waits.append(seconds_for(_play_by_mail, server, inbox, script))
    name = f"From a move to its mail, idle, on {database}"
    yield Figure(name, timing(waits), target="under a second", met=p99(waits) < 1)


def whole_turns(bench: Bench, database: str) -> Iterator[Figure]:
    new, old = release.with_a_game(bench.new_store(database)), release.new_store(bench, database)
    with Inbox() as inbox, serving(new, inbox.url) as today, serving(old, inbox.url) as released:

        def run(store: Environment, server: Server) -> float:
            scripts = release.games(store, _CLIENTS, MIDGAME, bench.sized(_MOVES_A_RUN))
            return _turns_a_second(server, inbox, scripts)

        # The first pair loads fonts, templates and sprites.
        _, *pairs = ((run(new, today), run(old, released)) for _ in range(bench.runs + 1))
    ours, theirs = zip(*pairs, strict=True)
    against, ratio = f"{release.RELEASE}: {rate(theirs)}", median(ours) / median(theirs)
    yield at_least(2, f"Whole turns on {database}, mail delivered", rate(ours), against, ratio)


def sign_in(bench: Bench, database: str) -> Iterator[Figure]:
    store, backlog = bench.new_store(database), bench.sized(_BACKLOG)
    with opened(store) as parts, Inbox() as inbox, serving(store, inbox.url) as server:
        inbox.delay = _SLOW_RELAY
        scripts = half_played(parts.services, backlog)
        with closing(Client(server.port)) as client:
            for script in scripts:
                client.move(script)
        table = load_table(parts.services, scripts[-1].game)
        person = table.person(table.seats[0])
        assert person
        waiting, began = parts.services.store.outbox.count_with("owed"), time.perf_counter()
        fetch(server.url, f"email={person.email}".encode())
        eventually(lambda: inbox.has_sign_in)
        seconds = time.perf_counter() - began
    name, one_mail = f"A sign-in link behind {waiting} turn mails", _SLOW_RELAY
    yield at_most(2, name, f"{seconds:.1f} s", f"One mail: {one_mail} s", seconds / one_mail)
