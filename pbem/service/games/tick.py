"""Do what is due. The scheduler and `pbem tick` both only call this."""

import logging
from collections.abc import Iterator

from pbem.service.club.forfeits import forfeit
from pbem.service.games.absence import begin_planned_absences
from pbem.service.games.ending import end_game, report_damage
from pbem.service.games.held import play_held_move
from pbem.service.games.loading import lock_table
from pbem.service.games.pace import remind
from pbem.service.games.proposals import announce_overdue, close_proposal
from pbem.service.games.seats import BOT, reassign_seat
from pbem.service.games.table import Table
from pbem.service.games.timetable import INVITATION_LAPSES, Duty, duties
from pbem.service.notifications.game_kinds import InvitationMail
from pbem.service.notifications.host_kinds import HostMail
from pbem.service.notifications.mailbox import replies_may_wait
from pbem.service.notifications.outbox import is_held_up
from pbem.service.services import HOUR, Services
from pbem.store.application import DamagedGame
from pbem.store.database import StoreUnavailable
from pbem.store.pieces import giving_way
from pbem.store.seats import Seat

logger = logging.getLogger(__name__)


def tick(services: Services) -> Iterator[str]:
    """Yields a line for each thing done, once it is stored."""
    begin_planned_absences(services)
    if replies_may_wait(services):
        return
    for game in giving_way(services.store.games.due(services.now())):
        try:
            with lock_table(services, game) as table:
                done = list(_attend(table))
        except DamagedGame as damage:
            report_damage(services, damage)
        except StoreUnavailable:
            raise
        except Exception:
            logger.exception("game %s: its due work failed, and is put off by an hour", game)
            with services.store.transaction():
                services.store.games.postpone(game, services.now() + HOUR)
        else:
            yield from done


def _attend(table: Table) -> Iterator[str]:
    now = table.services.now()
    while due := [duty for duty in duties(table) if duty.at <= now]:
        duty = min(due, key=lambda each: each.at)
        _do(table, duty)
        yield f"game {table.row.id}: {duty.kind} (player {duty.seat.place + 1})"


def _do(table: Table, duty: Duty) -> None:
    work = {
        "remind-invited": _remind_invited,
        "lapse": _lapse,
        "forfeit": forfeit,
        "remind": remind,
        "announce-overdue": announce_overdue,
        "close-proposal": close_proposal,
        "play-held": play_held_move,
    }
    work[duty.kind](table, duty.seat)


def _remind_invited(table: Table, seat: Seat) -> None:
    seat.reminded = True
    table.services.store.seats.save(seat)
    if table.services.now() < max(seat.since, table.away_until(seat)) + INVITATION_LAPSES:
        table.enqueue(InvitationMail(again=True), seat)


def _lapse(table: Table, seat: Seat) -> None:
    unsent = table.services.store.outbox.first_unsent(seat.person, seat.id)
    if seat.status == "invited" and unsent and is_held_up(table.services, unsent):
        seat.since = table.services.now()  # they cannot know yet
        table.services.store.seats.save(seat)
    elif table.row.season:
        forfeit(table, seat)
    elif table.row.status == "playing":
        reassign_seat(table, seat, BOT, "unanswered")
    else:
        end_game(table, "lapsed")
        table.notify_host(HostMail("lapsed"))


def forget_old_rows(services: Services) -> None:
    with services.store.transaction():
        for table in services.store.tables:
            table.tidy(services.now())
