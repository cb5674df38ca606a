"""One reader's language.

Messages use `{named}` fields and are plain text. Sentences are in the present tense and keep a
player's name as their subject, so that no language needs to know a player's gender or to inflect
a name.
"""

from collections.abc import Iterable
from datetime import datetime
from gettext import NullTranslations
from zoneinfo import ZoneInfo

from babel import Locale
from babel.dates import format_datetime
from babel.lists import format_list


class Translator:
    def __init__(self, language: str, catalogue: NullTranslations) -> None:
        self.language = language
        self.catalogue = catalogue
        self._locale = Locale.parse("en_GB" if language == "en" else language)

    def _(self, message: str, /, **fields: object) -> str:
        return self.catalogue.gettext(message).format(**fields)

    def ngettext(self, one: str, many: str, n: int, /, **fields: object) -> str:
        return self.catalogue.ngettext(one, many, n).format(n=n, **fields)

    def pgettext(self, context: str, message: str, /, **fields: object) -> str:
        return self.catalogue.pgettext(context, message).format(**fields)

    def lookup(self, text: str) -> str:
        """Translates text that is not written at the call, such as a game's label."""
        return self.catalogue.gettext(text)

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


ENGLISH = Translator("en", NullTranslations())
