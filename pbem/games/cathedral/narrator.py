"""The names of the game's things, in one reader's language."""

from collections.abc import Mapping
from functools import cache, lru_cache

from pbem.rules.goods import DICE, TOKENS, Goods
from pbem.translator import Translator

_GOODS_ORDER = (*TOKENS, "prestige", "deliveries")


@cache
def narrator(words: Translator) -> "Narrator":
    return words if isinstance(words, Narrator) else Narrator(words.language, words.catalogue)


class Narrator(Translator):
    def goods(self, amounts: Goods) -> str:
        """As the object of a verb: (takes) `2 wood and 1 ruble`."""
        return self._goods(frozenset(amounts.items()))

    @lru_cache(maxsize=1024)  # noqa: B019  (a narrator lives as long as the process)
    def _goods(self, pairs: frozenset[tuple[str, int]]) -> str:
        amounts = dict(pairs)
        listed = [self.amount(kind, amounts[kind]) for kind in _GOODS_ORDER if amounts.get(kind)]
        return self.all_of(listed) if listed else self._("nothing")

    @lru_cache(maxsize=256)  # noqa: B019
    def amount(self, kind: str, n: int) -> str:
        # Translators: these are objects of verbs such as "takes", "pays" and "needs"
        return {
            "wood": self.ngettext("{n} wood", "{n} wood", n),
            "brick": self.ngettext("{n} brick", "{n} bricks", n),
            "stone": self.ngettext("{n} stone", "{n} stone", n),
            "gold": self.ngettext("{n} gold", "{n} gold", n),
            "emerald": self.ngettext("{n} emerald", "{n} emeralds", n),
            "amethyst": self.ngettext("{n} amethyst", "{n} amethysts", n),
            "rubles": self.ngettext("{n} ruble", "{n} rubles", n),
            "recognition": self.ngettext("{n} recognition", "{n} recognition", n),
            "prestige": self.ngettext("{n} prestige", "{n} prestige", n),
            "deliveries": self.ngettext("{n} delivery", "{n} deliveries", n),
        }[kind]

    def good(self, kind: str) -> str:
        """As a label."""
        return {
            "wood": self._("wood"),
            "brick": self._("brick"),
            "stone": self._("stone"),
            "gold": self._("gold"),
            "emerald": self._("emerald"),
            "amethyst": self._("amethyst"),
            "rubles": self._("rubles"),
            "recognition": self._("recognition"),
            "prestige": self._("prestige"),
            "deliveries": self._("deliveries"),
        }[kind]

    def colour(self, colour: str) -> str:
        """As a label."""
        return {
            "red": self._("red"),
            "blue": self._("blue"),
            "green": self._("green"),
            "yellow": self._("yellow"),
            "white": self._("white"),
        }[colour]

    def die(self, colour: str) -> str:
        # Translators: the object of a verb, as in "moves the red die"
        return {
            "red": self._("the red die"),
            "blue": self._("the blue die"),
            "green": self._("the green die"),
            "yellow": self._("the yellow die"),
            "white": self._("the white die"),
        }[colour]

    def dice(self, pips: Mapping[str, int]) -> str:
        """As labels: `red 3, white 5`."""
        return ", ".join(f"{self.colour(die)} {pips[die]}" for die in DICE if die in pips)

    def slot(self, slot: str) -> str:
        """As a label: `red`, `white 2`."""
        whites = {"white1": self._("white 1"), "white2": self._("white 2")}
        return whites.get(slot) or self.colour(slot)

    def slot_as_object(self, slot: str) -> str:
        # Translators: agrees with the workshop in "opens a workshop"
        return {
            "red": self.pgettext("workshop as object", "red"),
            "blue": self.pgettext("workshop as object", "blue"),
            "green": self.pgettext("workshop as object", "green"),
            "yellow": self.pgettext("workshop as object", "yellow"),
            "white1": self.pgettext("workshop as object", "white 1"),
            "white2": self.pgettext("workshop as object", "white 2"),
        }[slot]

    def slot_as_place(self, slot: str) -> str:
        # Translators: agrees with the workshop in "from a workshop" and "into a workshop"
        return {
            "red": self.pgettext("workshop as place", "red"),
            "blue": self.pgettext("workshop as place", "blue"),
            "green": self.pgettext("workshop as place", "green"),
            "yellow": self.pgettext("workshop as place", "yellow"),
            "white1": self.pgettext("workshop as place", "white 1"),
            "white2": self.pgettext("workshop as place", "white 2"),
        }[slot]

    def ornament(self, ornament: str) -> str:
        # Translators: the object of a verb, as in "puts a door on A1"
        return {"door": self._("a door"), "arch": self._("an arch"), "cross": self._("a cross")}[
            ornament
        ]

    def guild(self, guild: str) -> str:
        """As a label."""
        return {
            "craftsmen": self._("Craftsmen"),
            "teamsters": self._("Teamsters"),
            "merchants": self._("Merchants"),
            "clergy": self._("Clergy"),
        }[guild]
