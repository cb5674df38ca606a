"""Decide a logged move again."""

from itertools import zip_longest

import msgspec
from msgspec.structs import replace

from pbem.audit.chance import rolls_in
from pbem.audit.faults import Fault
from pbem.log.events import MovePlayed
from pbem.notation.moves import Move, play
from pbem.notation.refusals import Refusal
from pbem.rules.effects import Effect, GameScored
from pbem.rules.rulesets import Rules, rules_named
from pbem.rules.state import Game, Result


def known_rules(name: str, version: int | None = None) -> Rules:
    try:
        return rules_named(name, version)
    except LookupError:
        which = f"the {name!r} rules" + ("" if version is None else f" in version {version}")
        raise Fault(f"this pbem does not know {which}; the log may be from a newer one") from None


def check_move(game: Game, move: MovePlayed, last_version: int) -> None:
    """The rolls are taken as logged; `chance` checks them."""
    if move.player != game.to_move:
        raise Fault(f"{move.player} moves, but it is {game.to_move}'s turn")
    if move.rules_version < last_version:
        raise Fault(f"the rules go back from version {last_version} to {move.rules_version}")
    rules = known_rules(game.rules.name, move.rules_version)
    decided = _decide(replace(game, rules=rules), move)
    if decided.notation != move.move:
        raise Fault(f"the move {move.move!r} is not in its canonical form, {decided.notation!r}")
    for logged, due in zip_longest(move.effects, decided.effects):
        if logged != due:
            raise Fault(_difference(logged, due))


def _decide(game: Game, move: MovePlayed) -> Move:
    pips = (pips for _, pips in rolls_in(move))
    try:
        # A missing roll gets a stand-in, and shows when the effects are compared.
        return play(game, move.move, lambda die: next(pips, 0))
    except Refusal as refusal:
        step, reason = refusal.step or move.move, type(refusal.reason).__name__
        raise Fault(f"the rules refuse {step!r} as {refusal.code} ({reason})") from None


def _difference(logged: Effect | None, due: Effect | None) -> str:
    if isinstance(logged, GameScored) and isinstance(due, GameScored):
        return f"the scores are not those that the rules count, which are {outcome(due.result)}"
    return f"the move records the effect {_shown(logged)} where the rules give {_shown(due)}"


def _shown(effect: Effect | None) -> str:
    return msgspec.json.encode(effect).decode() if effect else "none"


def outcome(result: Result) -> str:
    ranking = sorted(result.scores.items(), key=lambda each: (-each[1].total, each[0]))
    totals = ", ".join(f"{colour} {score.total}" for colour, score in ranking)
    return f"{totals}; {' and '.join(result.winners)} won"
