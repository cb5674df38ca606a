"""Makes text comparable, however a phone has spelt it."""

import unicodedata


def fold(text: str) -> str:
    """Gives the text in lower case, without accents or invisible characters."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text.replace("×", "x")).casefold()
    return "".join(each for each in decomposed if unicodedata.category(each) not in ("Mn", "Cf"))
