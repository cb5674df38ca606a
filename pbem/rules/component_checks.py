"""Refuse a component set that cannot make a game."""

from collections.abc import Mapping
from itertools import pairwise

from pbem.rules.components import Components, GuildAction, Plan, Price, Reward
from pbem.rules.goods import GUILDS, MATERIALS, SECTION_KINDS, SLOTS, TOKENS
from pbem.rules.state import BANNERS
from pbem.validation import Invalid, convert


def components_from(data: object) -> Components:
    """Raises `Invalid`, which names the key of the first mistake."""
    components = convert(data, Components)
    _check_tables(components)
    _check_cards(components)
    _check_tiles(components)
    for players, plans in components.plans.items():
        for index, plan in enumerate(plans):
            _check_plan(components, plan, int(players), f"plans.{players}[{index}]")
    for guild, cards in components.guilds.items():
        for name, card in cards.items():
            for letter in "ab":
                _check_action(card.action(letter), f"guilds.{guild}.{name}.{letter}")
    return components


def _check_tables(components: Components) -> None:
    required = {
        "supply": MATERIALS,
        "market": TOKENS,
        "workshops": SLOTS,
        "plans": ("2", "3", "4"),
        "cards": SECTION_KINDS,
        "guilds": GUILDS,
    }
    for table, keys in required.items():
        for key in keys:
            if getattr(components, table).get(key) in (None, (), {}):
                raise Invalid(f"{table}.{key}", "is missing or empty")
    if any(earlier >= later for earlier, later in pairwise(components.track.marks)):
        raise Invalid("track.marks", "each mark must lie further on than the one before")
    _check_distinct_names("cards", components.cards)
    _check_distinct_names("guilds", components.guilds)


def _check_distinct_names(table: str, groups: Mapping[str, Mapping[str, object]]) -> None:
    seen: set[str] = set()
    for group, names in groups.items():
        for name in names:
            if name in seen:
                raise Invalid(f"{table}.{group}.{name}", "another card has this name")
            seen.add(name)


def _check_cards(components: Components) -> None:
    for kind, cards in components.cards.items():
        for name, card in cards.items():
            key = f"cards.{kind}.{name}.cost"
            if sum(card.cost.values()) > 8:
                raise Invalid(key, "a card may need 8 materials at most")
            for material, amount in card.cost.items():
                if amount > components.supply[material]:
                    raise Invalid(f"{key}.{material}", f"is more than supply.{material}")


def _check_tiles(components: Components) -> None:
    for name, tile in components.tiles.items():
        if bool(tile.gives) == bool(tile.die):
            raise Invalid(f"tiles.{name}", "needs either `gives` or `die`")


def _check_plan(components: Components, plan: Plan, players: int, key: str) -> None:
    sections, towers = sum(plan), len(plan)
    if sections <= (BANNERS - 1) * players:
        raise Invalid(key, f"with {sections} sections, nobody may get the six that end the game")
    needed = {"base": towers, "dome": towers, "middle": sections - 2 * towers}
    for kind, count in needed.items():
        if count > (there := len(components.cards[kind])):
            raise Invalid(key, f"needs {count} cards, and cards.{kind} has {there}")
    if sections > (tiles := len(components.tiles_for(players))):
        raise Invalid(key, f"needs {sections} tiles, and `tiles` has {tiles} for {players} players")


def _check_action(action: GuildAction, key: str) -> None:
    if action.get == Reward():
        raise Invalid(f"{key}.get", "gives nothing")
    for side, terms in (("pay", action.pay), ("get", action.get)):
        if terms.mix == "different" and terms.materials > len(set(terms.of)):
            raise Invalid(f"{key}.{side}.of", "has too few kinds to be all different")
    if action.repeat and _profits_for_ever(action.pay, action.get):
        raise Invalid(f"{key}.repeat", "would give endless rubles or points")


def _profits_for_ever(pay: Price, get: Reward) -> bool:
    profit = get.rubles > pay.rubles or get.recognition > 0 or get.prestige > 0
    return profit and get.rubles >= pay.rubles and get.materials == pay.materials
