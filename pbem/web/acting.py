"""From a posted form to an action. Every route that changes something goes through `submit`."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from flask import abort, request

from pbem.actions.action import Action, Outcome, all_actions
from pbem.actions.actor import Actor, Proof
from pbem.actions.performing import perform
from pbem.web.context import field
from pbem.web.forms.origin import PAGE_ID

AGREED = "agreed"  # the field that the question's page adds

_READERS: dict[type[Action], Callable[[Actor], Action]] = {}


def reads(kind: type[Action]) -> Callable[[Callable[[Actor], Action]], Callable[[Actor], Action]]:
    """Registers how a form spells an action whose arguments are more than texts and ticks."""
    return lambda read: _READERS.setdefault(kind, read)


def action_from_form(actor: Actor, name: str) -> Action:
    kind = all_actions(of_host=actor.proof == Proof.HOST).get(name) or abort(400)
    if kind in _READERS:
        return _READERS[kind](actor)
    arguments: dict[str, Any] = {
        each.name: field(each.name) if each.type is str else is_ticked(each.name)
        for each in msgspec.structs.fields(kind)
        if each.type in (str, bool)
    }
    return kind(**arguments)


def is_ticked(name: str) -> bool:
    return field(name) in ("on", "yes")


def submit(actor: Actor, action: Action, also: Sequence[Action] = ()) -> Outcome:
    """A program that posts without a page is not asked first, as it was shown nothing."""
    agreed = AGREED in request.form or PAGE_ID not in request.form
    return perform(actor, action, shown=request.form.get("shown"), agreed=agreed, also=also)


def done(action: Action, outcome: Outcome) -> str:
    """The value of `?done=`, from which the next page gets the action's report."""
    return f"{action.tag()}.{outcome.how}" if outcome.how else action.tag()
