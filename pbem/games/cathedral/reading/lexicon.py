"""This module gives the sense of each folded word in which people speak of a move.

A word that has no sense is not understood. A filler's sense is the empty string.
"""

import re
from pathlib import Path

from pbem.mail.reading.phrasebook import PHRASES, Phrasebook
from pbem.mail.reading.wording import FILLERS, NUMBERS
from pbem.notation.vocabulary import WORDS
from pbem.rules.goods import DICE, TOKENS

MOVE_PHRASES = Phrasebook(Path(__file__).parents[1] / "locales" / "replies")

_ORDINALS = PHRASES.meanings("ordinals")
SENSES = {
    **MOVE_PHRASES.meanings("words"),
    **dict.fromkeys(PHRASES.folded("small_words.option"), "option"),
    **{word: f"option {number}" for word, number in PHRASES.meanings("number_names").items()},
    **NUMBERS,
    **_ORDINALS,
    **{digits: digits for digits in (*NUMBERS.values(), *_ORDINALS.values())},
    **dict.fromkeys([*sorted(FILLERS), *MOVE_PHRASES.folded("words.filler")], ""),
    **WORDS,
}
_PHRASE_SENSES = MOVE_PHRASES.keys_of("phrases")
_PHRASE = re.compile(
    r"\b(?:{})\b".format(
        "|".join(f"({MOVE_PHRASES.pattern(f'phrases.{sense}')})" for sense in _PHRASE_SENSES)
    )
)
_MOST_LETTERS = 30

GOODS = (*TOKENS, "prestige", "deliveries")
MAIN_ACTS = ("move", "push", "claim", "build", "complete", "finish", "decorate")
ACTS = (
    *MAIN_ACTS,
    *("take", "workshop", "open", "guild", "cash", "reroll", "end"),
    *("pay", "get", "buy", "sell", "trade"),
)
PLURALS = MOVE_PHRASES.words("grammar.plurals")
SINGULARS = MOVE_PHRASES.words("grammar.singulars")
_WORTH_MENDING = {*ACTS, *DICE, *GOODS, "craftsmen", "teamsters", "merchants", "clergy"} | {
    *("free", "none", "die", "further", "more", "space", "all", "door", "arch", "cross")
}
_MENDABLE = [word for word, sense in SENSES.items() if sense in _WORTH_MENDING and len(word) > 2]


def with_phrases_joined(words: list[str]) -> list[str]:
    """Each phrase becomes the one word that has its sense."""
    senses = ["" if each == "filler" else each for each in _PHRASE_SENSES]
    return _PHRASE.sub(lambda found: senses[(found.lastindex or 1) - 1], " ".join(words)).split()


def near_senses(word: str) -> list[str]:
    """This gives the senses of the words for which an unknown one may be a slip."""
    from rapidfuzz import distance, process  # few replies need it

    if not 2 < len(word) < _MOST_LETTERS:
        return []
    slips = max(word.count("\ufffd"), 1 if len(word) < 8 else 2)
    near = process.extract(word, _MENDABLE, scorer=distance.OSA.distance, score_cutoff=slips)
    return list(dict.fromkeys(SENSES[known] for known, score, _ in near if score == near[0][1]))
