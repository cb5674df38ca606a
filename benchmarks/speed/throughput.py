"""Moves a second against boardgame.io, with our mail queued but not rendered."""

import os
from collections.abc import Iterator
from statistics import median

from benchmarks.speed.bench import POSTGRESQL, SQLITE, Bench, opened, serving
from benchmarks.speed.node import RIVAL, Run, load, rival
from benchmarks.speed.report import Figure, at_least, milliseconds, p99, rate
from benchmarks.speed.scripts import new_script

_TARGETS = {SQLITE: (1.25, "FlatFile"), POSTGRESQL: (1.5, POSTGRESQL)}
_GAMES_A_RUN = {1: 10, 16: 32}  # by the number of clients
_WARM_UP_GAMES = 16  # for Node's compiler, above all


def measure(bench: Bench, database: str) -> Iterator[Figure]:
    store = bench.new_store(database)
    with opened(store) as parts, serving(store) as ours, rival(bench, database) as theirs:

        def run_both(clients: int, games: int) -> tuple[Run, Run]:
            scripts = [new_script(parts.services) for _ in range(max(clients, bench.sized(games)))]
            os.sync()  # or we would wait for the writes that the rival has left unflushed
            our_run = load("pbem", ours.url, clients, scripts)
            return our_run, load("rival", theirs.url, clients, scripts)

        run_both(4, _WARM_UP_GAMES)
        for clients, games in _GAMES_A_RUN.items():
            pairs = [run_both(clients, games) for _ in range(bench.runs)]
            yield from _figures(database, clients, *map(list, zip(*pairs, strict=True)))


def _figures(database: str, clients: int, ours: list[Run], theirs: list[Run]) -> Iterator[Figure]:
    limit, their_store = _TARGETS[database]
    yield at_least(
        limit,
        f"Moves on {database}, {clients} client{'s' * (clients > 1)}",
        _summary(ours),
        f"{RIVAL} on {their_store}: {_summary(theirs)}",
        median(run.rate for run in ours) / median(run.rate for run in theirs),
    )
    yield Figure("The load generator's processor time a move", _weight(ours), _weight(theirs))


def _summary(runs: list[Run]) -> str:
    slow = p99([seconds for run in runs for seconds in run.latencies])
    return f"{rate([run.rate for run in runs])}, p99 {milliseconds(slow)}"


def _weight(runs: list[Run]) -> str:
    return milliseconds(median(run.generator_seconds / len(run.latencies) for run in runs))
