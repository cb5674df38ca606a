"""A look back at a game that is over, for a title that has a reviewer."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

from msgspec import Struct

from pbem.games.extras import Reviewer
from pbem.log.aggregate import project
from pbem.log.events import MovePlayed, MoveTakenBack
from pbem.service.games.loading import load_table
from pbem.service.games.table import Table
from pbem.service.services import Services
from pbem.store.advice import ReviewRow
from pbem.store.application import DamagedGame

_REVIEWING_SECONDS = 15 * 60  # for which other processes leave a game to the one that has it

WorkOut: TypeAlias = Callable[[Reviewer, list[tuple[Any, str]]], dict[str, Any]]


def work_out_here(reviewer: Reviewer, moves: list[tuple[Any, str]]) -> dict[str, Any]:
    return reviewer.work_out(moves)


def has_review(table: Table) -> bool:
    return bool(table.title.reviewer and table.result and table.aggregate.moves)


def queue_review(table: Table, ended: int) -> None:
    if has_review(table) and any(seat.person for seat in table.all_seats):
        table.services.store.reviews.add(ReviewRow(table.row.id, ended, {}))


def review_of(table: Table) -> dict[str, Any] | None:
    """Gives what the game's reviewer has worked out, once it has."""
    row = table.services.store.reviews.get(table.row.id)
    if row is None and table.row.counted:  # its title had no reviewer when it ended
        with table.services.store.transaction():
            queue_review(table, table.services.now())
    return row.turns if row and row.is_done else None


class StandingMove(Struct, frozen=True):
    number: int
    seq: int
    before: Any
    event: MovePlayed


def moves_of(table: Table) -> list[StandingMove]:
    """Lists the moves that were not taken back."""
    moves: list[StandingMove] = []
    aggregate = None
    for entry in table.entries():
        if aggregate and isinstance(event := entry.event, MovePlayed):
            moves.append(StandingMove(aggregate.moves + 1, entry.seq, aggregate.position, event))
        elif isinstance(entry.event, MoveTakenBack):
            moves = [each for each in moves if each.seq < entry.event.seq]
        aggregate = project(aggregate, entry)
    return moves


def review_next_game(services: Services, work_out: WorkOut = work_out_here) -> bool:
    """Not while the bot has a move to make. Returns whether it did one."""
    store = services.store
    for game in () if store.games.due_for_bot(services.now()) else store.reviews.newest_undone():
        if services.claim_once(f"review:{game}", _REVIEWING_SECONDS):
            turns = {}
            with suppress(DamagedGame):
                table = load_table(services, game)
                if reviewer := table.title.reviewer:
                    turns = work_out(reviewer, [(e.before, e.event.move) for e in moves_of(table)])
            with store.transaction():
                store.reviews.save(ReviewRow(game, services.now(), turns, is_done=True))
            return True
    return False
