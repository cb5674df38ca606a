"""A review's processor time, against the release's for the very same game."""

from collections.abc import Iterator

from benchmarks.speed import release
from benchmarks.speed.bench import SQLITE, Bench
from benchmarks.speed.report import Figure, at_most

_PLAYERS = (2, 4)


def measure(bench: Bench, database: str) -> Iterator[Figure]:
    for players in _PLAYERS[: bench.sized(len(_PLAYERS))]:
        old = release.new_store(bench, SQLITE)
        release.errand(old, "await_review", players, gives=None)
        stores = (release.copy_for_today(bench, old), old)
        ours, theirs = (release.errand(store, "review", gives=float) for store in stores)
        name, against = f"A review of {players} players", f"{release.RELEASE}: {theirs:.1f} s"
        yield at_most(0.25, name, f"{ours:.1f} s of processor time", against, ours / theirs)
