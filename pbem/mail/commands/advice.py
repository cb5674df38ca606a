"""Leaving the next move in advance, and asking the bot for a hint."""

import re

from pbem.mail.commands.command import Caller, Details, NotClear, SeatCommand
from pbem.mail.reading.body import Body
from pbem.mail.reading.clauses import Request
from pbem.mail.reading.reply import Sender, read_reply
from pbem.mail.reading.verdict import Certain, Likely, as_written, judge
from pbem.present.chronicle import last_seen
from pbem.present.notation_help import in_own_words
from pbem.present.refusals import explain
from pbem.present.words import Translator
from pbem.rules.state import Game
from pbem.service.games import hints, plans
from pbem.service.games.table import Table
from pbem.service.problems import Problem, require
from pbem.store.seats import Seat

_UP_TO_THE_MOVE = re.compile(r".*?pl[aá]n\w*\W*", re.IGNORECASE)


class Plan(SeatCommand):
    name = "plan"
    pattern = r"(?:plan|(?:na)?planuj[iu]?|naplanovat)(?! to\b)(?: .+)?"
    asks_first = takes_move = True

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "plan move red")

    def meaning(self, words: Translator, details: Details) -> str:
        if not details:
            return words._("Leave your next move in advance")
        return words._(
            "Plan [{move}] for your next turn, if it then still costs {paid} and gives {gained}",
            move=in_own_words(words, details["move"]),
            paid=details["paid"],
            gained=details["gained"],
        )

    def is_listed(self, caller: Caller) -> bool:
        if not (self.is_possible(caller) and (place := caller.place())):
            return False
        try:
            plans.check_planning(*place)
        except Problem:
            return False
        return True

    def details(self, caller: Caller, request: Request) -> Details:
        words = caller.words
        with caller.locked() as (table, seat):
            plans.check_planning(table, seat)
            text = _UP_TO_THE_MOVE.sub("", request.line, count=1)
            move = _move_meant(words, plans.position_for(table, seat), text)
            plan = plans.preview(table, seat, move, "reply")
            return {
                "move": move,
                "shown": plan.shown,
                "paid": words.goods(plan.paid),
                "gained": words.goods(plan.gained),
                "after": str(last_seen(table, seat)),
            }

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        """A `yes` that comes after the turn that it was for plans no later one."""
        require(details["after"] == str(last_seen(table, seat)), "plan-changed")
        plans.keep_plan(table, seat, details["move"], details["shown"], "reply")


def _move_meant(words: Translator, game: Game, text: str) -> str:
    verdict = judge(read_reply(Body(text), {}, Sender()), game)
    if isinstance(verdict, Certain):
        return verdict.text.replace("\n", "; ")
    if isinstance(verdict, Likely):
        return as_written(verdict.move)
    readings = [f"[{in_own_words(words, as_written(each))}]" for each in verdict.readings]
    more = words._(
        "Reply “plan” with the whole move, such as {moves}.", moves=words.one_of(readings)
    )
    raise NotClear(" ".join([explain(words, verdict.refusal), *([more] if readings else [])]))


class CancelPlan(SeatCommand):
    name = "cancel plan"
    pattern = r"(?:cancel|withdraw|drop) (?:my |the )?plan|zrus(?:it|te)? plan"

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "cancel plan")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Withdraw your planned move")

    def fits(self, table: Table, seat: Seat) -> bool:
        return seat.plan is not None

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        plans.withdraw_plan(table, seat)


class Hint(SeatCommand):
    name = "hint"
    pattern = r"(?:give me )?(?:a )?(?:hint|tip)|what should i (?:do|play)|porad(?:te|it)?(?: mi)?"
    only_looks = True

    def example(self, words: Translator) -> str:
        return words.pgettext("command", "hint")

    def meaning(self, words: Translator, details: Details) -> str:
        return words._("Ask the bot what it would play")

    def is_listed(self, caller: Caller) -> bool:
        place = caller.place()
        return place is not None and hints.may_hint(*place)

    def act(self, table: Table, seat: Seat, details: Details) -> None:
        hints.ask_for_hint(table, seat, by_mail=True)
