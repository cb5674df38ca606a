"""Loads the catalogues: the server's `config/locales/LANGUAGE.po`, and each game's own."""

from functools import cache
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from pbem.games.titles import default_title, folder_of, titles
from pbem.resources import CONFIG, LANGUAGES
from pbem.translator import ENGLISH, Translator


@cache
def words_in(language: str) -> Translator:
    """Gives English if that language's catalogue has been removed."""
    if language == "en" or language not in LANGUAGES:
        return ENGLISH
    catalogue = _compiled(CONFIG / "locales" / f"{language}.po")
    for title in titles().values():
        folder = folder_of(title, "locales")
        if folder and (file := folder / f"{language}.po").is_file():
            catalogue.add_fallback(_compiled(file))
    return Translator(language, catalogue)


def _compiled(file: Path) -> GNUTranslations:
    compiled = BytesIO()
    with file.open("rb") as source:
        write_mo(compiled, read_po(source, locale=file.stem))
    return GNUTranslations(BytesIO(compiled.getvalue()))


def server_name(words: Translator) -> str:
    """Outside any one game, the server goes by the name of its default game."""
    return words.lookup(default_title().label)
