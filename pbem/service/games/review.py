"""A look back at a game that is over: its costliest turns, and where the points came from."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeAlias

from msgspec import Struct

from pbem.bot.points import PointSources, point_sources
from pbem.bot.review import CostlyTurn, costliest_turns
from pbem.log.aggregate import project
from pbem.log.events import MovePlayed
from pbem.rules.state import Game
from pbem.service.games.loading import load_table
from pbem.service.games.table import Table
from pbem.service.services import Services
from pbem.store.advice import ReviewRow
from pbem.store.application import DamagedGame

_REVIEWING_SECONDS = 15 * 60  # for which other processes leave a game to the one that has it

Reviewer: TypeAlias = Callable[[list[tuple[Game, str]]], dict[str, tuple[CostlyTurn, ...]]]


class Review(Struct, frozen=True):
    turns: dict[str, tuple[CostlyTurn, ...]]
    points: dict[str, PointSources]


def queue_review(table: Table, ended: int) -> None:
    if table.result and table.aggregate.moves and any(seat.person for seat in table.all_seats):
        table.services.store.reviews.add(ReviewRow(table.row.id, ended, {}))


def review_of(table: Table) -> Review | None:
    """None until it has been worked out, and for a game with no scores."""
    row = table.services.store.reviews.get(table.row.id)
    if row is None or not row.is_done or (result := table.result) is None:
        return None
    moves = _moves(table)
    effects = (effect for _, move in moves for effect in move.effects)
    return Review(row.turns, point_sources(moves[0][0], effects, result))


def _moves(table: Table) -> list[tuple[Game, MovePlayed]]:
    moves, aggregate = [], None
    for entry in table.entries():
        if aggregate and isinstance(entry.event, MovePlayed):
            moves.append((aggregate.position, entry.event))
        aggregate = project(aggregate, entry)
    return moves


def review_next_game(services: Services, reviewer: Reviewer = costliest_turns) -> bool:
    """Not while the bot has a move to make. Returns whether it did one."""
    store = services.store
    for game in () if store.games.due_for_bot(services.now()) else store.reviews.newest_undone():
        if services.claim_once(f"review:{game}", _REVIEWING_SECONDS):
            turns = {}
            with suppress(DamagedGame):
                turns = reviewer(
                    [(at, move.move) for at, move in _moves(load_table(services, game))]
                )
            with store.transaction():
                store.reviews.save(ReviewRow(game, services.now(), turns, is_done=True))
            return True
    return False
