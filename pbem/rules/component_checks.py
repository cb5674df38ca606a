"""Refuse a component set that cannot make a game."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from pbem.rules.components import Components, GuildAction, Plan, Price, Reward
from pbem.rules.goods import GUILDS, MATERIALS, SECTION_KINDS, SLOTS, TOKENS
from pbem.rules.state import BANNERS
from pbem.validation import Invalid, convert


class Unplayable(Invalid):
    """`fault` names the kind of mistake, for those who word it themselves."""

    def __init__(self, key: str, fault: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key, self.fault = key, fault


def components_from(data: object) -> Components:
    """Raises `Invalid`, which names the key of the first mistake."""
    components = convert(data, Components)
    for mistake in mistakes_in(components):
        raise mistake
    return components


def mistakes_in(components: Components) -> Iterator[Unplayable]:
    if missing := list(_missing_tables(components)):
        yield from missing
        return
    yield from _check_tables(components)
    yield from _check_cards(components)
    yield from _check_tiles(components)
    for players, plans in components.plans.items():
        for index, plan in enumerate(plans):
            yield from _check_plan(components, plan, int(players), f"plans.{players}[{index}]")
    for guild, cards in components.guilds.items():
        for name, card in cards.items():
            for letter in "ab":
                yield from _check_action(card.action(letter), f"guilds.{guild}.{name}.{letter}")


def _missing_tables(components: Components) -> Iterator[Unplayable]:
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
                yield Unplayable(f"{table}.{key}", "missing", "is missing or empty")


def _check_tables(components: Components) -> Iterator[Unplayable]:
    if any(earlier >= later for earlier, later in pairwise(components.track.marks)):
        yield Unplayable(
            "track.marks", "marks", "each mark must lie further on than the one before"
        )
    yield from _check_distinct_names("cards", components.cards)
    yield from _check_distinct_names("guilds", components.guilds)


def _check_distinct_names(
    table: str, groups: Mapping[str, Mapping[str, object]]
) -> Iterator[Unplayable]:
    seen: set[str] = set()
    for group, names in groups.items():
        for name in names:
            if name in seen:
                yield Unplayable(f"{table}.{group}.{name}", "name", "another card has this name")
            seen.add(name)


def _check_cards(components: Components) -> Iterator[Unplayable]:
    for kind, cards in components.cards.items():
        for name, card in cards.items():
            key = f"cards.{kind}.{name}.cost"
            if sum(card.cost.values()) > 8:
                yield Unplayable(key, "cost", "a card may need 8 materials at most")
            for material, amount in card.cost.items():
                if amount > components.supply[material]:
                    yield Unplayable(
                        f"{key}.{material}", "supply", f"is more than supply.{material}"
                    )


def _check_tiles(components: Components) -> Iterator[Unplayable]:
    for name, tile in components.tiles.items():
        if bool(tile.gives) == bool(tile.die):
            yield Unplayable(f"tiles.{name}", "tile", "needs either `gives` or `die`")


def _check_plan(components: Components, plan: Plan, players: int, key: str) -> Iterator[Unplayable]:
    sections, towers = sum(plan), len(plan)
    if sections <= (BANNERS - 1) * players:
        yield Unplayable(
            key,
            "few-sections",
            f"with {sections} sections, nobody may get the six that end the game",
        )
    needed = {"base": towers, "dome": towers, "middle": sections - 2 * towers}
    for kind, count in needed.items():
        if count > (there := len(components.cards[kind])):
            yield Unplayable(key, "few-cards", f"needs {count} cards, and cards.{kind} has {there}")
    if sections > (tiles := len(components.tiles_for(players))):
        yield Unplayable(
            key,
            "few-tiles",
            f"needs {sections} tiles, and `tiles` has {tiles} for {players} players",
        )


def _check_action(action: GuildAction, key: str) -> Iterator[Unplayable]:
    if action.get == Reward():
        yield Unplayable(f"{key}.get", "nothing", "gives nothing")
    for side, terms in (("pay", action.pay), ("get", action.get)):
        if terms.mix == "different" and terms.materials > len(set(terms.of)):
            yield Unplayable(f"{key}.{side}.of", "kinds", "has too few kinds to be all different")
    if action.repeat and _profits_for_ever(action.pay, action.get):
        yield Unplayable(f"{key}.repeat", "endless", "would give endless rubles or points")


def _profits_for_ever(pay: Price, get: Reward) -> bool:
    profit = get.rubles > pay.rubles or get.recognition > 0 or get.prestige > 0
    return profit and get.rubles >= pay.rubles and get.materials == pay.materials
