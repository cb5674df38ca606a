"""Positions and whole games to test with."""

import json
import random
from pathlib import Path

from msgspec.structs import replace

from pbem.notation.moves import Move, continuations, draft, play
from pbem.notation.writing import write_move
from pbem.resources import SHIPPED_COMPONENTS
from pbem.rules import steps
from pbem.rules.component_checks import components_from
from pbem.rules.goods import tally
from pbem.rules.market import landing
from pbem.rules.rulesets import rules_named
from pbem.rules.setup import Deal, Site, begin, deal
from pbem.rules.state import Die, Workshop
from pbem.textfiles import read_toml

COMPONENTS = components_from(read_toml(SHIPPED_COMPONENTS))
FIXTURES = Path(__file__).parents[1] / "fixtures"
WORKED_GAMES = sorted((FIXTURES / "games").glob("*.jsonl"))


def worked_game(path):
    """The first position, the lines of play, and the last state as the API gives it."""
    first, *lines, last = map(json.loads, path.read_text().splitlines())
    start = first["start"]
    dealt = Deal(
        tokens=tuple(space["token"] for space in start["market"]),
        dice={
            die: Die(number, pips)
            for number, space in enumerate(start["market"], 1)
            for die, pips in space["dice"].items()
        },
        guilds=tuple(start["guilds"]),
        towers=tuple(
            tuple(Site(each["card"], each["tile"]) for each in tower)
            for tower in start["towers"].values()
        ),
    )
    game = begin(COMPONENTS, rules_named(first["rules"]), len(start["players"]), dealt)
    return game, lines, last["end"]


def new_game(seed=0, players=2, rules="standard"):
    dealt = deal(COMPONENTS, players, random.Random(seed).randrange)
    return begin(COMPONENTS, rules_named(rules), players, dealt)


def position(players=2, rules="standard", guild="clergy-1", sections=None, dice=None, **seats):
    """A known board. Spaces 1 to 8 yield wood, brick, stone, gold, emerald, amethyst, rubles and
    recognition. Red, blue, green, yellow and white show 1 and land on 1 to 5. `guild` lies on 1-2.
    Towers A (5 high) and B (2) need 3 brick at the base and 3 wood in each middle.

    `sections` maps a name to "blue", "blue complete" or "blue complete red" (red's ornament).
    """
    middle = Site("middle-1", "wood-1")
    base, dome = Site("base-5", "red-die-1"), Site("dome-1", "rubles-1")
    dealt = Deal(
        tokens=("wood", "brick", "stone", "gold", "emerald", "amethyst", "rubles", "recognition"),
        dice={"red": Die(8, 1), "blue": Die(1, 1), "green": Die(2, 1)}
        | {"yellow": Die(3, 1), "white": Die(4, 1)}
        | {die: Die(*at) for die, at in (dice or {}).items()},
        guilds=(guild, "craftsmen-2", "teamsters-1", "merchants-1"),
        towers=((base, middle, middle, middle, dome), (base, dome), (base, middle, dome)),
    )
    game = begin(COMPONENTS, rules_named(rules), players, dealt)
    built = dict(game.sections)
    for name, text in (sections or {}).items():
        owner, complete, ornament = [*text.split(), None, None][:3]
        built[name] = replace(
            built[name], owner=owner, tile=None, complete=bool(complete), ornament=ornament
        )
    seated = {
        colour: replace(each, **seats.get(colour, {})) for colour, each in game.players.items()
    }
    return replace(game, sections=built, players=seated)


def holding(materials="", face_up=None, **more):
    workshops = {slot: Workshop(tile, True) for slot, tile in (face_up or {}).items()}
    return {"inventory": tally(materials.split()), "workshops": workshops, **more}


_EAGERNESS = {steps.Build: 60, steps.Decorate: 20, steps.Claim: 4, steps.MoveDie: 4, steps.End: 3}


def random_move(game, rng):
    """The text of a legal move, built from offered steps, with a taste for building."""
    so_far = draft(game, "")
    while options := continuations(game, so_far):
        kinds = list(dict.fromkeys(map(type, options)))
        weights = [_EAGERNESS.get(kind, 0.2 if kind in _WASTEFUL else 2) for kind in kinds]
        kind = rng.choices(kinds, weights)[0]
        alike = [step for step in options if type(step) is kind]
        step = alike[0] if kind in _BEST_FIRST and rng.random() < 0.8 else rng.choice(alike)
        if kind is steps.MoveDie and rng.random() < 0.8:
            step = _most_useful(so_far.after, alike, rng)
        so_far = draft(game, write_move((*so_far.steps, step)))
        if kind is steps.Reroll and rng.random() < 0.7:
            break
    return so_far.notation


_WASTEFUL = (steps.Cash, steps.Reroll)
_BEST_FIRST = (steps.Build, steps.Take)


def _most_useful(game, moves, rng):
    own = [each for each in game.sections.values() if each.owner == game.to_move]
    wanted = {kind for each in own for kind in game.needs(each)} if game.mover.room else set()
    useful = [step for step in moves if game.token_at(landing(game, step)) in wanted]
    return min(useful, key=lambda step: step.extra) if useful else rng.choice(moves)


def random_game(seed, players=2, rules="standard"):
    """Yields each position and the `Move` played in it, to the end of the game."""
    rng = random.Random(seed)
    game = new_game(seed, players, rules)
    while not game.result:
        move: Move = play(game, random_move(game, rng), lambda die: rng.randint(1, 6))
        yield game, move
        game = move.after
