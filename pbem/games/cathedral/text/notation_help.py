"""The notation at a glance, and in the reader's language."""

import re
from collections.abc import Iterator
from functools import cache

from pbem.games.cathedral.narrator import Narrator
from pbem.notation.moves import Move, attempt
from pbem.notation.writing import write_move, write_step
from pbem.rules.options import next_steps
from pbem.rules.state import Game
from pbem.rules.steps import Cash, MoveDie, Step
from pbem.rules.turn import decide


def notation_help(words: Narrator, game: Game | None = None) -> list[tuple[str, str]]:
    """Examples and their meanings. Given a position, whole moves that can be played in it."""
    meanings = {
        "move red": words._("Move a die, take its yield and use its workshop"),
        "move white +2": words._("Move the white die or your own further, for rubles"),
        "take 2": words._("Take exactly this much"),
        "workshop none": words._("Choose a workshop, or none"),
        "guild b pay wood get gold": words._("Use an action of the guild, once"),
        "claim B1 white1 pay": words._("Claim a section, and lay its tile face up"),
        "claim B1 red free": words._("Claim a section, and lay its tile face down"),
        "build A1 wood wood": words._("Deliver materials to your section"),
        "decorate A1 emerald": words._("Add an ornament, with up to two gems"),
        "cash 1": words._("Spend prestige for rubles"),
        "reroll 3": words._("Reroll the dice on a space"),
    }
    playable = list(_short_moves(game)) if game else []
    found = {like: _playable_like(like, playable, game) if game else like for like in meanings}
    return [(in_own_words(words, text), meanings[like]) for like, text in found.items() if text]


def _short_moves(game: Game) -> Iterator[tuple[Step, tuple[Step, ...]]]:
    """Each step that is legal now or after a die, with the steps of a move that has it."""
    first = next_steps(game)
    dice = [step for step in first if isinstance(step, MoveDie) and not step.extra]
    for step in first:
        yield step, (step,)
        yield from ((step, (step, die)) for die in dice if isinstance(step, Cash))
    for die in dice:
        moved = decide(game, die)[0]
        yield from ((step, (die, step)) for step in next_steps(moved))


def _playable_like(example: str, moves: list[tuple[Step, tuple[Step, ...]]], game: Game) -> str:
    texts = (
        write_move(move) for step, move in moves if _shape(write_step(step)) == _shape(example)
    )
    return next((text for text in texts if isinstance(attempt(game, text), Move)), "")


def _shape(step: str) -> tuple[object, ...]:
    return step.split()[0], "+" in step, step.endswith("free"), step == "take"


def in_own_words(words: Narrator, move: str) -> str:
    """Canonical notation, as this reader would type it."""
    own = _own_words(words)
    return re.sub(r"(?:move )?[^\W\d]+", lambda found: own.get(found[0], found[0]), move)


@cache
def _own_words(words: Narrator) -> dict[str, str]:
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
