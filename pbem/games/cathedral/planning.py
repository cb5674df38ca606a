"""A planned move is played only if it still costs and gives what its planner was shown."""

from hashlib import sha256

import msgspec
from msgspec.structs import replace

from pbem.bot.hints import explain
from pbem.games.auditing import as_json
from pbem.games.cathedral.narrator import narrator
from pbem.games.cathedral.text.notation_help import in_own_words
from pbem.games.cathedral.text.refusals import as_illegal_move
from pbem.games.cathedral.text.sentences import tell
from pbem.games.extras import Plan, Planner
from pbem.games.values import IllegalMove, Names
from pbem.notation.moves import play
from pbem.rules import effects as fx
from pbem.rules import steps
from pbem.rules.state import Game, Turn
from pbem.translator import Translator

_LAST_TURN = "!"  # it ends the digest of a plan that was made after the end was triggered


class _HoldsReroll(IllegalMove):
    def explain(self, words: Translator) -> str:
        return words._("A planned move cannot hold a reroll.")


class CathedralPlanner(Planner):
    def as_if_to_move(self, position: Game, colour: str) -> Game | None:
        if position.end_triggered_by == colour:
            return None
        return replace(position, to_move=colour, turn=Turn())

    def plan(self, position: Game, text: str) -> Plan:
        with as_illegal_move():
            move = play(position, text)
        if any(isinstance(step, steps.Reroll) for step in move.steps):
            raise _HoldsReroll
        terms = [
            replace(each, missed={}) if isinstance(each, fx.Exchange) else each
            for each in move.effects
            if isinstance(each, fx.Exchange | fx.Penalised)
        ]
        shown = sha256(msgspec.json.encode(terms, order="sorted")).hexdigest()[:16]
        account = explain(position, text)
        facts = as_json({"paid": account.paid, "gained": account.gained, "effects": move.effects})
        return Plan(move.notation, shown + (_LAST_TURN if position.end_triggered_by else ""), facts)

    def terms(self, words: Translator, plan: Plan) -> str:
        paid, gained = (narrator(words).goods(plan.facts[each]) for each in ("paid", "gained"))
        return words._("You pay {price} and get {goods}.", price=paid, goods=gained)

    def order(self, words: Translator, plan: Plan) -> str:
        words = narrator(words)
        return words._(
            "Plan [{move}] for your next turn, if it then still costs {paid} and gives {gained}",
            move=in_own_words(words, plan.move),
            paid=words.goods(plan.facts["paid"]),
            gained=words.goods(plan.facts["gained"]),
        )

    def what_changed(self, words: Translator, position: Game, names: Names, plan: Plan) -> str:
        if position.end_triggered_by and not plan.shown.endswith(_LAST_TURN):
            return words._("The end of the game has been triggered since.")
        try:
            both = plan, self.plan(position, plan.move)
        except IllegalMove as refusal:
            return refusal.explain(words)
        then, now = (self.terms(words, each) for each in both)
        if then == now:
            effects = (msgspec.convert(each.facts["effects"], list[fx.Effect]) for each in both)
            then, now = (
                " ".join(tell(narrator(words), names, position.to_move, e)) for e in effects
            )
        return words._(
            "It would no longer do just what you were shown. Then: {then} Now: {now}",
            then=then or "…",
            now=now,
        )
