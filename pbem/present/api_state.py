"""A game's state as the API gives it."""

from contextlib import suppress
from typing import Any

from pbem.games.interface import AnyTitle
from pbem.games.values import Result
from pbem.log.chain import iso_time
from pbem.log.events import GameCreated
from pbem.service.games.table import Table
from pbem.service.games.timetable import awaited, timetable_of
from pbem.service.people.tokens import seat_token
from pbem.store.application import DamagedGame
from pbem.store.seats import Seat


def table_state(table: Table, you: str | None, draft: Any = None) -> dict[str, Any]:
    """With `draft`, that position is shown in place of the stored one."""
    aggregate, title = table.aggregate, table.title
    state: dict[str, Any] = {
        "game": table.row.id,
        "prompt": aggregate.prompt,
        "you": you,
        "status": aggregate.status,
        "title": title.name,
        "rules": aggregate.rules,
        "head": aggregate.head,
        "deadline": iso_time(timetable_of(table).deadline) if awaited(table) else None,
        "components": title.components_state(aggregate.components),
        "scores": table.result and table.result.scores,
    }
    game = aggregate.game if draft is None else draft
    if game is None:
        invited = [{"name": seat.name, "status": seat.status} for seat in table.seats]
        return state | {"to_move": None, "result": None, "invited": invited}
    state |= {"turn_number": aggregate.turn_number} | position_state(title, game)
    seats = {seat.colour: seat for seat in table.seats}
    for player in state["players"]:
        seat = seats[player["colour"]]
        player |= {"name": seat.name, "bot": seat.person is None}
    if aggregate.ending:
        state |= {"status": "ended", "to_move": None}
    if aggregate.decided:
        state |= {"status": "finished", "to_move": None, "result": table.result}
    return state


def position_state(title: AnyTitle, position: Any) -> dict[str, Any]:
    to_move, own = title.to_move(position), title.state(position)
    # Scoring may be slow, and a running game that lists its own players has no use for it.
    scores = {} if to_move and "players" in own else title.scores(position)
    return {
        "status": "playing" if to_move else "finished",
        "to_move": to_move,
        "players": [{"colour": colour} for colour in title.colours if colour in scores],
        "result": None if to_move else Result(scores, title.winners(position)),
        **own,
    }


def creation(table: Table, with_seats: bool) -> dict[str, Any]:
    """The answer to a new game. It has tokens only if the host vouched for everyone."""
    seats = [{"colour": seat.colour, "token": _api_token(table, seat)} for seat in table.seats]
    return {"game": table.row.id} | ({"seats": seats} if with_seats else {})


def listing(table: Table) -> dict[str, Any]:
    """Only someone who has accepted their seat has a token."""
    row, season = table.row, table.services.store.seasons.get(table.row.season)
    players = [
        {
            "colour": seat.colour,
            "name": seat.name,
            "token": _api_token(table, seat) if seat.status == "seated" else None,
        }
        for seat in table.seats
    ]
    in_season = {"season": season.name if season else None, "round": row.round}
    about = {"game": row.id, "title": _title_of(table), "status": row.status}
    return {**about, **in_season, "players": players}


def _title_of(table: Table) -> str | None:
    """The first event names it, so nothing is replayed. It is None if that event is damaged."""
    with suppress(DamagedGame):
        for first in table.entries(0, 1):
            return first.event.title_name if isinstance(first.event, GameCreated) else None
    return None


def _api_token(table: Table, seat: Seat) -> str | None:
    person = table.person(seat)
    return seat_token(table.services, "api", seat, person) if person else None
