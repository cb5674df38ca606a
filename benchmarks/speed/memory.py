"""Resident memory after a move in every game."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.speed.bench import Bench, opened, serving
from benchmarks.speed.client import Client
from benchmarks.speed.growth import turn_page
from benchmarks.speed.mail import Inbox
from benchmarks.speed.node import RIVAL, load, rival
from benchmarks.speed.report import Figure, at_most
from benchmarks.speed.scripts import Script, half_played
from tests.support.servers import eventually

_CLIENTS = 16
_DRAWN = 50  # pages and mails, enough to load the fonts and templates
_OPEN_MATCHES = 100  # a match needs a socket, and a thousand at once would count against the rival
_FLAT = 1.1


def measure(bench: Bench, database: str) -> Iterator[Figure]:
    few, many = bench.sized(1_000), bench.sized(10_000)
    store = bench.new_store(database)
    with opened(store) as parts, serving(store) as server:
        scripts = half_played(parts.services, few)
        load("pbem", server.url, _CLIENTS, scripts)
        with_few = _resident(server.process.pid)
        load("pbem", server.url, _CLIENTS, half_played(parts.services, many - few))
        with_many = _resident(server.process.pid)
    theirs, name = _of_rival(bench, database, scripts), f"Memory on {database}, {few:,} games"
    yield _below(name, with_few, theirs)
    yield _below(f"{name}, drawing pages and mail", _when_drawing(bench, database, few), theirs)
    yield at_most(
        _FLAT,
        f"Memory on {database}, {many:,} games against {few:,}",
        _mebibytes(with_many),
        _mebibytes(with_few),
        with_many / with_few,
    )


def _of_rival(bench: Bench, database: str, scripts: list[Script]) -> int:
    with rival(bench, database) as server:
        for first in range(0, len(scripts), _OPEN_MATCHES):
            load("rival", server.url, _CLIENTS, scripts[first : first + _OPEN_MATCHES])
        return _resident(server.pid)


def _when_drawing(bench: Bench, database: str, games: int) -> int:
    store = bench.new_store(database)
    with opened(store) as parts, Inbox() as inbox, serving(store, inbox.url) as server:
        scripts = half_played(parts.services, games)
        with closing(Client(server.port)) as client:
            for script in scripts[:_DRAWN]:
                client.fetch(turn_page(parts.services, script))
        load("pbem", server.url, _CLIENTS, scripts)
        eventually(lambda: inbox.received >= min(_DRAWN, games))
        return _resident(server.process.pid)


def _below(name: str, ours: int, theirs: int) -> Figure:
    against = f"{RIVAL}: {_mebibytes(theirs)}"
    return Figure(name, _mebibytes(ours), against, ours / theirs, "below 1×", ours < theirs)


def _resident(pid: int) -> int:
    (kibibytes,) = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kibibytes) * 1024


def _mebibytes(size: int) -> str:
    return f"{size / 2**20:.0f} MiB"
