"""What the macros of forms.html know: what was typed, and what was wrong with it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

from flask import request

from pbem.service.inputs import one_line
from pbem.service.keys import Keys
from pbem.service.problems import Problem
from pbem.web.forms.origin import PAGE_ID, new_page_id

FORM_NAME = "form-name"
_PROSE = ("text", "notes")  # shown even if their form is gone
_QUOTING = ("email", "given", "start", "zone", "language")  # the facts that repeat an input


@dataclass(frozen=True)
class Failure:
    message: str
    typed: Mapping[str, str]
    field: str | None = None


def faulty_field(error: Problem) -> str | None:
    """The field that `about` named, or else the last one whose text the problem quotes."""
    if error.argument:
        return error.argument
    quoted = [str(error.facts[fact]).lower() for fact in _QUOTING if error.facts.get(fact)]
    typed = [(name, one_line(text).lower()) for name, text in reversed([*request.form.items()])]
    exact = (name for name, text in typed if text in quoted)
    partly = (name for name, text in typed if any(each in text for each in quoted))
    return next(exact, None) or next(partly, None)


class Forms:
    """The forms of one page, as it is drawn from top to bottom."""

    def __init__(self, keys: Keys, failure: Failure | None) -> None:
        self._keys = keys
        self._failure = failure or Failure("", {})
        self._is_sent = False  # whether the form being drawn is the one that failed
        self._shown: set[str] = set()
        self.error = self._failure.message  # until it has found its field

    @cached_property
    def _page_id(self) -> str:
        return new_page_id(self._keys)

    def begin(self, *identity: object) -> dict[str, str]:
        """Start a form, and give its hidden fields."""
        name = f"{crc32(repr(identity).encode()):x}"
        self._is_sent = bool(self._failure.typed) and (
            self._failure.typed.get(FORM_NAME, name) == name
        )
        return {PAGE_ID: self._page_id, FORM_NAME: name}

    def value(self, field: str, usual: object) -> object:
        if not self._is_sent:
            return request.args.get(field, usual) if field == "text" else usual
        self._shown.add(field)
        return self._failure.typed.get(field, usual)

    def is_ticked(self, field: str, usually: bool) -> bool:
        return field in self._failure.typed if self._is_sent else usually

    def take_error(self, field: str) -> str:
        if not (self._is_sent and field == self._failure.field):
            return ""
        error, self.error = self.error, ""
        return error

    @property
    def unplaced(self) -> list[str]:
        typed = self._failure.typed
        return [typed[name] for name in _PROSE if typed.get(name) and name not in self._shown]
