"""A game's state as the API gives it."""

from typing import Any

from msgspec.structs import asdict

from pbem.log.chain import iso_time
from pbem.rules.goods import SPACES
from pbem.rules.state import Game, Section
from pbem.service.games.table import Table
from pbem.service.games.timetable import awaited, timetable_of
from pbem.service.people.tokens import seat_token
from pbem.store.seats import Seat


def table_state(table: Table, you: str | None, draft: Game | None = None) -> dict[str, Any]:
    """With `draft`, that position is shown in place of the stored one."""
    aggregate = table.aggregate
    state: dict[str, Any] = {
        "game": table.row.id,
        "prompt": aggregate.prompt,
        "you": you,
        "status": aggregate.status,
        "rules": aggregate.rules,
        "head": aggregate.head,
        "deadline": iso_time(timetable_of(table).deadline) if awaited(table) else None,
        "components": aggregate.components.as_json,
        "scores": table.result and {colour: s.total for colour, s in table.result.scores.items()},
    }
    game = draft or aggregate.game
    if game is None:
        invited = [{"name": seat.name, "status": seat.status} for seat in table.seats]
        return state | {"to_move": None, "result": None, "invited": invited}
    state |= position_state(game)
    seats = {seat.colour: seat for seat in table.seats}
    for player in state["players"]:
        seat = seats[player["colour"]]
        player |= {"name": seat.name, "bot": seat.person is None}
    if aggregate.ending:
        state |= {"status": "ended", "to_move": None}
    return state


def position_state(game: Game) -> dict[str, Any]:
    return {
        "status": "finished" if game.result else "playing",
        "to_move": None if game.result else game.to_move,
        "turn": game.turn,
        "turn_number": game.turn_number,
        "end_triggered_by": game.end_triggered_by,
        "guilds": game.guilds,
        "market": [
            {"token": game.token_at(space), "dice": game.pips_at(space)} for space in SPACES
        ],
        "players": [asdict(player) for player in game.players.values()],
        "towers": {name: list(map(_section, tower)) for name, tower in game.towers.items()},
        "result": game.result
        and {
            "scores": {colour: score.total for colour, score in game.result.scores.items()},
            "winners": game.result.winners,
        },
    }


def _section(section: Section) -> dict[str, Any]:
    return {
        "card": section.card,
        "tile": section.tile,
        "owner": section.owner,
        "delivered": section.delivered,
        "complete": section.complete,
        "ornament": section.ornament,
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
    return {"game": row.id, "status": row.status, **in_season, "players": players}


def _api_token(table: Table, seat: Seat) -> str | None:
    person = table.person(seat)
    return seat_token(table.services, "api", seat, person) if person else None
