"""A move in a player's own words is held for a while, so that they can stop it."""

from pbem.service.games.playing import play_move
from pbem.service.games.table import Table
from pbem.store.games import HeldMove
from pbem.store.seats import Seat


def held_move(table: Table, seat: Seat) -> HeldMove | None:
    return table.row.held if table.row.held and table.prompt_of(seat) else None


def stop_held_move(table: Table, seat: Seat) -> str:
    """Gives the move that was held, if one was. The bot then owes them a new warning."""
    if (held := held_move(table, seat)) is None:
        return ""
    table.row.held = None
    table.row.clock.take_back_reminders()
    return held.move


def play_held_move(table: Table, seat: Seat) -> None:
    held, table.row.held = table.row.held, None
    if held and (prompt := table.prompt_of(seat)):
        play_move(table, seat, prompt, held.move, "reply")
