"""The same people at a new table: a rematch, or going on after someone has declined."""

from typing import Any

from pbem.service.club.inviting import count_invitation
from pbem.service.games.ending import close_log
from pbem.service.games.loading import lock_table
from pbem.service.games.seats import BOT, Guest
from pbem.service.games.starting import NewGame, accept, check_size, open_game, replace_player
from pbem.service.games.table import Table
from pbem.service.notifications.game_kinds import NoticeMail
from pbem.service.problems import Problem, require
from pbem.store.seats import Seat

_KEPT = ("starter", "name", "season", "round", "closes_at")


def may_rematch(table: Table) -> bool:
    return not table.running and table.aggregate.ending != "handed-over"


def rematch(table: Table, seat: Seat) -> Table:
    """Invite the same table again. Whoever asks later joins that game."""
    require(may_rematch(table))
    if table.row.rematch:
        with lock_table(table.services, table.row.rematch) as again:
            if again.running or again.aggregate.has_begun:  # else it was called off
                _join(again, again.seat_of(seat.person))
                return again
    order = sorted(table.seats, key=lambda each: each.id != seat.id)
    guests = [_as_guest(table, each) if each.status == "seated" else BOT for each in order]
    return _move_to_new_game(table, guests, accepted=1, starter=seat.person, name=table.row.name)


def _join(table: Table, seat: Seat | None) -> None:
    if seat is None:
        raise Problem("no-such-seat")
    if seat.status == "declined":
        table.notify_players(NoticeMail("joined", seat.id))
        seat.status = "invited"
    if seat.status == "invited":
        accept(table, seat)


def _as_guest(table: Table, seat: Seat) -> Guest:
    person = table.person(seat)
    return Guest(seat.name, person.email) if person else Guest(bot=True, level=seat.level)


def _move_to_new_game(table: Table, guests: list[Guest], accepted: int, **details: Any) -> Table:
    plan = NewGame(
        tuple(guests), table.aggregate.rules, pace=table.row.pace, title=table.title.name
    )
    again = open_game(table.services, plan, accepted, **details)
    table.row.rematch = again.row.id
    return again


def declined_seat(table: Table) -> Seat:
    for seat in table.seats if table.row.status == "inviting" else ():
        if seat.status == "declined":
            return seat
    raise Problem("nobody-declined")


def fill_declined_seat(table: Table, by: Seat, guest: Guest) -> None:
    seat = declined_seat(table)
    if not guest.bot:
        count_invitation(table.services, str(by.person))
    replace_player(table, seat, guest, "agreed")


def check_start_as_we_are(table: Table, by: Seat) -> list[Seat]:
    declined_seat(table)
    staying = [seat for seat in table.seats if seat.status != "declined"]
    check_size(table.title, len(staying))
    return sorted(staying, key=lambda seat: seat.status != "seated")


def start_as_we_are(table: Table, by: Seat) -> Table:
    """As a new game, since a log's first event fixes the number of players."""
    staying = check_start_as_we_are(table, by)
    close_log(table, "agreed")
    kept = {name: getattr(table.row, name) for name in _KEPT}
    accepted = sum(seat.status == "seated" for seat in staying)
    again = _move_to_new_game(table, [_as_guest(table, seat) for seat in staying], accepted, **kept)
    actor = again.seat_of(by.person)
    again.notify_players(NoticeMail("regrouped", by=actor.id if actor else None))
    return again
