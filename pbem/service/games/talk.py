"""Table talk, private notes and spectators. None of them is in the log."""

from time import time_ns

from pbem.service.games.table import Table
from pbem.service.inputs import MAX_NOTES, MAX_REMARK, one_line, within
from pbem.service.notifications.game_kinds import TalkMail
from pbem.service.problems import require
from pbem.service.services import DAY
from pbem.store.seats import Remark, Seat
from pbem.store.store import new_id

REMARKS_A_DAY = 50
REMARKS_A_MAIL = 30  # which keeps a turn mail under the size at which Gmail clips it
TALK_PAUSE = 30 * 60


def say(table: Table, seat: Seat, text: str, once: bool = False) -> None:
    """`once` is for words that came with a move, and may come again with its correction."""
    text, services = within(one_line(text), MAX_REMARK), table.services
    this_turn = (
        (each for each in remarks(table) if each.after_seq == table.row.version) if once else ()
    )
    if not text or any((each.seat, each.text) == (seat.id, text) for each in this_turn):
        return
    require(services.consume_quota(f"say:{seat.id}", REMARKS_A_DAY, DAY), "too-often")
    # Ids rise within a game, even if the clock is set back.
    last = int(services.store.remarks.last_id(table.row.id)[:20] or 0)
    key = f"{max(time_ns(), last + 1):020}{new_id(4)}"
    services.store.remarks.add(
        Remark(key, table.row.id, seat.id, services.now(), table.row.version, text)
    )
    for other in table.players:
        if other.id != seat.id:
            _mail_talk(table, other)


def _mail_talk(table: Table, seat: Seat) -> None:
    """The first remark goes at once, and the rest of a conversation together."""
    services = table.services
    if services.claim_once(f"talk:{seat.id}", TALK_PAUSE):
        table.enqueue(TalkMail(), seat)
    else:
        due = (services.now() // TALK_PAUSE + 1) * TALK_PAUSE
        table.enqueue(TalkMail(), seat, id=f"talk-{seat.id}-{due}", role="later", due=due)


def remarks(table: Table) -> list[Remark]:
    """All of them, oldest first."""
    return table.services.store.remarks.of_game(table.row.id)


def count_remarks(table: Table) -> int:
    return table.services.store.remarks.count_at(table.row.id)


def unmailed_talk(table: Table, seat: Seat) -> tuple[Remark, ...]:
    if seat.status != "seated":
        return ()
    said = table.services.store.remarks.of_game(table.row.id, seat.last_remark_mailed or "")
    return tuple(each for each in said if each.seat != seat.id)[:REMARKS_A_MAIL]


def record_talk_mailed(table: Table, seat: Seat, talk: tuple[Remark, ...]) -> None:
    seat.last_remark_mailed = max(seat.last_remark_mailed or "", talk[-1].id)
    table.services.store.seats.save(seat)
    if len(talk) == REMARKS_A_MAIL:
        table.enqueue(TalkMail(), seat)


def share(table: Table, wanted: bool) -> None:
    """Make a link for spectators, or revoke it."""
    table.row.share = (table.row.share or new_id(26)) if wanted else None


def keep_notes(table: Table, seat: Seat, text: str) -> None:
    seat.notes = within("\n".join(map(one_line, text.splitlines())).strip(), MAX_NOTES)
    table.services.store.seats.save(seat)
