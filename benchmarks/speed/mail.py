"""Speed with every mail rendered and delivered to an SMTP server."""

import asyncio
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from statistics import median
from threading import Condition

from aiosmtpd.smtp import SMTP, Envelope, Session

from benchmarks.speed import release
from benchmarks.speed.bench import Bench, opened, serving
from benchmarks.speed.client import Client, seconds_for
from benchmarks.speed.report import Figure, at_least, at_most, p99, rate, timing
from benchmarks.speed.scripts import MIDGAME, Script, half_played, new_script
from pbem.service.games.loading import load_table
from tests.support.servers import MailServer, Server, eventually, fetch

_CLIENTS = 16
_MOVES_A_RUN = 4  # for each client
_IDLE_MOVES = 20
_SLOW_RELAY, _VERY_SLOW_RELAY = 0.25, 2  # seconds a mail
_BACKLOG = 200
_PAUSE = 0.2
_HEAD = re.compile(rb"X-PBEM-Head:\s+(\w+)")


class Inbox(MailServer):
    """Keeps only each mail's hash of the log, so that it takes little from the server's cores."""

    def __init__(self) -> None:
        super().__init__()
        self.received, self.delay, self.has_sign_in = 0, 0.0, False
        self._heads: set[str] = set()
        self._arrival = Condition()

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        await asyncio.sleep(self.delay)
        headers = (envelope.original_content or b"").partition(b"\r\n\r\n")[0]
        with self._arrival:
            self.received += 1
            self.has_sign_in |= b"X-PBEM-Kind: sign-in" in headers
            self._heads.update(map(bytes.decode, _HEAD.findall(headers)))
            self._arrival.notify_all()
        return "250 OK"

    def wait_for(self, head: str) -> None:
        with self._arrival:
            if not self._arrival.wait_for(lambda: head in self._heads, timeout=60):
                raise TimeoutError("a move's mail did not come")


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
    one, two, old = (bench.new_store(database) for _ in range(3))
    with (
        Inbox() as inbox,
        opened(one) as parts_of_one,
        opened(two) as parts_of_two,
        serving(one, inbox.url) as alone,
        serving(two, inbox.url, workers=2) as pair,
        serving(old | release.environment(), inbox.url) as released,
    ):

        def run_each(moves: int) -> list[float]:
            games = [
                [new_script(parts.services, MIDGAME, moves) for _ in range(_CLIENTS)]
                for parts in (parts_of_one, parts_of_two)
            ]
            games.append(release.games(old, _CLIENTS, MIDGAME, moves))
            servers = (alone, pair, released)
            return [
                _turns_a_second(server, inbox, scripts)
                for server, scripts in zip(servers, games, strict=True)
            ]

        run_each(bench.sized(_MOVES_A_RUN))  # for fonts, templates and sprites
        for delay, moves in ((0, _MOVES_A_RUN), (_SLOW_RELAY, _MOVES_A_RUN // 2)):
            inbox.delay = delay
            runs = (run_each(bench.sized(moves)) for _ in range(bench.runs))
            *ours, theirs = zip(*runs, strict=True)
            name = f"Whole turns on {database}, the relay taking {delay * 1000:.0f} ms"
            for how, rates in zip(("", ", 2 workers"), ours, strict=True):
                against, ratio = f"The release: {rate(theirs)}", median(rates) / median(theirs)
                yield at_least(4, name + how, rate(rates), against, ratio)


def sign_in(bench: Bench, database: str) -> Iterator[Figure]:
    store, backlog = bench.new_store(database), bench.sized(_BACKLOG)
    with opened(store) as parts, Inbox() as inbox, serving(store, inbox.url) as server:
        inbox.delay = _VERY_SLOW_RELAY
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
    name, one_mail = f"A sign-in link behind {waiting} turn mails", _VERY_SLOW_RELAY
    yield at_most(2, name, f"{seconds:.1f} s", f"One mail: {one_mail} s", seconds / one_mail)
