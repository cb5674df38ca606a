"""The final count, which can be made of any position."""

from collections.abc import Sequence
from itertools import groupby

from pbem.rules.cathedral import completed_by
from pbem.rules.goods import tally
from pbem.rules.state import Game, Player, Result, Score, Section
from pbem.rules.track import marks_reached

LEFTOVERS_PER_POINT = 5


def tower_value(tower: Sequence[Section]) -> int:
    return sum(2 + (section.ornament is not None) for section in tower if section.complete)


def tower_points(game: Game, tower: Sequence[Section]) -> dict[str, int]:
    """The points of each player who has a share in the tower."""
    built = [section for section in tower if section.complete]
    shares = tally(colour for each in built for colour in (each.owner, each.ornament) if colour)
    ranking = sorted(shares, key=shares.__getitem__, reverse=True)
    ties = [list(tied) for _, tied in groupby(ranking, key=shares.__getitem__)]
    value = tower_value(tower)
    if len(game.players) == 2 and game.rules.two_player_towers:
        prizes = [0, 0] if len(ties) < len(ranking) else [value, value // 3]
    else:
        prizes = [value // 2**place for place in range(len(ranking))]
    points: dict[str, int] = {}
    for tied in ties:
        filled = prizes[len(points) : len(points) + len(tied)]
        points |= dict.fromkeys(tied, sum(filled) // len(tied))
    return points


def score(game: Game) -> Result:
    towers = {name: tower_points(game, tower) for name, tower in game.towers.items()}
    scores = {colour: _score(game, player, towers) for colour, player in game.players.items()}
    standing = {colour: (scores[colour].total, *_tie_break(game, colour)) for colour in scores}
    best = max(standing.values())
    return Result(scores, tuple(colour for colour in scores if standing[colour] == best))


def _score(game: Game, player: Player, towers: dict[str, dict[str, int]]) -> Score:
    track = marks_reached(game.components.track, player.position)
    leftovers = (player.rubles + sum(player.inventory.values())) // LEFTOVERS_PER_POINT
    own = {name: points.get(player.colour, 0) for name, points in towers.items()}
    return Score(track, leftovers, own, track + leftovers + sum(own.values()))


def _tie_break(game: Game, colour: str) -> tuple[int, int]:
    ornaments = sum(section.ornament == colour for section in game.sections.values())
    return completed_by(game, colour), ornaments
