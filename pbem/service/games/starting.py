"""From naming the players to the first prompt."""

import re
from typing import Any

from msgspec import Struct

from pbem.games.interface import AnyTitle
from pbem.games.titles import DEFAULT_TITLE, titles
from pbem.games.values import Setup
from pbem.log import commands
from pbem.log.aggregate import project
from pbem.log.chain import NO_HASH, seal
from pbem.log.dice import digest_of_words, new_secret
from pbem.log.events import RandomnessAdded, SeatChange
from pbem.service.games.absence import announce_absence
from pbem.service.games.loading import lock_table
from pbem.service.games.seats import BOT, Guest, fill_table, reassign_seat, report_unreachable
from pbem.service.games.table import Table
from pbem.service.games.turns import append_event, open_turn
from pbem.service.inputs import in_range, whole_number
from pbem.service.notifications.game_kinds import NoticeMail
from pbem.service.notifications.host_kinds import HostMail
from pbem.service.problems import about, require
from pbem.service.services import Services
from pbem.store.games import GameRow, Pace
from pbem.store.seats import Seat

MAX_HOURS = 24 * 60
MAX_REMINDERS = 6


class NewGame(Struct, frozen=True, forbid_unknown_fields=True):
    players: tuple[Guest, ...]
    rules: str = "standard"
    start: bool = False
    pace: Pace = Pace()
    title: str = DEFAULT_TITLE


def checked_title(name: str, rules: str | None = None) -> AnyTitle:
    require(name in titles(), "bad-title", known=", ".join(titles()))
    title = titles()[name]
    require(rules in (None, *title.rule_sets), "bad-rules", known=", ".join(title.rule_sets))
    return title


def check_size(title: AnyTitle, players: int) -> None:
    low, high = title.fewest_players, len(title.colours)
    require(low <= players <= high, "player-count", low=low, high=high)


def checked_size(title: AnyTitle, size: int | None) -> int:
    """Of a table that is yet to be filled. Without a size, it has all of the game's seats."""
    with about("size"):
        most = len(title.colours)
        return most if size is None else in_range(size, title.fewest_players, most)


def hours_from(text: str) -> tuple[int, ...]:
    """A list as people type it: `24, 72 168`."""
    return tuple(whole_number(each, 1, MAX_HOURS) for each in re.split(r"[\s,;]+", text) if each)


def checked_pace(pace: Pace) -> Pace:
    in_range(len(pace.reminder_hours), 0, MAX_REMINDERS)
    reminders = sorted({in_range(hour, 1, MAX_HOURS) for hour in pace.reminder_hours})
    return Pace(
        in_range(pace.turn_hours, 1, MAX_HOURS), tuple(reminders), pace.on_timeout, pace.free_undo
    )


def create_game(services: Services, plan: NewGame, first_accepts: bool = False) -> Table:
    """`first_accepts` is for a player who asks for the game, and so needs no invitation."""
    return open_game(services, plan, len(plan.players) if plan.start else int(first_accepts))


def open_game(services: Services, plan: NewGame, accepted: int, **details: Any) -> Table:
    """So many of the players, from the first, have said yes already. `details` are of its row."""
    title = checked_title(plan.title, plan.rules)
    check_size(title, len(plan.players))
    pace, secret = checked_pace(plan.pace), new_secret()
    setup = Setup(plan.rules, len(plan.players), services.components_for_new_games(title))
    first = seal(1, services.now(), commands.create(title, setup, secret), NO_HASH)
    with services.store.transaction():
        game = details.pop("id", None) or services.store.new_game_id()
        row = GameRow(game, services.now(), pace, secret, **details)
        services.store.games.add(row)
        services.store.application.append(row.id, [first])
        with lock_table(services, row.id) as table:
            table.advance_to(project(None, first))
            fill_table(table, plan.players, range(accepted))
            _start_if_ready(table, draw_seating=not plan.start)
            report_unreachable(table, table.seats)
    return table


def _start_if_ready(table: Table, draw_seating: bool = True) -> None:
    seats = table.seats
    if table.row.status != "inviting" or any(seat.status != "seated" for seat in seats):
        return
    draw_seating &= table.row.season is None  # a season shares out who goes first
    started = commands.start(table.aggregate, table.row.secret, draw_seating)
    for colour, place in zip(table.title.colours, started.seating, strict=False):
        seats[place].colour = colour
        table.services.store.seats.save(seats[place])
    append_event(table, started)


def accept(table: Table, seat: Seat, randomness: str = "") -> None:
    require(table.running, "game-over")
    require(seat.status == "invited")
    seat.status = "seated"
    if table.row.status == "inviting" and randomness.strip() and _may_add(table, seat):
        seat.addition = digest_of_words(randomness)
        append_event(table, RandomnessAdded(seat.place, seat.addition))
    table.services.store.seats.save(seat)
    if table.row.status == "playing":
        table.notify_players(NoticeMail("joined", seat.id), but=seat)
    if table.is_away(seat):
        announce_absence(table, seat)
    if table.prompt_of(seat):
        open_turn(table)
    _start_if_ready(table)


def _may_add(table: Table, seat: Seat) -> bool:
    """Once for each place, or a host could replace a player to try another deal."""
    return not any(each.addition for each in table.all_seats if each.place == seat.place)


def decline(table: Table, seat: Seat) -> None:
    require(table.running, "game-over")
    require(seat.status == "invited")
    seat.status = "declined"
    if table.row.status == "playing":
        reassign_seat(table, seat, BOT, "unanswered")
        return
    seat.since = table.services.now()
    table.services.store.seats.save(seat)
    if table.row.season:  # its seat is forfeited at the next tick, with nothing to decide
        return
    table.notify_players(NoticeMail("declined", seat.id))
    table.notify_host(HostMail("declined", seat.person))


def replace_player(table: Table, seat: Seat, guest: Guest, why: SeatChange) -> None:
    reassign_seat(table, seat, guest, why)
    _start_if_ready(table)
