"""Taking back a move: a slip at once, and any other with everyone's leave."""

from typing import Literal

from pbem.log.aggregate import LastMove
from pbem.log.events import MoveTakenBack
from pbem.service.games.plans import planner_of
from pbem.service.games.table import Table
from pbem.service.games.turns import append_event
from pbem.service.notifications.game_kinds import NoticeMail
from pbem.service.problems import Problem, require
from pbem.service.services import DAY
from pbem.store.seats import Seat


def last_move(table: Table, seat: Seat) -> LastMove:
    require(table.running, "game-over")
    if (move := table.aggregate.last_moves.get(seat.colour or "")) is None:
        raise Problem("no-undo")
    return move


def _slips(seat: Seat, move: LastMove) -> str:
    return f"slip:{seat.id}:{move.turn_number}"


def is_slip(table: Table, seat: Seat) -> bool:
    """One turn has one slip, or moving and taking back could hold the bot off for ever."""
    services, move = table.services, last_move(table, seat)
    is_allowed = table.row.pace.free_undo and not services.is_marked(_slips(seat, move))
    return is_allowed and table.aggregate.is_slip(str(seat.colour), services.now())


def take_back(table: Table, seat: Seat, why: Literal["slip", "agreed"]) -> None:
    row, move, was_to_move = table.row, last_move(table, seat), table.to_move
    started = row.clock.started if was_to_move is seat else row.clock.earlier_start
    if why == "agreed":
        row.proposal = None
    for each in table.seats:
        # Their own plan was for the turn after, and a conditional one was for another position.
        is_outdated = each.plan and (each is seat or planner_of(table).is_conditional)
        if each.plan_played or is_outdated:
            table.set_plan(each, None)
    entry = append_event(table, MoveTakenBack(str(seat.colour), move.seq, why))
    if why == "slip":
        table.services.claim_once(_slips(seat, move), 365 * DAY)
        row.clock.started = started or row.clock.started
    table.notify_players(NoticeMail("taken-back", seat.id, entry.seq), but=seat)
