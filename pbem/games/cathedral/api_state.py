"""The game's own keys of the API's state."""

from typing import Any

from msgspec.structs import asdict

from pbem.rules.goods import SPACES
from pbem.rules.state import Game, Section


def position_state(game: Game) -> dict[str, Any]:
    return {
        "turn": game.turn,
        "turn_number": game.turn_number,
        "end_triggered_by": game.end_triggered_by,
        "guilds": game.guilds,
        "market": [
            {"token": game.token_at(space), "dice": game.pips_at(space)} for space in SPACES
        ],
        "players": [asdict(player) for player in game.players.values()],
        "towers": {name: list(map(_section, tower)) for name, tower in game.towers.items()},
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
