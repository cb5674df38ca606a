"""Writes an event to a game's log, and opens the turn that follows from it."""

from typing import Literal

from pbem.log.aggregate import project
from pbem.log.chain import Entry, seal
from pbem.log.events import Event, MovePlayed
from pbem.service.games.table import Table
from pbem.service.notifications.game_kinds import NoticeMail, TurnMail
from pbem.store.games import Clock


def turn_mail_id(seat: str, prompt: str) -> str:
    """The id is fixed, so that a prompt's mail is queued once and its reminders can answer it."""
    return seat + prompt


def append_event(table: Table, event: Event) -> Entry:
    """Stores an event, and if it opens a prompt, queues that prompt's mail."""
    before, mover = table.aggregate, event.player if isinstance(event, MovePlayed) else None
    entry = seal(before.version + 1, table.services.now(), event, before.head)
    table.services.store.application.append(table.row.id, [entry])
    table.advance_to(project(before, entry))
    for seat in table.seats if mover else ():  # a plan is for one turn, however that was played
        if (seat.plan or seat.plan_played) and seat.colour == mover:
            table.set_plan(seat, None)
    if table.aggregate.prompt != before.prompt:
        open_turn(table, mover)
    return entry


def open_turn(table: Table, mover: str | None = None) -> None:
    """`mover` has just moved. A turn that goes on, as after a roll, keeps its clock."""
    row, seat = table.row, table.to_move
    row.held = None
    if not (seat and mover and mover == _offers_draw(table)):
        drop_proposal(table, "overtaken")  # whoever agreed, agreed to the game as it stood
    if seat is None:
        return
    if seat.colour != mover:
        row.clock = Clock(max(table.services.now(), table.away_until(seat)), row.clock.started)
        if row.season:
            row.waits.turn_to(seat.id, table.services.now())
    elif row.clock.warned_at is None:
        row.clock.take_back_reminders()
    if seat.person and not seat.plan and (prompt := table.prompt_of(seat)):
        table.enqueue(TurnMail(), seat, id=turn_mail_id(seat.id, prompt))


def _offers_draw(table: Table) -> str | None:
    """Gives the colour that does. Its own move leaves the offer open."""
    proposal = table.row.proposal
    return table.seat(proposal.by).colour if proposal and proposal.outcome == "draw" else None


def reopen_turn(table: Table) -> None:
    """Gives a turn that could not be played its whole time again, and a new mail."""
    drop_proposal(table, "overtaken")
    if seat := table.to_move:
        table.row.clock = Clock(started=max(table.services.now(), table.away_until(seat)))
        table.row.waits.since = table.services.now()
        if seat.person and not seat.plan and table.prompt_of(seat):
            table.enqueue(TurnMail(), seat)


def drop_proposal(table: Table, why: Literal["overtaken", "unanswered"]) -> None:
    if table.row.proposal and table.running:
        table.notify_players(NoticeMail("proposal-off", why=why))
    table.row.proposal = None
