"""What a run of effects comes to."""

from collections.abc import Sequence

from pbem.rules import effects as fx
from pbem.rules.goods import Goods, plus


def sums(effects: Sequence[fx.Effect]) -> tuple[Goods, Goods]:
    """What is paid, and what is gained."""
    paid: Goods = {}
    gained: Goods = {}
    for effect in effects:
        if isinstance(effect, fx.Exchange) and not isinstance(effect, fx.BuildBegun):
            paid, gained = plus(paid, effect.paid), plus(gained, effect.gained)
    return paid, gained


def missed(effects: Sequence[fx.Effect]) -> Goods:
    lost: Goods = {}
    for effect in effects:
        if isinstance(effect, fx.Exchange):
            lost = plus(lost, effect.missed)
    return lost


def points_of(effects: Sequence[fx.Effect]) -> Goods:
    _, gained = sums(effects)
    return {kind: gained[kind] for kind in ("recognition", "prestige") if kind in gained}
