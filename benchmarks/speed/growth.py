"""Whether the server slows down as games grow many, or one game grows long."""

import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from typing import TypeVar

from benchmarks.speed.bench import Bench, opened, serving
from benchmarks.speed.client import Client, seconds_for
from benchmarks.speed.report import Figure, slowdown
from benchmarks.speed.scripts import dawdling, half_played, new_script, turn_page
from pbem.service.games.tick import tick
from pbem.service.notifications.outbox import due_readers
from pbem.service.services import Services

Subject = TypeVar("Subject")

_SAMPLES = 100
_TIMED_TURNS = 20  # in each long game


class _Site(ExitStack):
    """A server with so many half-played games. Each request is for a game not asked for before."""

    def __init__(self, bench: Bench, database: str, games: int) -> None:
        super().__init__()
        store = bench.new_store(database)
        parts = self.enter_context(opened(store))
        self._services = parts.services
        self._unused = half_played(self._services, games)
        parts.back_up_if_due()  # or the server would take the day's backup while it is timed
        random.shuffle(self._unused)
        self._server = self.enter_context(serving(store))
        self._client = self.enter_context(closing(Client(self._server.port)))

    def move(self) -> float:
        return seconds_for(self._client.move, self._unused.pop())

    def page(self) -> float:
        return seconds_for(self._client.fetch, turn_page(self._services, self._unused.pop()))

    def idle_tick(self) -> float:
        return seconds_for(_look_for_work, self._services)

    def start_up(self) -> float:
        self._server.stop()
        self._client.close()
        return seconds_for(self._server.start)


def _look_for_work(services: Services) -> None:
    """All that the background threads ask the store."""
    if (
        list(tick(services))
        or due_readers(services)
        or services.store.games.due_for_bot(services.now())
    ):
        raise RuntimeError("the tick was not idle")


def by_turns(
    work: Callable[[Subject], float], large: Subject, small: Subject, times: int
) -> tuple[list[float], list[float]]:
    """The first pair only warms up."""
    _, *pairs = ((work(large), work(small)) for _ in range(times + 1))
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def many_games(bench: Bench, database: str) -> Iterator[Figure]:
    few, many, samples = bench.sized(1_000), bench.sized(10_000), bench.sized(_SAMPLES)
    with _Site(bench, database, many) as large, _Site(bench, database, few) as small:
        for what, work, times in (
            ("An idle tick", _Site.idle_tick, samples),  # first, as a move leaves mail queued
            ("Start-up", _Site.start_up, bench.runs),
            ("A turn page", _Site.page, samples),
            ("A move", _Site.move, samples),
        ):
            name = f"{what} on {database}, {many:,} games against {few:,}"
            yield slowdown(name, *by_turns(work, large, small, times))


def long_game(bench: Bench, database: str) -> Iterator[Figure]:
    store, late, early = bench.new_store(database), [], []
    with opened(store) as parts, serving(store) as server, closing(Client(server.port)) as client:
        for _ in range(bench.runs):
            long, short = (
                new_script(parts.services, turns - _TIMED_TURNS // 2, _TIMED_TURNS + 1, dawdling)
                for turns in (1_000, 100)
            )
            in_long, in_short = by_turns(
                lambda script: seconds_for(client.move, script), long, short, _TIMED_TURNS
            )
            late += in_long
            early += in_short
    yield slowdown(f"A move on {database}, 1,000 turns against 100", late, early)
