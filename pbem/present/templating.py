"""Jinja, as both pages and mails use it. A game's own templates go by `TITLE/NAME.html`."""

from functools import cache
from typing import Any

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
    select_autoescape,
)

from pbem.games.titles import DEFAULT_TITLE, folder_of, titles
from pbem.games.values import EMBLEMS
from pbem.present.status import game_in_words
from pbem.resources import TEMPLATES
from pbem.translator import Translator


@cache
def _jinja() -> Environment:
    folders = {name: folder_of(title, "templates") for name, title in titles().items()}
    own = {name: FileSystemLoader(folder) for name, folder in folders.items() if folder}
    jinja = Environment(
        loader=ChoiceLoader([FileSystemLoader(TEMPLATES), PrefixLoader(own)]),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.globals.update(
        emblems=EMBLEMS, titles=titles(), title_choices=_title_choices, rules_choices=_rules_choices
    )
    return jinja


def _title_choices(words: Translator) -> list[tuple[str, str]]:
    return [(name, words.lookup(title.label)) for name, title in titles().items()]


def _rules_choices(words: Translator) -> list[tuple[str, str]]:
    return [
        (rules if name == DEFAULT_TITLE else f"{name}:{rules}", game_in_words(words, title, rules))
        for name, title in titles().items()
        for rules in title.rule_sets
    ]


def render(template: str | list[Any], words: Translator, /, **context: Any) -> str:
    """Of a list of templates, this takes the first that exists."""
    language = {"_": words._, "ngettext": words.ngettext, "pgettext": words.pgettext}
    return _jinja().get_or_select_template(template).render(words=words, **language, **context)
