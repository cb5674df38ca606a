"""Games in the eventsourcing library's event store, rebuilt by replay."""

from collections.abc import Iterable
from functools import reduce

from eventsourcing.application import LRUCache
from eventsourcing.persistence import AggregateRecorder, StoredEvent

from pbem.log.aggregate import BrokenChain, GameAggregate, project
from pbem.log.chain import Entry, unseal
from pbem.store.rows import GameRow

CACHED_GAMES = 256


class DamagedGame(Exception):
    def __init__(self, game: str, cause: object) -> None:
        super().__init__(f"game {game} is damaged: {cause}")
        self.game = game


class Records:
    """An event's stored state is the very bytes that were hashed, so replay checks the chain."""

    def __init__(self, recorder: AggregateRecorder) -> None:
        self._recorder = recorder
        self._cache: LRUCache[str, GameAggregate] = LRUCache(CACHED_GAMES)

    def append(self, game: str, entries: Iterable[Entry]) -> None:
        self._recorder.insert_events(
            [StoredEvent(game, e.seq, type(e.event).__name__, e.canonical) for e in entries]
        )

    def remember(self, game: str, aggregate: GameAggregate) -> None:
        self._cache.put(game, aggregate)

    def entries(self, game: str, after: int, upto: int) -> list[Entry]:
        stored = self._recorder.select_events(game, gt=after, lte=upto)
        try:
            return [unseal(each.state) for each in stored]
        except (ValueError, TypeError) as error:
            raise DamagedGame(game, error) from error

    def load(self, row: GameRow) -> GameAggregate:
        """The record that ends in the row's head.

        The cache is only a hint: a record is used if the chain leads from it to that head, so
        neither a rolled-back write nor another process can make it wrong.
        """
        try:
            cached = self._cache.get(row.id)
            return cached if cached.head == row.head else self._replay(row, cached)
        except (KeyError, DamagedGame):
            return self._replay(row, None)

    def _replay(self, row: GameRow, start: GameAggregate | None) -> GameAggregate:
        entries = self.entries(row.id, start.version if start else 0, row.version)
        try:
            aggregate = reduce(project, entries, start)
            if aggregate is None or aggregate.head != row.head:
                raise BrokenChain("its last event is missing or altered")
        except (ValueError, LookupError) as error:
            raise DamagedGame(row.id, error) from error
        self.remember(row.id, aggregate)
        return aggregate
