"""What a player does about their own turn: play it, put it off, prepare for it."""

from contextlib import suppress

from msgspec.structs import replace

from pbem.actions.action import Outcome, SeatAction
from pbem.actions.actor import Actor, Proof
from pbem.games.values import IllegalMove
from pbem.present.chronicle import last_seen
from pbem.service.games import held, hints, pace, plans, proposals, taking_back, talk
from pbem.service.games.playing import play_move
from pbem.service.problems import Problem, about, require
from pbem.store.seats import PlannedMove
from pbem.translator import Translator


class Play(SeatAction, frozen=True, tag="play"):
    """Raises `Stale` if the prompt is not the open one, and `IllegalMove` if the rules say no."""

    move: str = ""
    prompt: str = ""
    needs = Proof.TURN

    def is_useful(self, actor: Actor) -> bool:
        return actor.table.prompt_of(actor.seat) is not None

    def run(self, actor: Actor) -> Outcome:
        entry, move = play_move(actor.table, actor.seat, self.prompt, self.move, actor.via)
        how = "goes-on" if actor.table.prompt_of(actor.seat) else ""
        return Outcome(how, number=entry.seq, text=move.added)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        if outcome.how == "goes-on":
            return words._("The dice are rolled, and your turn goes on.")
        return words._("Your move is played.")


class TakeBack(SeatAction, frozen=True, tag="undo"):
    """It takes back a slip at once, and otherwise proposes to."""

    def check(self, actor: Actor) -> None:
        if not taking_back.is_slip(actor.table, actor.seat):
            proposals.check_proposal(actor.table, actor.seat)

    def stakes(self, actor: Actor) -> object:
        return actor.table.row.head, taking_back.is_slip(actor.table, actor.seat)

    def asks_first(self, actor: Actor) -> bool:
        """In Czech, somebody who is away may use the same word to say that they are back."""
        table, seat = actor.table, actor.seat
        return table.is_away(seat) or not taking_back.is_slip(table, seat)

    def run(self, actor: Actor) -> Outcome:
        if taking_back.is_slip(actor.table, actor.seat):
            taking_back.take_back(actor.table, actor.seat, "slip")
        else:
            proposals.propose_to_all(actor.table, actor.seat, "undo")
        proposal = actor.table.row.proposal
        return Outcome("proposed" if proposal else "")

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Take back your last move, or propose to")

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        if outcome.how == "proposed":
            return words._("Your move is taken back if everyone agrees before the next move.")
        return words._("Your move is taken back, and it is your turn again.")


class StopHeldMove(SeatAction, frozen=True, tag="stop-held"):
    def check(self, actor: Actor) -> None:
        require(held.held_move(actor.table, actor.seat))

    def run(self, actor: Actor) -> None:
        held.stop_held_move(actor.table, actor.seat)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Stop the move that is about to be played")

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The move is stopped, and it is still your turn.")


class Snooze(SeatAction, frozen=True, tag="snooze"):
    needs = Proof.TURN

    def check(self, actor: Actor) -> None:
        pace.check_snooze(actor.table, actor.seat)

    def stakes(self, actor: Actor) -> object:
        return actor.table.aggregate.prompt

    def run(self, actor: Actor) -> None:
        pace.snooze(actor.table, actor.seat)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Get the next reminder in a day; the deadline stays")

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("You get no reminder for a day.")


class KeepNotes(SeatAction, frozen=True, tag="notes"):
    notes: str = ""
    needs = Proof.TURN

    def check(self, actor: Actor) -> None:
        require(actor.table.running, "game-over")

    def run(self, actor: Actor) -> None:
        with about("notes"):
            talk.keep_notes(actor.table, actor.seat, self.notes)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Replace your private notes")


class AskForHint(SeatAction, frozen=True, tag="hint"):
    needs = Proof.TURN
    only_looks = True

    def check(self, actor: Actor) -> None:
        hints.check_hint(actor.table, actor.seat)

    def run(self, actor: Actor) -> None:
        hints.ask_for_hint(actor.table, actor.seat, by_mail=actor.via == "reply")

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Ask the bot what it would play")


class KeepPlan(SeatAction, frozen=True, tag="plan"):
    planned: str = ""
    after: str = ""  # the move that it comes with
    needs = Proof.PERSON

    def check(self, actor: Actor) -> None:
        with suppress(IllegalMove):  # the plan itself is then refused
            plans.position_for(actor.table, actor.seat, self.after)

    def stakes(self, actor: Actor) -> object:
        """A yes that comes after the turn that it was for plans no later one."""
        plan = self._plan(actor) if self.planned else None
        return None if self.after else last_seen(actor.table, actor.seat), plan and plan.shown

    def _plan(self, actor: Actor) -> PlannedMove:
        try:
            return plans.preview(actor.table, actor.seat, self.planned, actor.via, self.after)
        except IllegalMove:
            raise Problem("plan-changed") from None

    def run(self, actor: Actor) -> None:
        actor.table.set_plan(actor.seat, self._plan(actor))

    def meaning(self, words: Translator, actor: Actor) -> str:
        try:
            plan = self._plan(actor)
        except Problem:  # the game has gone on since
            return words._("Leave your next move in advance")
        return plans.planner_of(actor.table).order(words, replace(plan, move=self.planned))


class WithdrawPlan(SeatAction, frozen=True, tag="withdraw-plan"):
    needs = Proof.PERSON

    def check(self, actor: Actor) -> None:
        require(not actor.seat.plan_played, "plan-played", move=actor.seat.plan_played)
        require(actor.seat.plan, "no-plan")

    def stakes(self, actor: Actor) -> object:
        return last_seen(actor.table, actor.seat), actor.seat.plan

    def run(self, actor: Actor) -> None:
        plans.withdraw_plan(actor.table, actor.seat)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Withdraw your planned move")

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("Your plan is withdrawn.")
