"""Decides a logged move again."""

from itertools import zip_longest

import msgspec

from pbem.audit.chance import rolls_in
from pbem.games.auditing import Fault, RecordedDice
from pbem.games.values import IllegalMove
from pbem.log.aggregate import GameAggregate
from pbem.log.events import MovePlayed


def unknown_rules(name: str, version: int | None = None) -> Fault:
    which = f"the {name!r} rules" + ("" if version is None else f" in version {version}")
    return Fault(f"this pbem does not know {which}; the log may be from a newer one")


def check_move(aggregate: GameAggregate, move: MovePlayed, last_version: int) -> None:
    """The rolls are taken as logged; `chance` checks them."""
    title, auditor = aggregate.title, aggregate.title.auditor()
    if move.player != aggregate.to_move:
        raise Fault(f"{move.player} moves, but it is {aggregate.to_move}'s turn")
    if move.rules_version < last_version:
        raise Fault(f"the rules go back from version {last_version} to {move.rules_version}")
    position = auditor.under_version(aggregate.position, move.rules_version)
    if position is None:
        raise unknown_rules(aggregate.rules, move.rules_version)
    # A missing roll gets a stand-in, and shows when the effects or the draws are compared.
    dice = RecordedDice(roll.face - 1 for roll in rolls_in(title, move))
    try:
        decided = title.play(position, move.move, dice)
    except IllegalMove as refusal:
        step = refusal.step or move.move
        raise Fault(f"the rules refuse {step!r} as {refusal.code} ({refusal})") from None
    if decided.notation != move.move:
        raise Fault(f"the move {move.move!r} is not in its canonical form, {decided.notation!r}")
    for logged, due in zip_longest(title.effects_from(move.effects), decided.effects):
        if _shown(logged) != _shown(due):
            plain = f"the move records the effect {_shown(logged)} where the rules give "
            raise Fault(auditor.difference(logged, due) or plain + _shown(due))
    if move.drawn != (tuple(dice.drawn) if auditor.logs_draws else ()):
        raise Fault("the move does not list the draws that the rules ask for")


def _shown(effect: object) -> str:
    return "none" if effect is None else msgspec.json.encode(effect, order="deterministic").decode()
