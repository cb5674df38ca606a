"""A review's processor time, against the release's for the very same game."""

from collections.abc import Iterator
from statistics import mean

from benchmarks.speed import release
from benchmarks.speed.bench import SQLITE, Bench
from benchmarks.speed.report import Figure, at_most

_PLAYERS = (2, 4)
_GAMES = 3


def measure(bench: Bench, database: str) -> Iterator[Figure]:
    for players in _PLAYERS[: bench.sized(len(_PLAYERS))]:
        times = [_seconds(bench, players) for _ in range(bench.sized(_GAMES))]
        ours, theirs = map(mean, zip(*times, strict=True))
        name, against = f"A review of {players} players", f"{release.RELEASE}: {theirs:.1f} s"
        yield at_most(0.25, name, f"{ours:.1f} s of processor time", against, ours / theirs)


def _seconds(bench: Bench, players: int) -> list[float]:
    """Gives ours and the release's, for one new game."""
    old = release.new_store(bench, SQLITE)
    release.errand(old, "await_review", players, gives=None)
    stores = (release.copy_for_today(bench, old), old)
    return [release.errand(store, "review", gives=float) for store in stores]
