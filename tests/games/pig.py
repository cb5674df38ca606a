"""Setting up and playing the example game."""

from pathlib import Path

from pbem.service.games.starting import NewGame, create_game
from tests.support.harness import guest

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "pig"


def new_pig(site, *names, start=True):
    players = tuple(map(guest, names or ("Anna", "Boris")))
    return create_game(site.services, NewGame(players, start=start, title="pig")).row.id


def good_move(site, game):
    return "hold" if site.table(game).aggregate.position.at_stake >= 17 else "roll"


def finish(site, game):
    while site.table(game).running:
        site.move(game, good_move(site, game))


def roll_until_points_are_at_stake(site, game):
    while not site.table(game).aggregate.position.at_stake:
        site.move(game, "roll")


def the(kind, letters):
    (letter,) = (each for each in letters if each.kind == kind)
    return letter


def moves_of(site, game):
    return [each.event.move for each in site.table(game).entries() if hasattr(each.event, "move")]
