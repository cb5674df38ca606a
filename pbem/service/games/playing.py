"""Playing a move, and what became of a prompt."""

import logging
from functools import partial

from pbem.games.values import Move
from pbem.log import commands
from pbem.log.aggregate import prompt_of, seq_of
from pbem.log.chain import Entry
from pbem.log.events import MovePlayed, SeatChanged, SecretRevealed, Via
from pbem.service.games.table import Table
from pbem.service.games.turns import append_event
from pbem.service.notifications.game_kinds import ResultMail
from pbem.service.problems import Stale
from pbem.store.seats import Seat

logger = logging.getLogger(__name__)


def play_move(table: Table, seat: Seat, prompt: str, text: str, via: Via) -> tuple[Entry, Move]:
    """Raises `Stale` or `IllegalMove` before anything is written."""
    if prompt != table.prompt_of(seat):
        answer = answer_to(table, prompt)
        raise Stale(answer.move if answer else None)
    event, move = commands.move(table.aggregate, table.row.secret, text, via)
    entry = append_event(table, event)
    if table.aggregate.to_move is None:
        announce_result(table)
    table.services.store.database.after_commit(partial(_count, table, event))
    return entry, move


def announce_result(table: Table) -> None:
    append_event(table, SecretRevealed(table.row.secret))
    for player in table.players:
        table.enqueue(ResultMail(), player)


def _count(table: Table, event: MovePlayed) -> None:
    table.services.moves_played[event.via] += 1
    logger.info("game %s: %s plays by %s: %s", table.row.id, event.player, event.via, event.move)


def opened_at(table: Table, prompt: str | None) -> int:
    """When a prompt was issued, or 0 if it is none."""
    seq = seq_of(prompt or "")
    return next((entry.at for entry in table.entries(seq - 1, seq)), 0) if seq else 0


def answer_to(table: Table, prompt: str | None) -> MovePlayed | None:
    """The move that was played on a prompt, if one was."""
    seq = seq_of(prompt or "")
    entries = table.entries(after=seq - 1, upto=seq + 50) if seq else []
    if not entries or prompt_of(entries[0]) != prompt:
        return None
    changed: set[str] = set()
    for entry in entries[1:]:
        if isinstance(entry.event, MovePlayed):
            return None if entry.event.player in changed else entry.event
        if not isinstance(entry.event, SeatChanged):
            break
        changed.add(entry.event.player)
    return None
