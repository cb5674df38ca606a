"""The one way in which an action is run, whichever door it came through."""

from collections.abc import Sequence

from pbem.actions.action import Action, Outcome, SeatAction, all_actions
from pbem.actions.actor import Actor
from pbem.service.problems import Problem, require


class NotProven(Problem):
    """The actor's key is not enough for this action."""

    def __init__(self) -> None:
        super().__init__("link-is-old")


class Unconfirmed(Exception):
    """The action asks first. The door asks, and performs it again with `shown` and `agreed`."""

    def __init__(self, actor: Actor, action: Action) -> None:
        self.actor, self.action, self.shown = actor, action, action.shown(actor)


def perform(
    actor: Actor,
    action: Action,
    *,
    shown: str | None = None,
    agreed: bool = False,
    also: Sequence[Action] = (),
) -> Outcome:
    """Runs an action if it is proven, possible, still as `shown`, and agreed to where it asks.

    The actions in `also` run first under the same lock, and are undone if this one is refused.
    """
    with action.lock(actor):
        if not all(actor.proves(each.needs) for each in (*also, action)):
            raise NotProven
        for each in also:
            _run(actor, each)
        return _run(actor, action, shown, agreed)


def perform_part(
    actor: Actor, action: Action, shown: str | None = None, agreed: bool = False
) -> Outcome:
    """Like `perform`, in a transaction that goes on even if the action is refused."""
    with actor.services.store.savepoint():
        return perform(actor, action, shown=shown, agreed=agreed)


def _run(actor: Actor, action: Action, shown: str | None = None, agreed: bool = False) -> Outcome:
    action.require_possible(actor)
    require(shown is None or shown == action.shown(actor), "changed")
    if not agreed and action.asks_first(actor):
        raise Unconfirmed(actor, action)
    return action.run(actor) or Outcome()


def is_possible(actor: Actor, action: Action) -> bool:
    try:
        action.require_possible(actor)
    except Problem:
        return False
    return True


def is_offered(actor: Actor, action: Action) -> bool:
    """Whether a door should offer it, given enough proof. So none offers what would be refused."""
    return is_possible(actor, action) and action.is_useful(actor)


def offered_at_table(actor: Actor) -> dict[str, str]:
    """The digest of each action that a seat is offered now, by the action's name."""
    if actor.seat_id is None or actor.table.row.damaged:
        return {}
    blanks = (kind() for kind in all_actions().values() if issubclass(kind, SeatAction))
    return {each.tag(): each.shown(actor) for each in blanks if is_offered(actor, each)}
