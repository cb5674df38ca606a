"""Table talk, private notes and spectators. None of them is in the log."""

from time import time_ns

from pbem.service.games.table import Table
from pbem.service.inputs import MAX_NOTES, MAX_REMARK, one_line, within
from pbem.service.problems import require
from pbem.service.services import DAY
from pbem.store.seats import Remark, Seat
from pbem.store.store import new_id

REMARKS_A_DAY = 50
REMARKS_SHOWN = 12


def say(table: Table, seat: Seat, text: str) -> None:
    """Saying the same again, as with a corrected move, says it once."""
    text = within(one_line(text), MAX_REMARK)
    if text and (seat.id, text) not in {
        (r.seat, r.text) for r in remarks(table, table.row.version)
    }:
        services = table.services
        require(services.consume_quota(f"say:{seat.id}", REMARKS_A_DAY, DAY), "too-often")
        ordered_id = f"{time_ns():020}{new_id(4)}"
        services.store.remarks.add(
            Remark(ordered_id, table.row.id, seat.id, services.now(), table.row.version, text)
        )


def remarks(table: Table, since_seq: int = 0, most: int = REMARKS_SHOWN) -> list[Remark]:
    return table.services.store.remarks.latest(table.row.id, since_seq, most)


def share(table: Table, wanted: bool) -> None:
    """Make a link for spectators, or revoke it."""
    table.row.share = (table.row.share or new_id(26)) if wanted else None


def keep_notes(table: Table, seat: Seat, text: str) -> None:
    seat.notes = within("\n".join(map(one_line, text.splitlines())).strip(), MAX_NOTES)
    table.services.store.seats.save(seat)
