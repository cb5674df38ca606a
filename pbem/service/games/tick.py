"""Do what is due. The scheduler and `pbem tick` both only call this."""

import logging
from collections.abc import Iterator

from pbem.service.games.ending import end_game, report_damage
from pbem.service.games.loading import sitting
from pbem.service.games.pace import remind
from pbem.service.games.proposals import announce_overdue, pass_proposal
from pbem.service.games.seats import BOT, hand_on
from pbem.service.games.table import Table
from pbem.service.games.timetable import INVITATION_LAPSES, Duty, duties
from pbem.service.services import DAY, HOUR, Club
from pbem.store.contents import Invitation, Trouble
from pbem.store.database import StoreUnavailable
from pbem.store.records import DamagedGame
from pbem.store.rows import Seat

KEEP_MAIL = 30 * DAY

logger = logging.getLogger(__name__)


def tick(club: Club) -> Iterator[str]:
    """Yields a line for each thing done, once it is stored."""
    for game in club.store.games.ids("wake_at <= ? ORDER BY wake_at", club.now()):
        try:
            with sitting(club, game) as table:
                done = list(_attend(table))
        except DamagedGame as damage:
            report_damage(club, damage)
        except StoreUnavailable:
            raise
        except Exception:
            logger.exception("game %s: its due work failed, and is put off by an hour", game)
            with club.store.transaction():
                club.store.games.change("wake_at = ?", "id = ?", club.now() + HOUR, game)
        else:
            yield from done


def _attend(table: Table) -> Iterator[str]:
    now = table.club.now()
    while due := [duty for duty in duties(table) if duty.at <= now]:
        duty = min(due, key=lambda each: each.at)
        _do(table, duty)
        yield f"game {table.row.id}: {duty.kind} (player {duty.seat.place + 1})"


def _do(table: Table, duty: Duty) -> None:
    work = {
        "remind-invited": _remind_invited,
        "lapse": _lapse,
        "remind": remind,
        "announce-overdue": announce_overdue,
        "pass-proposal": pass_proposal,
    }
    work[duty.kind](table, duty.seat)


def _remind_invited(table: Table, seat: Seat) -> None:
    seat.reminded = True
    table.club.store.seats.save(seat)
    if table.club.now() < seat.since + INVITATION_LAPSES:
        table.owe(Invitation(again=True), seat)


def _lapse(table: Table, seat: Seat) -> None:
    if table.row.status == "playing":
        hand_on(table, seat, BOT, "unanswered")
    else:
        end_game(table, "lapsed")
        table.tell_host(Trouble("lapsed"))


def tidy(club: Club) -> None:
    """Forget old mail and spent counters."""
    store, long_ago = club.store, club.now() - KEEP_MAIL
    with store.transaction():
        store.outbox.delete("status IN ('sent', 'dropped', 'failed') AND due < ?", long_ago)
        store.set_aside.delete("received < ?", long_ago)
        store.counters.delete("expires < ?", club.now())
