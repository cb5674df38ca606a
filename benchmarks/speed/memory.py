"""The resident memory of all of a server's processes, after a move in every game."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from benchmarks.speed.bench import Bench, opened, serving
from benchmarks.speed.client import Client
from benchmarks.speed.inbox import Inbox
from benchmarks.speed.node import RIVAL, load, rival
from benchmarks.speed.report import Figure, at_most
from benchmarks.speed.scripts import against_the_bot, half_played, turn_page
from pbem.service.games.loading import load_table
from tests.support.servers import eventually

_CLIENTS = 16
_DRAWN = 50  # pages and mails, enough to load the fonts and templates
_BOT_GAMES = 5
_OPEN_MATCHES = 100  # a match needs a socket, and a thousand at once would count against the rival


def measure(bench: Bench, database: str) -> Iterator[Figure]:
    games = bench.sized(1_000)
    ours, theirs = _ours(bench, database, games), _of_rival(bench, database, games)
    name = f"Memory on {database}, {games:,} games, with pages, mail and the bot"
    measured = f"{_mebibytes(sum(ours))} ({' + '.join(map(_mebibytes, ours))})"
    yield at_most(1.25, name, measured, f"{RIVAL}: {_mebibytes(theirs)}", sum(ours) / theirs)


def _ours(bench: Bench, database: str, games: int) -> list[int]:
    store = bench.new_store(database)
    with opened(store) as parts, Inbox() as inbox, serving(store, inbox.url) as server:
        services, scripts = parts.services, half_played(parts.services, games)
        with closing(Client(server.port)) as client:
            for script in scripts[:_DRAWN]:
                client.fetch(turn_page(services, script))
        load("pbem", server.url, _CLIENTS, scripts)
        eventually(lambda: inbox.received >= min(_DRAWN, games))
        for _ in range(bench.sized(_BOT_GAMES)):
            table = against_the_bot(services)
            eventually(lambda row=table.row: load_table(services, row.id).row.head != row.head)
        return list(map(_resident, _family(server.process.pid)))


def _of_rival(bench: Bench, database: str, games: int) -> int:
    with rival(bench, database) as server:
        for first in range(0, games, _OPEN_MATCHES):
            load("rival", server.url, _CLIENTS, [1] * min(_OPEN_MATCHES, games - first))
        return sum(map(_resident, _family(server.pid)))


def _family(pid: int) -> Iterator[int]:
    yield pid
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):  # some other process has ended meanwhile
            if f"\nPPid:\t{pid}\n" in status.read_text():
                yield from _family(int(status.parent.name))


def _resident(pid: int) -> int:
    (kibibytes,) = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kibibytes) * 1024


def _mebibytes(size: int) -> str:
    return f"{size / 2**20:.0f} MiB"
