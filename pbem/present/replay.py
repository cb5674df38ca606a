"""One step of a replay: a move, the board that it left, and what was said with it."""

from typing import Any

from msgspec import Struct

from pbem.present.chronicle import Stage, stages
from pbem.present.names import name_of
from pbem.service.games.table import Table
from pbem.service.games.timeline import Timeline
from pbem.store.seats import Remark
from pbem.translator import Translator


class ReplayStep(Struct, frozen=True):
    stages: list[Stage]  # the move, then whatever else happened before the next one
    board: Any


def replay_step(words: Translator, table: Table, timeline: Timeline, number: int) -> ReplayStep:
    """The deal is move 0."""
    seqs = (*timeline.seqs[number : number + 2], table.row.version + 1)
    told = stages(words, table, timeline, seqs[0], seqs[1] - 1)
    move = told[0]
    board = table.title.board(words, move.aggregate.position, move.item.names, None, move.before)
    return ReplayStep(told, board)


def talk_beside(
    words: Translator, table: Table, timeline: Timeline, number: int
) -> list[tuple[str, Remark]]:
    """Words sent with a move are stored just before it. The last move also has all said since."""
    first = timeline.seqs[number - 1] if number else 0
    last = timeline.seqs[number] - 1 if number + 1 < len(timeline.seqs) else table.row.version
    said = table.services.store.remarks.between(table.row.id, first, last)
    return [(name_of(words, table.seat(each.seat)), each) for each in said]
