"""Moves a second, with our mail queued but not rendered."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import median

from benchmarks.speed import release
from benchmarks.speed.bench import POSTGRESQL, SQLITE, Bench, opened, serving
from benchmarks.speed.node import RIVAL, Run, load, rival
from benchmarks.speed.report import Figure, at_least, milliseconds, p99, rate
from benchmarks.speed.scripts import TO_THE_END, new_script, pig

_RIVALS_STORE = {SQLITE: "FlatFile", POSTGRESQL: POSTGRESQL}
_GAMES_A_RUN = {"Pig": {1: 14, 16: 48}, "The Cathedral": {1: 6, 16: 16}}  # by clients


def of_pig(bench: Bench, database: str) -> Iterator[Figure]:
    store = release.with_a_game(bench.new_store(database))
    with opened(store) as parts, serving(store) as server, rival(bench, database) as theirs:

        def race(clients: int, games: int) -> tuple[Run, Run]:
            scripts = [new_script(parts.services, style=pig, title="pig") for _ in range(games)]
            os.sync()  # or we would wait for the writes that the rival has left unflushed
            ours = load("pbem", server.url, clients, scripts)
            return ours, load("rival", theirs.url, clients, [TO_THE_END] * games)

        other = f"{RIVAL} on {_RIVALS_STORE[database]}"
        yield from _figures(bench, race, "Pig", database, other, 1.25)


def of_cathedral(bench: Bench, database: str) -> Iterator[Figure]:
    stores = (release.with_a_game(bench.new_store(database)), release.new_store(bench, database))
    with serving(stores[0]) as today, serving(stores[1]) as released:

        def race(clients: int, games: int) -> Iterator[Run]:
            for store, server in zip(stores, (today, released), strict=True):
                scripts = release.games(store, games, 0, TO_THE_END)
                for script in scripts:
                    script.moves.pop()  # a finished game is reviewed, which would slow both sides
                yield load("pbem", server.url, clients, scripts)

        yield from _figures(bench, race, "The Cathedral", database, release.RELEASE, 1.3)


def _figures(
    bench: Bench,
    race: Callable[[int, int], Iterable[Run]],
    game: str,
    database: str,
    other: str,
    target: float,
) -> Iterator[Figure]:
    def sized_race(clients: int) -> tuple[Run, ...]:
        return tuple(race(clients, max(clients, bench.sized(_GAMES_A_RUN[game][clients]))))

    sized_race(16)  # to warm up Node's compiler, above all
    for clients in _GAMES_A_RUN[game]:
        ours, theirs = zip(*(sized_race(clients) for _ in range(bench.runs)), strict=True)
        name = f"{game}'s moves on {database}, {clients} client{'s' * (clients > 1)}"
        against = f"{other}: {_summary(theirs)}"
        yield at_least(target, name, _summary(ours), against, _rate(ours) / _rate(theirs))


def _rate(runs: Sequence[Run]) -> float:
    return median(run.rate for run in runs)


def _summary(runs: Sequence[Run]) -> str:
    slow = p99([seconds for run in runs for seconds in run.latencies])
    return f"{rate([run.rate for run in runs])}, p99 {milliseconds(slow)}"
