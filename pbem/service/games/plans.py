"""A move left for the next turn. It lies beside the log, and is played as any other move."""

from contextlib import suppress
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from pbem.bot.hints import explain
from pbem.log.events import Via
from pbem.notation.moves import play
from pbem.notation.refusals import Refusal
from pbem.rules import effects as fx
from pbem.rules import steps
from pbem.rules.state import Game, Turn
from pbem.service.games.playing import play_move
from pbem.service.games.table import Table, turn_mail_id
from pbem.service.notifications.advice_kinds import PlanFailedMail, PlanPlayedMail
from pbem.service.notifications.game_kinds import TurnMail
from pbem.service.problems import require
from pbem.store.seats import PlannedMove, Seat


def check_planning(table: Table, seat: Seat) -> None:
    require(table.row.status == "playing" and seat.status == "seated", "not-now")
    require(not table.prompt_of(seat), "your-turn-now")
    require(table.aggregate.position.end_triggered_by != seat.colour, "no-turn-left")


def position_for(table: Table, seat: Seat) -> Game:
    """As if it were their turn now."""
    return replace(table.aggregate.position, to_move=seat.colour, turn=Turn())


def plan_in(game: Game, text: str, via: Via) -> PlannedMove:
    move = play(game, text)
    require(not any(isinstance(step, steps.Reroll) for step in move.steps), "plan-with-reroll")
    terms = [
        replace(each, missed={}) if isinstance(each, fx.Exchange) else each
        for each in move.effects
        if isinstance(each, fx.Exchange | fx.Penalised)
    ]
    shown = sha256(msgspec.json.encode(terms, order="sorted")).hexdigest()[:16]
    account, is_last = explain(game, text), game.end_triggered_by is not None
    return PlannedMove(
        move.notation, shown, account.paid, account.gained, via, move.effects, is_last
    )


def preview(table: Table, seat: Seat, text: str, via: Via = "link") -> PlannedMove:
    """Raises `Refusal`."""
    check_planning(table, seat)
    return plan_in(position_for(table, seat), text, via)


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
    with suppress(Refusal):
        now = plan_in(table.aggregate.position, plan.move, plan.via)
        if (now.shown, now.is_last_turn) == (plan.shown, plan.is_last_turn):
            entry, _ = play_move(table, seat, prompt, plan.move, plan.via)
            table.set_plan(seat, None, played=plan.move)
            table.enqueue(PlanPlayedMail(entry.seq), seat)
            return True
    table.enqueue(PlanFailedMail(plan=plan), seat, id=turn_mail_id(seat.id, prompt))
    return True
