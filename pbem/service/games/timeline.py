"""Any moment of a game, without replaying it from the start."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

from eventsourcing.application import LRUCache
from msgspec import Struct

from pbem.log.aggregate import BrokenChain, GameAggregate, project
from pbem.log.chain import Entry
from pbem.log.events import GameStarted, MovePlayed, SeatChanged
from pbem.service.games.table import Table

CACHED_TIMELINES = 16
MOST_CHECKPOINTS = 128  # beyond that, every other one is dropped


class Timeline(Struct, frozen=True):
    latest: GameAggregate | None = None
    checkpoints: tuple[GameAggregate, ...] = ()
    spacing: int = 8  # events from one checkpoint to the next
    # These two are by move, the deal being move 0.
    seqs: tuple[int, ...] = ()
    scores: tuple[dict[str, int], ...] = ()
    seat_changes: tuple[Entry, ...] = ()


_CACHE: LRUCache[str, Timeline] = LRUCache(CACHED_TIMELINES)


def timeline_of(table: Table) -> Timeline:
    """A cached one is used only if the chain leads from it to the game's head."""
    game, head = table.row.id, table.aggregate.head
    with suppress(KeyError, BrokenChain):
        known = _CACHE.get(game)
        assert known.latest
        if known.latest.head != head:
            known = _extended(known, table.entries(after=known.latest.version))
        if known.latest and known.latest.head == head:
            _CACHE.put(game, known)
            return known
    _CACHE.put(game, fresh := _extended(Timeline(), table.entries()))
    return fresh


def aggregate_at(table: Table, timeline: Timeline, seq: int) -> GameAggregate | None:
    """As that event left it; None before the first."""
    passed = bisect_right(timeline.checkpoints, seq, key=lambda each: each.version)
    start = timeline.checkpoints[passed - 1] if passed else None
    return reduce(project, table.entries(start.version if start else 0, seq), start)


def _extended(old: Timeline, entries: Sequence[Entry]) -> Timeline:
    latest, checkpoints, spacing = old.latest, list(old.checkpoints), old.spacing
    seqs, scores, seat_changes = list(old.seqs), list(old.scores), list(old.seat_changes)
    for entry in entries:
        latest = project(latest, entry)
        if isinstance(entry.event, GameStarted | MovePlayed):
            seqs.append(entry.seq)
            scores.append(latest.title.scores(latest.position))
        elif isinstance(entry.event, SeatChanged):
            seat_changes.append(entry)
        if (entry.seq - 1) % spacing == 0:
            checkpoints.append(latest)
        if len(checkpoints) > MOST_CHECKPOINTS:
            checkpoints, spacing = checkpoints[::2], spacing * 2
    return Timeline(
        latest, tuple(checkpoints), spacing, tuple(seqs), tuple(scores), tuple(seat_changes)
    )
