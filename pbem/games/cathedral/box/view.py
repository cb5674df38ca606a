"""The host's own box in words and pictures."""

from typing import Any

from msgspec.structs import replace

from pbem.games.cathedral.art.cathedral import storey
from pbem.games.cathedral.art.pieces import formula, tile_face
from pbem.games.cathedral.art.shapes import Box
from pbem.games.cathedral.art.svg import svg
from pbem.games.cathedral.box.editing import Draft
from pbem.games.cathedral.box.items import Field, Item, part_of
from pbem.games.cathedral.narrator import Narrator
from pbem.games.cathedral.text.cards import action_in_words, tile_in_words
from pbem.present.problems import problem_in_words
from pbem.rules.component_checks import Unplayable
from pbem.rules.components import Card, Components, GuildCard, Tile
from pbem.rules.rulesets import rules_named
from pbem.rules.state import Game, Section

_CARD = Box(2, 2, 76, 62)


def group_name(words: Narrator, group: str) -> str:
    names = {
        "board": words._("The board"),
        "base": words._("Bases"),
        "middle": words._("Middle sections"),
        "dome": words._("Domes"),
        "tile": words._("Workshop tiles"),
    }
    return names.get(group) or words.guild(group)


def item_name(words: Narrator, item: Item) -> str:
    return group_name(words, item.group) + (f", {item.number}" if item.path else "")


def field_heading(words: Narrator, field: Field) -> str:
    """Fields with one heading stand together."""
    match field.name.split("."):
        case ["cost", _]:
            return words._("It needs")
        case ["recognition" | "rubles"] | ["gives", _] | ["die"]:
            return words._("It gives")
        case [letter, "pay", *_]:
            return words._("Action {letter}: you pay", letter=letter)
        case ["a" | "b" as letter, *_]:
            return words._("Action {letter}: you get", letter=letter)
        case ["market", _]:
            return words._("What one die yields at the market")
        case ["workshops", _]:
            return words._("The workshops' prices")
        case ["plans", players, _]:
            return words._("Tower heights for {n} players, from the left", n=players)
    return ""


def field_label(words: Narrator, field: Field) -> str:
    match field.name.split("."):
        case ["workshops", slot]:
            return words.slot(slot)
        case ["plans", _, index]:
            return words._("Plan {n}", n=int(index) + 1)
        case ["track", _]:
            return words._("The spaces of the prestige marks")
        case ["die"]:
            return words._("Or the yield of a die")
        case ["min_players"]:
            return words._("Fewest players")
        case [_, "repeat"]:
            return words._("As often as you like")
        case [*_, "materials"]:
            return words._("materials of your choice")
        case [*_, "mix"]:
            return words._("which must be")
        case [*_, "of", material]:
            return words._("only: {material}", material=words.good(material))
    return words.good(field.name.rpartition(".")[2])


def option_label(words: Narrator, option: str) -> str:
    named = {"": "–", "alike": words._("all alike"), "different": words._("all different")}
    return named.get(option) or words.colour(option)


def _place(words: Narrator, field: Field | None) -> str:
    if field is None:
        return ""
    return ", ".join(filter(None, (field_heading(words, field), field_label(words, field)))) + ": "


def _fault_in_words(words: Narrator, fault: Unplayable) -> str:
    return {
        "missing": words._("A whole group of cards or plans is blank."),
        "marks": words._("Each prestige mark must lie further on than the one before."),
        "cost": words._("A card may need 8 materials at most."),
        "supply": words._("It needs more than the supply holds."),
        "tile": words._("A tile shows either goods or a die."),
        "few-sections": words._("It has too few sections for anyone to be sure of six."),
        "few-cards": words._("There are too few cathedral cards to build it."),
        "few-tiles": words._("There are too few workshop tiles for it."),
        "nothing": words._("An action must give something."),
        "kinds": words._("Too few kinds are ticked for the materials to be all different."),
        "endless": words._("Repeating this action would give endless rubles or points."),
    }.get(fault.fault, words._("Two cards have the same name."))


def remarks_on(
    words: Narrator, draft: Draft
) -> tuple[list[tuple[Item, str]], list[tuple[Item, str]]]:
    """Every mistake, and every value that looks odd."""
    mistakes, warnings = [], []
    for item in draft.items:
        reading = draft.reading(item)
        mistakes += [
            (item, _place(words, f) + problem_in_words(words, p)) for f, p in reading.mistakes
        ]
        warnings += [
            (item, _place(words, f) + words._("{n} is unusually high.", n=n))
            for f, n in reading.odd
        ]
        if reading.data is None and not reading.mistakes:
            warnings.append((item, words._("It is blank, so this card is missing.")))
    for fault in draft.check()[1]:
        item, place = _whereabouts(words, draft, fault)
        mistakes.append((item, place + _fault_in_words(words, fault)))
    return list(dict.fromkeys(mistakes)), warnings


def _whereabouts(words: Narrator, draft: Draft, fault: Unplayable) -> tuple[Item, str]:
    """A fault names one field, a group of fields, an item or a group of items."""
    path = tuple(fault.key.replace("[", ".").replace("]", "").split("."))
    for item in draft.items:
        for field in item.fields:
            own = (*item.path, *field.name.split("."))
            if own == path:
                return item, _place(words, field)
            if own[: len(path)] == path:
                is_within_item = len(path) > len(item.path)
                return item, f"{field_heading(words, field)}: " if is_within_item else ""
    return draft.items[0], ""


def look_of(
    words: Narrator, components: Components, item: Item, data: dict[str, Any] | None
) -> dict[str, Any]:
    """A picture as on the board, or a guild's formulas, with the same in words."""
    part = part_of(item, data) if data and item.path else None
    if isinstance(part, Card):
        alone = replace(components, cards={item.group: {item.name: part}})
        game = Game(
            alone, rules_named("standard"), (), (), dice={}, players={}, sections={}, to_move=""
        )
        section = Section("A", 1, item.group, item.name, None, {})
        text = words._(
            "{section} needs {cost}, and gives {reward}.",
            section=item.number,
            cost=words.goods(part.cost),
            reward=words.goods(part.reward),
        )
        return {"svg": svg(storey(game, section, _CARD)), "lines": [text]}
    if isinstance(part, Tile) and bool(part.gives) != bool(part.die):
        return {"svg": svg([tile_face(part, 40, 33, 48)]), "lines": [tile_in_words(words, part)]}
    if isinstance(part, GuildCard):
        actions = (part.a, part.b)
        return {
            "formulas": list(map(formula, actions)),
            "lines": [action_in_words(words, e) for e in actions],
        }
    return {"lines": []}
