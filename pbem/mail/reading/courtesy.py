"""This module knows greetings, thanks, small talk and names, which plainly change no move."""

import re
from collections.abc import Iterable

from pbem.mail.reading.move_words import MoveWords, Role
from pbem.mail.reading.phrasebook import PHRASES
from pbem.mail.reading.wording import FILLERS, Word, plain_words, words_of

_AND = PHRASES.pattern("small_words.and")
_GREETING = rf"{PHRASES.pattern('courtesy.greetings')}(?: {PHRASES.pattern('courtesy.greeted')})*"
_SIGN_OFF = rf"{PHRASES.pattern('courtesy.sign_offs')}|x++o?x*+o?$"
_SMALL_TALK = PHRASES.pattern("courtesy.small_talk")
_ANY = rf"(?P<small_talk>{_SMALL_TALK})|(?P<greeting>{_GREETING})|(?P<sign_off>{_SIGN_OFF})"
_AT_START = re.compile(rf"(?:{_AND} )?(?:{_ANY})(?: |$)")
_AT_END = re.compile(rf" (?:{_AND} )?(?:{_SIGN_OFF})$")
_KISSES = re.compile("x+|xoxo")

SPEECH = PHRASES.words("names.never")
_GIVEN_NAMES = PHRASES.words("names.given")
_PARTICLES = PHRASES.as_written("names.particles")
_ENDINGS = PHRASES.folded("names.endings")
_MOST_NAMES = 5


def is_speech(word: Word) -> bool:
    return word.folded in SPEECH and word.written != "IT"


class Courtesy:
    """This tells courtesy from the words of a move, given the names of those at the table."""

    def __init__(self, names: Iterable[str], moves: MoveWords) -> None:
        whole_names = [plain_words(name) for name in names]
        self.names = {*map(" ".join, whole_names), *(w for name in whole_names for w in name)}
        self._stems = {name.rstrip("aeiouy") for name in self.names if len(name) > 2}
        self.moves = moves

    def is_name_here(self, word: Word) -> bool:
        """This is the name of the sender or of someone at the table, perhaps inflected."""
        stems = (word.folded.removesuffix(ending) for ending in _ENDINGS)
        is_name = word.folded in self.names or not self._stems.isdisjoint(stems)
        return is_name and self.moves.role(word.folded) <= Role.FILLER

    def is_known_name(self, word: Word) -> bool:
        """A known name is one at the table, with any ending, or a common given name."""
        if self.moves.role(word.folded) or word.folded in FILLERS or is_speech(word):
            return False
        stems = (name[: max(3, len(name) - 2)] for name in self.names if len(name) > 2)
        inflected = word.written[0].isupper() and any(map(word.folded.startswith, stems))
        return inflected or word.folded in self.names or word.folded in _GIVEN_NAMES

    def looks_like_name(self, words: list[Word]) -> bool:
        """`Petr` and `A. Nováková` do, but not `Never Mind` or what begins like a move."""
        proper = [word for word in words if word.written not in _PARTICLES]
        return (
            0 < len(proper) <= _MOST_NAMES
            and all(word.written[0].isupper() and word.folded.isalpha() for word in proper)
            and not any(is_speech(word) for word in proper if len(word.folded) > 1)
            and self.moves.role(proper[0].folded) <= Role.FILLER
        )

    def strip(self, words: list[Word], expects_name: bool) -> tuple[list[Word], set[str]]:
        """This gives what is left of a clause, and the kinds of courtesy taken off its ends.

        A name is of the kind `guess` too, unless it is one of those at the table.
        """
        kinds: set[str] = set()
        while found := _AT_START.match(_spelt(words)):
            kinds.add(found.lastgroup or "")
            words = words[len(found[0].split()) :]
        if (kinds or expects_name) and self.looks_like_name(words):
            return [], kinds | self._naming(words)
        if words and _KISSES.fullmatch(words[-1].written) and self.looks_like_name(words[:-1]):
            return [], kinds | self._naming(words[:-1])
        while words and self.is_known_name(words[0]) and (kinds or len(words) == 1):
            words, kinds = words[1:], kinds | self._naming(words[:1])
        signed = len(words) - (len(words) > 1 and self.is_known_name(words[-1]))
        if found := _AT_END.search(_spelt(words[:signed])):
            guessed = self._naming(words[signed:]) - {"name"}
            return words[: signed - len(found[0].split())], kinds | guessed | {"sign_off"}
        return words, kinds

    def _naming(self, words: list[Word]) -> set[str]:
        return {"name"} if self._are_names_here(words) else {"name", "guess"}

    def is_only_names(self, text: str) -> bool:
        """`Anna Nováková` and `A.` are, where that is who writes."""
        return text.istitle() and self._are_names_here(words_of(text))

    def _are_names_here(self, words: list[Word]) -> bool:
        others = {*_PARTICLES, *(name[0] for name in self.names if name)}
        return all(self.is_name_here(word) or word.folded in others for word in words)


def _spelt(words: list[Word]) -> str:
    return " ".join(word.folded.replace(" ", "") for word in words)
