"""The game's fixed vocabulary, and sums of goods."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

COLOURS = ("red", "blue", "green", "yellow")
DICE = (*COLOURS, "white")
WHITE_SLOTS = ("white1", "white2")
SLOTS = (*COLOURS, *WHITE_SLOTS)
GEMS = ("emerald", "amethyst")
MATERIALS = ("wood", "brick", "stone", "gold", *GEMS)
TOKENS = (*MATERIALS, "rubles", "recognition")
GUILDS = ("craftsmen", "teamsters", "merchants", "clergy")
SECTION_KINDS = ("base", "middle", "dome")
SPACES = range(1, 9)

# Amounts by kind: a material, `rubles`, `recognition`, `prestige` or `deliveries`.
# An amount of zero is left out.
Goods: TypeAlias = Mapping[str, int]


def goods(**amounts: int) -> Goods:
    return {kind: amount for kind, amount in amounts.items() if amount}


def tally(kinds: Iterable[str]) -> Goods:
    counts: dict[str, int] = {}
    for kind in kinds:
        counts[kind] = counts.get(kind, 0) + 1
    return counts


def plus(first: Goods, second: Goods, times: int = 1) -> Goods:
    total = dict(first)
    for kind, amount in second.items():
        if left := total.get(kind, 0) + amount * times:
            total[kind] = left
        else:
            total.pop(kind, None)
    return total


def minus(first: Goods, second: Goods) -> Goods:
    return plus(first, second, -1)


def materials_in(amounts: Goods) -> Goods:
    return {kind: amount for kind, amount in amounts.items() if kind in MATERIALS}


def spread(materials: Goods) -> tuple[str, ...]:
    """One entry a unit, in the order of `MATERIALS`."""
    units: tuple[str, ...] = ()
    for kind in MATERIALS:
        if kind in materials:
            units += (kind,) * materials[kind]
    return units
