"""Speed with every mail rendered and delivered to an SMTP server."""

import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Condition

from aiosmtpd.smtp import SMTP, Envelope, Session

from benchmarks.speed.bench import Bench, opened, serving
from benchmarks.speed.client import Client, seconds_for
from benchmarks.speed.report import Figure, p99, rate, timing
from benchmarks.speed.scripts import MIDGAME, Script, new_script
from tests.support.servers import MailServer

_CLIENTS = 16
_MOVES_A_RUN = 4  # for each client
_IDLE_MOVES = 20
_PAUSE = 0.2
_HEAD = re.compile(rb"X-PBEM-Head:\s+(\w+)")


class Inbox(MailServer):
    """Keeps only each mail's hash of the log, so that it takes little from the server's cores."""

    def __init__(self) -> None:
        super().__init__()
        self.received = 0
        self._heads: set[str] = set()
        self._arrival = Condition()

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        with self._arrival:
            self.received += 1
            self._heads.update(map(bytes.decode, _HEAD.findall(envelope.original_content or b"")))
            self._arrival.notify_all()
        return "250 OK"

    def wait_for(self, head: str) -> None:
        with self._arrival:
            if not self._arrival.wait_for(lambda: head in self._heads, timeout=60):
                raise TimeoutError("a move's mail did not come")


def measure(bench: Bench, database: str) -> Iterator[Figure]:
    store = bench.new_store(database)
    with opened(store) as parts, Inbox() as inbox, serving(store, inbox.url) as server:

        def games(count: int, moves: int) -> list[Script]:
            return [new_script(parts.services, MIDGAME, moves) for _ in range(count)]

        def play_by_mail(script: Script) -> int:
            """A turn mail is dropped once its turn is played, so wait for each, as people do."""
            moves = len(script.moves)
            with closing(Client(server.port)) as client:
                while script.moves:
                    inbox.wait_for(client.move(script)["head"])
            return moves

        def when_idle(script: Script) -> float:
            time.sleep(_PAUSE)
            return seconds_for(play_by_mail, script)

        def when_busy(scripts: list[Script]) -> float:
            began = time.perf_counter()
            with ThreadPoolExecutor(len(scripts)) as clients:
                return sum(clients.map(play_by_mail, scripts)) / (time.perf_counter() - began)

        waits = [when_idle(each) for each in games(bench.sized(_IDLE_MOVES), 1)]
        name = f"From a move to its mail, idle, on {database}"
        yield Figure(name, timing(waits), target="under a second", met=p99(waits) < 1)
        runs = [when_busy(games(_CLIENTS, bench.sized(_MOVES_A_RUN))) for _ in range(bench.runs)]
        yield Figure(f"Moves on {database}, {_CLIENTS} clients, every mail delivered", rate(runs))
