"""One reader's language: its catalogue, and the names of the game's things.

A catalogue is `config/locales/LANGUAGE.po`. Messages use `{named}` fields and are plain text.
Sentences are in the present tense and keep a player's name as their subject, so that no
language needs to know a player's gender or to inflect a name.
"""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cache, lru_cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from zoneinfo import ZoneInfo

from babel import Locale
from babel.dates import format_datetime
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from pbem.resources import CONFIG, LANGUAGES
from pbem.rules.goods import DICE, TOKENS, Goods

_GOODS_ORDER = (*TOKENS, "prestige", "deliveries")


@cache
def words_in(language: str) -> "Translator":
    """English, if that language's catalogue has been removed."""
    if language == "en" or language not in LANGUAGES:
        return Translator("en", NullTranslations())
    compiled = BytesIO()
    with (CONFIG / "locales" / f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source, locale=language))
    return Translator(language, GNUTranslations(BytesIO(compiled.getvalue())))


class Translator:
    def __init__(self, language: str, catalogue: NullTranslations) -> None:
        self.language = language
        self._catalogue = catalogue
        self._locale = Locale.parse("en_GB" if language == "en" else language)

    def _(self, message: str, /, **fields: object) -> str:
        return self._catalogue.gettext(message).format(**fields)

    def ngettext(self, one: str, many: str, n: int, /, **fields: object) -> str:
        return self._catalogue.ngettext(one, many, n).format(n=n, **fields)

    def pgettext(self, context: str, message: str, /, **fields: object) -> str:
        return self._catalogue.pgettext(context, message).format(**fields)

    @property
    def own_name(self) -> str:
        return str(self._locale.language_name).capitalize()

    def all_of(self, items: Iterable[str]) -> str:
        return format_list(list(items), locale=self._locale)

    def one_of(self, items: Iterable[str]) -> str:
        return format_list(list(items), "or", locale=self._locale)

    def moment(self, instant: int, zone: str) -> str:
        # Translators: a Unicode date pattern
        return self._date(instant, zone, self.pgettext("date and time", "EEE d MMM y, HH:mm"))

    def day(self, instant: int, zone: str) -> str:
        # Translators: a Unicode date pattern
        return self._date(instant, zone, self.pgettext("date", "d MMMM"))

    def _date(self, instant: int, zone: str, pattern: str) -> str:
        local = datetime.fromtimestamp(instant, ZoneInfo(zone))
        return format_datetime(local, pattern, locale=self._locale)

    def goods(self, amounts: Goods) -> str:
        """As the object of a verb: (takes) `2 wood and 1 ruble`."""
        return self._goods(tuple(amounts.items()))

    @lru_cache(maxsize=1024)  # noqa: B019  # a language's words are kept for good anyway
    def _goods(self, pairs: tuple[tuple[str, int], ...]) -> str:
        amounts = dict(pairs)
        listed = [self.amount(kind, amounts[kind]) for kind in _GOODS_ORDER if amounts.get(kind)]
        return self.all_of(listed) if listed else self._("nothing")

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
