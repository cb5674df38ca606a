"""A move left for the next turn. It lies beside the log, and is played as any other move."""

from contextlib import suppress
from typing import Any

from pbem.games.extras import Planner
from pbem.games.values import IllegalMove
from pbem.log.events import Via
from pbem.service.games.playing import play_move
from pbem.service.games.table import Table
from pbem.service.games.turns import turn_mail_id
from pbem.service.notifications.advice_kinds import PlanFailedMail, PlanPlayedMail
from pbem.service.notifications.game_kinds import TurnMail
from pbem.service.problems import Problem, require
from pbem.store.seats import PlannedMove, Seat


def planner_of(table: Table) -> Planner:
    if table.title.planner is None:
        raise Problem("game-has-no-plans")
    return table.title.planner


def position_for(table: Table, seat: Seat, after: str = "") -> Any:
    """Gives the position as if it were their turn now, or says why they cannot plan.

    `after` is the move that they send with the plan, and have perhaps not yet played.
    """
    require(table.row.status == "playing" and seat.status == "seated", "not-now")
    planner, position = planner_of(table), table.aggregate.position
    if table.prompt_of(seat):
        require(after, "your-turn-now")
        position, _ = table.title.draft(position, after)
    position = planner.as_if_to_move(position, str(seat.colour))
    require(position is not None, "no-turn-left")
    return position


def preview(table: Table, seat: Seat, text: str, via: Via = "link", after: str = "") -> PlannedMove:
    """Raises `IllegalMove`."""
    position = position_for(table, seat, after)
    plan = planner_of(table).plan(position, text)
    return PlannedMove(plan.move, plan.shown, plan.facts, via)


def withdraw_plan(table: Table, seat: Seat) -> None:
    table.set_plan(seat, None)
    if prompt := table.prompt_of(seat):  # its turn mail was held back for the plan
        table.enqueue(TurnMail(), seat, id=turn_mail_id(seat.id, prompt))


def play_plan(table: Table) -> bool:
    """Play the plan of whoever is to move, or else mail them their turn and the reason."""
    seat = table.to_move
    if seat is None or (plan := seat.plan) is None or (prompt := table.prompt_of(seat)) is None:
        return False
    table.set_plan(seat, None)
    with suppress(IllegalMove):
        if found := planner_of(table).carry_out(table.aggregate.position, plan):
            move, rest = found
            entry, _ = play_move(table, seat, prompt, move, plan.via)
            if rest and table.running:
                table.set_plan(seat, PlannedMove(rest.move, rest.shown, rest.facts, plan.via))
            else:
                table.set_plan(seat, None, played=move)
            table.enqueue(PlanPlayedMail(entry.seq), seat)
            return True
    table.enqueue(PlanFailedMail(plan=plan), seat, id=turn_mail_id(seat.id, prompt))
    return True
