"""The rule sets and their versions, each a row of switches.

To change a rule, add a switch and a version. Never edit a released row: logs name it.
"""

from msgspec import Struct


class Rules(Struct, frozen=True):
    name: str
    version: int
    prestige_for_like_gems: int
    penalises_unfinished: bool
    cashes_any_amount: bool
    two_player_towers: bool


RULES = [
    Rules(
        "standard",
        version=1,
        prestige_for_like_gems=2,
        penalises_unfinished=True,
        cashes_any_amount=True,
        two_player_towers=True,
    ),
    Rules(
        "simple",
        version=1,
        prestige_for_like_gems=3,
        penalises_unfinished=False,
        cashes_any_amount=False,
        two_player_towers=False,
    ),
]
RULE_SETS = tuple(dict.fromkeys(each.name for each in RULES))


def rules_named(name: str, version: int | None = None) -> Rules:
    """That version of a rule set, or its latest. Raises `LookupError` if there is none."""
    for rules in reversed(RULES):
        if rules.name == name and version in (None, rules.version):
            return rules
    raise LookupError(f"no rules named {name!r} in version {version}")
