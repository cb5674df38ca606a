"""This module loads the words of replies from data. `config/locales/en.toml` explains the files."""

import re
from itertools import count
from pathlib import Path

import msgspec

from pbem.folding import fold
from pbem.resources import CONFIG
from pbem.textfiles import read_toml

_CHOICE = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")
_SLOT = re.compile(r"\{[\w.]+\}")
_SIGN = re.compile(rf"([*^$]| !\w+|{_SLOT.pattern})")
_SIGNS = {"*": r"\S*", "^": "^", "$": "$"}
_SLOT_NUMBERS = count()  # a pattern may not name two groups alike


class Phrasebook:
    """A phrasebook joins the lists of all the files in a folder. A list's name is `table.key`."""

    def __init__(self, folder: Path) -> None:
        self._lists: dict[str, list[str]] = {}
        for path in sorted(folder.glob("*.toml"), key=lambda each: (each.stem != "en", each)):
            try:
                tables = msgspec.convert(read_toml(path), dict[str, dict[str, list[str]]])
            except ValueError as error:
                raise ValueError(f"{path}: {error}") from None
            for table, lists in tables.items():
                for key, phrases in lists.items():
                    if path.stem not in ("en", key) and f"{table}.{key}" not in self._lists:
                        raise ValueError(f"{path}: en.toml has no {key} in [{table}]")
                    spellings = (each for phrase in phrases for each in _spellings(phrase))
                    self._lists.setdefault(f"{table}.{key}", []).extend(filter(None, spellings))

    def as_written(self, name: str) -> list[str]:
        return self._lists[name]

    def folded(self, name: str) -> list[str]:
        return [re.sub("['’]", "", fold(each)) for each in self._lists[name]]

    def words(self, name: str) -> frozenset[str]:
        return frozenset(self.folded(name))

    def keys_of(self, table: str) -> list[str]:
        return [name.partition(".")[2] for name in self._lists if name.startswith(f"{table}.")]

    def found_in(self, table: str, text: str) -> list[str]:
        """This lists the keys of a table that have a phrase somewhere in the folded text."""
        patterns = {key: self.pattern(f"{table}.{key}") for key in self.keys_of(table)}
        return [key for key, each in patterns.items() if re.search(rf"\b{each}\b", text)]

    def meanings(self, table: str) -> dict[str, str]:
        """This maps each folded word of a table to the key that it stands under."""
        return {word: key for key in self.keys_of(table) for word in self.folded(f"{table}.{key}")}

    def pattern(self, name: str, /, **slots: str) -> str:
        """This pattern matches any folded phrase of a list, and `slots` match its `{slot}`s."""
        return self._any_of(self.folded(name), slots)

    def written_pattern(self, name: str) -> str:
        return self._any_of(self.as_written(name), {})

    def _any_of(self, phrases: list[str], slots: dict[str, str]) -> str:
        longest_first = sorted(dict.fromkeys(phrases), key=_lengths, reverse=True)
        return f"(?:{'|'.join(self._phrase(each, slots) for each in longest_first) or '(?!)'})"

    def _phrase(self, phrase: str, slots: dict[str, str]) -> str:
        phrase, _, following = phrase.partition(" > ")
        pattern = "".join(self._piece(each, slots) for each in _SIGN.split(phrase))
        return rf"{pattern}(?= {self._phrase(following, slots)}(?!\S))" if following else pattern

    def _piece(self, piece: str, slots: dict[str, str]) -> str:
        if piece.startswith(" !"):
            return rf"(?! {piece[2:]}\b)"
        if not _SLOT.fullmatch(piece):
            return _SIGNS.get(piece) or re.escape(piece)
        name = piece[1:-1]
        if name in self._lists:
            return self.pattern(name, **slots)
        if name not in slots:
            raise ValueError(f"A phrase has {piece}, which is neither a slot nor a list")
        return f"(?P<{name}__{next(_SLOT_NUMBERS)}>{slots[name]})"


def caught(found: re.Match[str]) -> dict[str, str]:
    """This gives what the slots and the named groups of a pattern have matched."""
    return {name.partition("__")[0]: text for name, text in found.groupdict().items() if text}


def _spellings(phrase: str) -> list[str]:
    """`[good] (day|night)` has four spellings."""
    choice = _CHOICE.search(phrase)
    if choice is None:
        return [" ".join(phrase.split())]
    before, after = phrase[: choice.start()], phrase[choice.end() :]
    options = choice[1] if choice[2] is None else f"{choice[2]}|"
    return [each for option in options.split("|") for each in _spellings(before + option + after)]


def _lengths(phrase: str) -> tuple[int, int]:
    """Words count before slots, or `join {text}` would take the last word of `join table`."""
    return len(re.sub(r"\{\w+\}", "", phrase)), len(phrase)


PHRASES = Phrasebook(CONFIG / "locales")
