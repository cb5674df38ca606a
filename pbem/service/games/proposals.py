"""A way forward when someone has stopped answering."""

from pbem.service.games.ending import end_game
from pbem.service.games.pace import other_awaited
from pbem.service.games.seats import BOT, Guest, cleaned, reassign_seat, require_newcomer
from pbem.service.games.table import Table
from pbem.service.games.timetable import awaited, overdue_at
from pbem.service.notifications.game_kinds import NoticeMail
from pbem.service.notifications.kind import kind_of
from pbem.service.problems import require
from pbem.service.services import DAY, HOUR
from pbem.store.games import Proposal
from pbem.store.outbox import Mail
from pbem.store.seats import Seat

OPEN_FOR = 72 * HOUR


def may_propose(table: Table, seat: Seat) -> bool:
    mover = awaited(table)
    if mover is None or mover.id == seat.id or table.row.proposal:
        return False
    return overdue_at(table, mover) <= table.services.now()


def announce_overdue(table: Table, seat: Seat) -> None:
    table.row.clock.overdue_told = True
    table.notify_players(NoticeMail("overdue", seat.id), but=seat)


def propose(table: Table, by: Seat, successor: Guest | None) -> None:
    """Hand the overdue seat to `successor`, or without one, end the game."""
    require(may_propose(table, by))
    proposal = Proposal("end", by.id, table.services.now() + OPEN_FOR)
    if successor:
        successor = cleaned(successor)
        require_newcomer(table, successor.email, replacing=table.to_move)
        proposal.outcome = "bot" if successor.bot else "person"
        proposal.name, proposal.email = successor.name, successor.email
    require(table.services.consume_quota(f"propose:{by.id}", 2, DAY), "too-often")
    table.row.proposal = proposal
    table.notify_players(
        NoticeMail("proposed", by.id)
    )  # the proposer too, in case their link was forwarded


def object_to_proposal(table: Table, seat: Seat) -> None:
    """The absent player objects by moving; a mere objection would let them stall for ever."""
    other_awaited(table, seat)
    require(table.row.proposal)
    table.row.proposal = None
    table.notify_players(NoticeMail("objected", seat.id), but=seat)


def announces_proposal(mail: Mail) -> bool:
    return isinstance(kind := kind_of(mail), NoticeMail) and kind.topic == "proposed"


def count_from_now(table: Table) -> None:
    """Everyone has the whole time to object, from when their mail really left."""
    if proposal := table.row.proposal:
        proposal.passes_at = max(proposal.passes_at, table.services.now() + OPEN_FOR)


def pass_proposal(table: Table, seat: Seat) -> None:
    unsent = table.services.store.outbox.unsent_about(table.row.id)
    if any(map(announces_proposal, unsent)):
        count_from_now(table)
        return
    proposal, table.row.proposal = table.row.proposal, None
    assert proposal
    if proposal.outcome == "end":
        end_game(table, "agreed")
        return
    at_table = {
        person.email for each in table.seats if each is not seat and (person := table.person(each))
    }
    wanted = proposal.outcome == "person" and proposal.email not in at_table
    reassign_seat(table, seat, Guest(proposal.name, proposal.email) if wanted else BOT, "agreed")
