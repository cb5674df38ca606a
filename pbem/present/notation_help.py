"""The notation at a glance, and in the reader's language."""

import re

from pbem.present.words import Words


def notation_help(words: Words) -> list[tuple[str, str]]:
    """Examples and their meanings. A test checks that every language's examples can be read."""
    return [
        (
            in_own_words(words, "move red"),
            words._("Move a die, take its yield and use its workshop"),
        ),
        (
            in_own_words(words, "move white +2"),
            words._("Move the white die or your own further, for rubles"),
        ),
        (in_own_words(words, "take 2"), words._("Take exactly this much")),
        (in_own_words(words, "workshop none"), words._("Choose a workshop, or none")),
        (
            in_own_words(words, "guild b pay wood get gold"),
            words._("Use an action of the guild, once"),
        ),
        (
            in_own_words(words, "claim B1 white1 pay"),
            words._("Claim a section, and lay its tile face up"),
        ),
        (
            in_own_words(words, "claim B1 red free"),
            words._("Claim a section, and lay its tile face down"),
        ),
        (
            in_own_words(words, "build A1 wood wood"),
            words._("Deliver materials to your section"),
        ),
        (
            in_own_words(words, "decorate A1 emerald"),
            words._("Add an ornament, with up to two gems"),
        ),
        (in_own_words(words, "cash 1"), words._("Spend prestige for rubles")),
        (in_own_words(words, "reroll 3"), words._("Reroll the dice on a space")),
    ]


def in_own_words(words: Words, move: str) -> str:
    """Canonical notation, as this reader would type it."""
    own = _own_words(words)
    return re.sub(r"(?:move )?[^\W\d]+", lambda found: own.get(found[0], found[0]), move)


def _own_words(words: Words) -> dict[str, str]:
    # Translators: keep the English unless pbem/notation/vocabulary.py knows your word
    return {
        "move red": words.pgettext("notation", "move red"),
        "move blue": words.pgettext("notation", "move blue"),
        "move green": words.pgettext("notation", "move green"),
        "move yellow": words.pgettext("notation", "move yellow"),
        "move white": words.pgettext("notation", "move white"),
        "claim": words.pgettext("notation", "claim"),
        "build": words.pgettext("notation", "build"),
        "decorate": words.pgettext("notation", "decorate"),
        "take": words.pgettext("notation", "take"),
        "workshop": words.pgettext("notation", "workshop"),
        "guild": words.pgettext("notation", "guild"),
        "cash": words.pgettext("notation", "cash"),
        "reroll": words.pgettext("notation", "reroll"),
        "end": words.pgettext("notation", "end"),
        "pay": words.pgettext("notation", "pay"),
        "get": words.pgettext("notation", "get"),
        "free": words.pgettext("notation", "free"),
        "none": words.pgettext("notation", "none"),
        "red": words.pgettext("notation", "red"),
        "blue": words.pgettext("notation", "blue"),
        "green": words.pgettext("notation", "green"),
        "yellow": words.pgettext("notation", "yellow"),
        "white": words.pgettext("notation", "white"),
        "wood": words.pgettext("notation", "wood"),
        "brick": words.pgettext("notation", "brick"),
        "stone": words.pgettext("notation", "stone"),
        "gold": words.pgettext("notation", "gold"),
        "emerald": words.pgettext("notation", "emerald"),
        "amethyst": words.pgettext("notation", "amethyst"),
    }
