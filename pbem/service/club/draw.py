"""Seating a round, so that opponents repeat as little as possible and going first is shared."""

import random
from collections import Counter
from collections.abc import Callable
from itertools import combinations
from math import ceil

_SWAPS = 40_000
_REPEAT = 10  # what meeting again costs, where a table at which all have gone first costs 1


def table_sizes(players: int, size: int, fewest: int = 2) -> list[int]:
    """As even as can be. A table is larger than `size` where another would be under `fewest`."""
    tables = min(ceil(players / size), players // fewest)
    return [players // tables + (number < players % tables) for number in range(tables)]


def draw_round(
    players: list[str], size: int, earlier: list[list[str]], rng: random.Random, fewest: int = 2
) -> list[list[str]]:
    """Each table, earlier or new, is in its order of play."""
    met = Counter(frozenset(pair) for table in earlier for pair in combinations(table, 2))
    firsts = Counter(table[0] for table in earlier)
    lateness = Counter[str]()
    for table in earlier:
        lateness.update({player: place for place, player in enumerate(table)})
    fewest_firsts = min(firsts[player] for player in players)

    def cost(table: list[str]) -> int:
        repeats = sum(met[frozenset(pair)] ** 2 for pair in combinations(table, 2))
        return _REPEAT * repeats + min(firsts[player] for player in table) - fewest_firsts

    waiting = rng.sample(players, len(players))
    sizes = table_sizes(len(players), size, fewest)
    tables = [[waiting.pop() for _ in range(each)] for each in sizes]
    _improve(tables, cost, rng)
    return [sorted(table, key=lambda each: (firsts[each], -lateness[each])) for table in tables]


def _improve(tables: list[list[str]], cost: Callable[[list[str]], int], rng: random.Random) -> None:
    """Swap players between tables. Now and then a worse swap is taken, to leave a dead end."""
    costs = [cost(table) for table in tables]
    best, best_tables = sum(costs), [list(table) for table in tables]
    for _ in range(_SWAPS if len(tables) > 1 else 0):
        if best == 0:
            break
        one = rng.choices(range(len(tables)), costs)[0]
        other = (one + rng.randrange(1, len(tables))) % len(tables)
        first, second = list(tables[one]), list(tables[other])
        here, there = rng.randrange(len(first)), rng.randrange(len(second))
        first[here], second[there] = second[there], first[here]
        new = cost(first), cost(second)
        if sum(new) <= costs[one] + costs[other] or rng.random() < 0.002:
            tables[one], tables[other], (costs[one], costs[other]) = first, second, new
            if sum(costs) < best:
                best, best_tables = sum(costs), [list(table) for table in tables]
    tables[:] = best_tables
