"""Moves a second against boardgame.io and the release, with our mail queued but not rendered."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain
from statistics import median

from benchmarks.speed import release
from benchmarks.speed.bench import POSTGRESQL, SQLITE, Bench, opened, serving
from benchmarks.speed.node import RIVAL, Run, load, rival
from benchmarks.speed.report import Figure, at_least, milliseconds, p99, rate
from benchmarks.speed.scripts import TO_THE_END, new_script

_TARGETS = {SQLITE: (1.25, "FlatFile"), POSTGRESQL: (1.5, POSTGRESQL)}
_GAMES_A_RUN = {1: 10, 16: 32}  # by the number of clients
_WARM_UP_GAMES = 16  # for Node's compiler, above all


def measure(bench: Bench, database: str) -> Iterator[Figure]:
    one, two, old = (bench.new_store(database) for _ in range(3))
    with (
        opened(one) as parts_of_one,
        opened(two) as parts_of_two,
        serving(one) as alone,
        serving(two, workers=2) as pair,
        serving(old | release.environment()) as released,
        rival(bench, database) as theirs,
    ):

        def run_each(clients: int, games: int) -> list[Run]:
            count = max(clients, bench.sized(games))
            scripts = [
                [new_script(parts.services) for _ in range(count)]
                for parts in (parts_of_one, parts_of_two)
            ]
            scripts.append(release.games(old, count, 0, TO_THE_END))
            for script in chain(*scripts):
                script.moves.pop()  # a finished game is reviewed, which would slow every side
            os.sync()  # or we would wait for the writes that the rival has left unflushed
            runs = [
                load("pbem", server.url, clients, its_scripts)
                for server, its_scripts in zip((alone, pair, released), scripts, strict=True)
            ]
            return [*runs, load("rival", theirs.url, clients, scripts[0])]

        run_each(4, _WARM_UP_GAMES)
        for clients, games in _GAMES_A_RUN.items():
            runs = [run_each(clients, games) for _ in range(bench.runs)]
            yield from _figures(database, clients, *zip(*runs, strict=True))


def _figures(database: str, clients: int, *sides: Sequence[Run]) -> Iterator[Figure]:
    alone, pair, released, theirs = sides
    limit, their_store = _TARGETS[database]
    name = f"Moves on {database}, {clients} client{'s' * (clients > 1)}"
    against = f"{RIVAL} on {their_store}: {_summary(theirs)}"
    for how, ours in (("", alone), (", 2 workers", pair)):
        yield at_least(limit, name + how, _summary(ours), against, _rate(ours) / _rate(theirs))
    against = f"The release: {_summary(released)}"
    yield at_least(0.9, name, _summary(alone), against, _rate(alone) / _rate(released))
    yield Figure("The load generator's processor time a move", _weight(alone), _weight(theirs))


def _rate(runs: Sequence[Run]) -> float:
    return median(run.rate for run in runs)


def _summary(runs: Sequence[Run]) -> str:
    slow = p99([seconds for run in runs for seconds in run.latencies])
    return f"{rate([run.rate for run in runs])}, p99 {milliseconds(slow)}"


def _weight(runs: Sequence[Run]) -> str:
    return milliseconds(median(run.generator_seconds / len(run.latencies) for run in runs))
