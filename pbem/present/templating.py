"""Jinja, as both pages and mails use it."""

from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from pbem.present.art.icons import EMBLEMS
from pbem.present.words import Translator
from pbem.resources import TEMPLATES

_JINJA = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_JINJA.globals["emblems"] = EMBLEMS


def render(template: str, words: Translator, /, **context: Any) -> str:
    language = {"_": words._, "ngettext": words.ngettext, "pgettext": words.pgettext}
    return _JINJA.get_template(template).render(words=words, **language, **context)
