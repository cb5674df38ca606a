"""Dealing a game. Logs are checked against the order of these draws, so keep it."""

from collections.abc import Callable, Iterable
from string import ascii_uppercase
from typing import TypeAlias, TypeVar

from msgspec import Struct

from pbem.rules.components import Components
from pbem.rules.goods import COLOURS, DICE, GUILDS, SECTION_KINDS, SPACES, TOKENS
from pbem.rules.rulesets import Rules
from pbem.rules.state import BANNERS, Die, Game, Player, Section

T = TypeVar("T")

# Gives a whole number from 0 up to, but not including, its argument.
Draw: TypeAlias = Callable[[int], int]

ORNAMENTS = {"door": 1, "arch": 2, "cross": 1}


class Site(Struct, frozen=True, forbid_unknown_fields=True):
    card: str
    tile: str


class Deal(Struct, frozen=True, forbid_unknown_fields=True):
    """All that chance decides before the first turn."""

    tokens: tuple[str, ...]
    dice: dict[str, Die]
    guilds: tuple[str, ...]
    towers: tuple[tuple[Site, ...], ...]


def shuffled(items: Iterable[T], draw: Draw) -> list[T]:
    """Draw the items one by one from those that are left."""
    left = list(items)
    return [left.pop(draw(len(left))) for _ in range(len(left))]


def roll_die(draw: Draw) -> int:
    return draw(6) + 1


def deal(components: Components, players: int, draw: Draw) -> Deal:
    tokens = shuffled(TOKENS, draw)
    first = tokens.index("recognition")
    dice = {
        die: Die((first + offset) % len(SPACES) + 1, roll_die(draw))
        for offset, die in enumerate(shuffled(DICE, draw))
    }
    cards = [shuffled(sorted(components.guilds[guild]), draw)[0] for guild in GUILDS]
    guilds = shuffled(cards, draw)
    return Deal(tuple(tokens), dice, tuple(guilds), _deal_towers(components, players, draw))


def _deal_towers(components: Components, players: int, draw: Draw) -> tuple[tuple[Site, ...], ...]:
    plans = components.plans[str(players)]
    plan = plans[draw(len(plans))]
    decks = {kind: iter(shuffled(sorted(components.cards[kind]), draw)) for kind in SECTION_KINDS}
    tiles = iter(shuffled(components.tiles_for(players), draw))
    return tuple(
        tuple(Site(next(decks[kind]), next(tiles)) for kind in kinds_in_tower(height))
        for height in plan
    )


def kinds_in_tower(height: int) -> list[str]:
    return ["base", *["middle"] * (height - 2), "dome"]


def begin(components: Components, rules: Rules, players: int, dealt: Deal) -> Game:
    seats = {
        colour: Player(colour, components.track.start, rubles, BANNERS, {}, ORNAMENTS, {})
        for colour, rubles in zip(COLOURS[:players], components.starting_rubles, strict=False)
    }
    sections = [
        Section(tower, level, kind, site.card, site.tile, delivered={})
        for tower, sites in zip(ascii_uppercase, dealt.towers, strict=False)
        for level, (site, kind) in enumerate(zip(sites, kinds_in_tower(len(sites)), strict=True), 1)
    ]
    by_name = {section.name: section for section in sections}
    return Game(
        components, rules, dealt.guilds, dealt.tokens, dealt.dice, seats, by_name, COLOURS[0]
    )
