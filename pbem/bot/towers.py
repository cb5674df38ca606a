"""What a tower seems to be heading for."""

from collections.abc import Mapping
from math import exp
from typing import TypeAlias

from pbem.bot.weights import Weights
from pbem.rules.state import Game

# For each claimed section from the base up: its owner, whether it is complete, and its ornament.
Plots: TypeAlias = tuple[tuple[str, bool, str | None], ...]


def likely_points(game: Game, plots: Plots, weights: Weights) -> dict[str, float]:
    shares: dict[str, float] = {}
    value = 0.0
    for owner, complete, ornament in plots:
        share = 1 if complete else weights.claim_share
        shares[owner] = shares.get(owner, 0) + share
        value += 2 * share
        if ornament:
            shares[ornament] = shares.get(ornament, 0) + 1
            value += 1
    value *= weights.towers
    risk = weights.overtaken if game.rules.penalises_unfinished else 0
    drop = 3 if len(game.players) == 2 and game.rules.two_player_towers else 2
    return {
        colour: value / drop ** _likely_place(shares, colour) - risk * _threats(plots, colour)
        for colour in shares
    }


def _likely_place(shares: Mapping[str, float], colour: str) -> float:
    """Counted from 0. A narrow lead may yet be lost, so it is only part of a place."""
    own = shares[colour]
    return sum(1 / (1 + exp(2 * (own - shares[rival]))) for rival in shares if rival != colour)


def _threats(plots: Plots, colour: str) -> int:
    """How often a rival may yet finish a section above an unfinished one of this player."""
    unfinished = [owner for owner, complete, _ in plots if not complete]
    return sum(
        above != colour
        for level, owner in enumerate(unfinished)
        if owner == colour
        for above in unfinished[level:]
    )
