"""Ending a game by agreement, and going on without someone who has stopped answering."""

from typing import Literal

from pbem.service.club.forfeits import record_stalling
from pbem.service.games.ending import decide_duel, end_game
from pbem.service.games.seats import (
    BOT,
    Guest,
    cleaned,
    is_newcomer,
    reassign_seat,
    require_newcomer,
)
from pbem.service.games.table import Table
from pbem.service.games.taking_back import take_back
from pbem.service.games.timetable import awaited, timetable_of
from pbem.service.games.turns import drop_proposal
from pbem.service.notifications.game_kinds import NoticeMail, Topic
from pbem.service.notifications.kind import Timing, kind_of
from pbem.service.notifications.routing import expected_at
from pbem.service.problems import Problem, require
from pbem.service.services import DAY
from pbem.store.games import Proposal
from pbem.store.seats import Seat
from pbem.store.store import new_id

TIME_TO_AGREE = 7 * DAY
PROPOSALS_A_DAY = 2


def may_propose(table: Table, seat: Seat) -> bool:
    """Whether another player is so overdue that silence would be consent."""
    mover = awaited(table)
    if mover is None or mover.id == seat.id or table.row.proposal:
        return False
    return timetable_of(table).overdue <= table.services.now()


def announce_overdue(table: Table, seat: Seat) -> None:
    table.row.clock.overdue_told = True
    table.notify_players(NoticeMail("overdue", seat.id), but=seat)


def check_proposal(table: Table, by: Seat, for_seat: bool = False) -> None:
    require(table.running, "game-over")
    require(not table.row.proposal, "proposal-open")
    require(may_propose(table, by) or not for_seat, "not-overdue")
    require(table.services.has_quota(f"propose:{by.id}", PROPOSALS_A_DAY), "too-often")


def propose(table: Table, by: Seat, successor: Guest | None, scored: bool = False) -> None:
    """Hand the overdue seat to `successor`. Without one, end the game, scored or abandoned."""
    check_proposal(table, by, for_seat=successor is not None)
    services = table.services
    scored = scored and table.row.status == "playing"
    proposal = Proposal("score" if scored else "end", by.id, 0, id=new_id(), agreed=(by.id,))
    if successor:
        successor = cleaned(successor)
        require_newcomer(table, successor.email, replacing=table.to_move)
        proposal.outcome = "bot" if successor.bot else "person"
        proposal.name, proposal.email = successor.name, successor.email
    if not may_propose(table, by):
        proposal.needs_everyone, proposal.passes_at = True, services.now() + TIME_TO_AGREE
    for seat in table.players:  # so that every mail gives the same time
        proposal.count_from(expected_at(services, Timing.AS_PREFERRED, table.person(seat)))
        proposal.passes_at = max(proposal.passes_at, table.away_until(seat) + DAY)
    services.consume_quota(f"propose:{by.id}", PROPOSALS_A_DAY, DAY)
    table.row.proposal = proposal
    if not _passes_by_consent(table, proposal):
        table.notify_players(NoticeMail("proposed", by.id, by=by.id, why=proposal.id))


def check_draw(table: Table, by: Seat) -> None:
    """An offer of a draw may also answer one."""
    require(table.running, "game-over")
    require(table.title.is_duel and len(table.players) == 2 and table.to_move, "no-draw")
    if not is_offered_draw(table, by):
        check_proposal(table, by)


def is_offered_draw(table: Table, seat: Seat) -> bool:
    proposal = table.row.proposal
    return bool(proposal and proposal.outcome == "draw" and proposal.by != seat.id)


def propose_to_all(table: Table, by: Seat, outcome: Literal["undo", "draw"]) -> None:
    """Silence is never consent to these, so they pass only with everyone's yes."""
    check_proposal(table, by)
    services = table.services
    passes_at = services.now() + TIME_TO_AGREE
    proposal = Proposal(outcome, by.id, passes_at, new_id(), needs_everyone=True, agreed=(by.id,))
    table.row.proposal = proposal
    if not _passes_by_consent(table, proposal):
        services.consume_quota(f"propose:{by.id}", PROPOSALS_A_DAY, DAY)
        table.notify_players(NoticeMail("proposed", by.id, by=by.id, why=proposal.id))


def open_proposal(table: Table) -> Proposal:
    if table.row.proposal is None:
        raise Problem("proposal-changed")
    return table.row.proposal


def check_agreement(table: Table, seat: Seat) -> Proposal:
    proposal = open_proposal(table)
    has_lapsed = proposal.needs_everyone and proposal.passes_at <= table.services.now()
    require(not has_lapsed, "proposal-changed")
    require(proposal.outcome not in ("bot", "person") and seat.id not in proposal.agreed)
    return proposal


def agree(table: Table, seat: Seat) -> None:
    proposal = check_agreement(table, seat)
    proposal.agreed += (seat.id,)
    _passes_by_consent(table, proposal)


def _passes_by_consent(table: Table, proposal: Proposal) -> bool:
    passes = all(seat.id in proposal.agreed for seat in table.players)
    if passes and proposal.outcome == "undo":
        take_back(table, table.seat(proposal.by), "agreed")
    elif passes and proposal.outcome == "draw":
        decide_duel(table, loser=None)
    elif passes:
        end_game(table, "agreed", scored=proposal.outcome == "score")
    return passes


def check_objection(table: Table, seat: Seat) -> None:
    """The absent player objects by moving; a mere objection would let them stall for ever."""
    proposal = open_proposal(table)
    require(proposal.needs_everyone or not table.prompt_of(seat), "object-by-moving")


def object_to_proposal(table: Table, seat: Seat) -> None:
    check_objection(table, seat)
    topic: Topic = "withdrawn" if open_proposal(table).by == seat.id else "objected"
    table.row.proposal = None
    table.notify_players(NoticeMail(topic, seat.id, by=seat.id))


def close_proposal(table: Table, proposer: Seat) -> None:
    """Its time is up."""
    proposal, services = open_proposal(table), table.services
    unsent = map(kind_of, services.store.outbox.unsent_about(table.row.id))
    if any(isinstance(kind, NoticeMail) and kind.starts_a_clock for kind in unsent):
        proposal.count_from(services.now())
    elif proposal.needs_everyone:
        drop_proposal(table, "unanswered")
    elif proposal.outcome in ("end", "score"):
        record_stalling(table)
        end_game(table, "agreed", scored=proposal.outcome == "score")
    elif absent := table.to_move:
        table.row.proposal, successor = None, Guest(proposal.name, proposal.email)
        may_sit = proposal.outcome == "person" and is_newcomer(table, proposal.email, absent)
        reassign_seat(table, absent, successor if may_sit else BOT, "agreed")
