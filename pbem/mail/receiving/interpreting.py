"""Works out what a player's reply asks for. This only reads, so it runs with no lock held."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from pbem.actions.action import Action, from_store
from pbem.actions.actor import Actor
from pbem.actions.addresses import ConfirmAddress
from pbem.actions.performing import is_offered
from pbem.actions.personal import IgnoreLines
from pbem.actions.table import Say
from pbem.actions.turn import KeepPlan, TakeBack
from pbem.games.values import IllegalMove
from pbem.mail.commands.commands import COMMANDS
from pbem.mail.reading.body import Wrapping
from pbem.mail.reading.chat import names_a_move, questions_in
from pbem.mail.reading.clauses import ANSWERS, Request
from pbem.mail.reading.move_reader import MoveReader, Reading
from pbem.mail.reading.move_words import Role
from pbem.mail.reading.reply import Reply
from pbem.mail.reading.wording import plain_words
from pbem.mail.receiving.answers import Answers, excerpts
from pbem.mail.receiving.intents import Answer, CarryOut, Intent
from pbem.mail.receiving.numbered import moves_asked_about, reading_of
from pbem.service.games import plans
from pbem.service.games.held import held_move
from pbem.service.games.proposals import is_offered_draw
from pbem.service.notifications.answer_kinds import CommandMail, HeldMail, QuestionMail
from pbem.service.people.addresses import CODE_DIGITS
from pbem.service.people.reply_tokens import AnsweredMail
from pbem.service.problems import Problem
from pbem.store.questions import Order, Pending

_CODE = re.compile(rf"(?<!\d)\d(?: ?\d){{{CODE_DIGITS - 1}}}(?!\d)")


@dataclass
class Interpreter:
    actor: Actor
    answered: AnsweredMail
    reader: MoveReader
    reply: Reply
    in_junk: bool = False
    wrapping: Wrapping | None = None
    _first: list[Action] = field(default_factory=list)
    _closes: str | None = None

    def __post_init__(self) -> None:
        self.answers = Answers(
            self.actor, self.answered, self.reader, self.reply, self.in_junk, [*self.reply.doubts]
        )
        self._asked = moves_asked_about(self.answered)

    def intent(self) -> Intent:
        try:
            then = self._decide()
        except Problem as problem:
            then = self.answers.refusal(problem)
        outcome = then.outcome if isinstance(then, Answer) else None
        is_aside = outcome == "answered" and not (self.answers.doubts or self.reply.says("no"))
        may_object = not is_aside and outcome != "stranger"
        return Intent(tuple(self._first), self._closes, then, may_object)

    def _decide(self) -> Answer | CarryOut:
        if self._pending and self._pending.to_new_mailbox:
            return self._take_word_of_mailbox(self._pending)
        question = self.answered.question if is_answer(self.reply) and self._pending else None
        if self.in_junk and not question:  # an answer counts from there, or nothing ever could
            self.answers.withheld = self.reply.say
        elif self.reply.say:
            self._first.append(Say(self.reply.say, once=self.reply.mentions_a_move))
        if question and question.pending:
            return self._take_answer(question.id, question.pending)
        if asked := self._questions():
            return self.answers.with_remark(Answer("answered", QuestionMail(excerpts(asked))))
        return self._take_move() if self._is_move else self._take_commands()

    def _questions(self) -> list[str]:
        """Lists its questions, unless it plainly names a move or a command as well."""
        if self._requests or (
            self._may_move and names_a_move(self.reply, self.reader.move_words())
        ):
            return []
        return questions_in(self.reply)

    @property
    def _pending(self) -> Pending | None:
        return self.answered.question.pending if self.answered.question else None

    @property
    def _is_asking(self) -> bool:
        return self.answered.question is not None and not self.answered.question.is_answered

    @property
    def _is_invited(self) -> bool:
        return self.actor.seat_status == "invited"

    @property
    def _is_move(self) -> bool:
        """`I am away for 2 days or so` has a number, but no move."""
        if self._is_invited or not (self.reply.mentions_a_move or self._may_mend()):
            return False
        if self._plan_lines:  # only conditional moves can come with a move of their own
            planner = self.reader.title.planner if self._may_move else None
            return bool(planner and planner.is_conditional) and self.reply.has_plain_mention
        return self.reply.has_plain_mention or not self._requests or self._fits_a_move()

    @property
    def _plan_lines(self) -> list[str]:
        plain = (e for e in self.reply.requests if e.name in COMMANDS and not e.is_guess)
        return list(dict.fromkeys(e.line for e in plain if COMMANDS[e.name].takes_move))

    def _may_mend(self) -> bool:
        """`Not the brick, a stone` names no move, but may change the one that we asked about."""
        role = self.reader.move_words().role
        words = (word for each in self.reply.passages for word in plain_words(each.text))
        return bool(self._asked) and self._may_move and any(role(w) > Role.FILLER for w in words)

    def _fits_a_move(self) -> bool:
        reading = self.reader.read(self.reply) if self._may_move else Reading()
        return bool(reading.candidates or reading.move) and not reading.is_certain

    @cached_property
    def _requests(self) -> list[Request]:
        """The plain commands, or else the first that stood among other words."""
        found = [each for each in self.reply.requests if each.name not in ANSWERS]
        if self._is_invited and all(each.is_guess for each in found):
            meant = {"yes": "accept", "no": "decline"}
            answers = [each for each in self.reply.requests if each.name in meant]
            found = [Request(meant[e.name], {}, e.is_guess, e.line) for e in answers] + found
        actor = self.actor
        if actor.seat_status == "seated" and is_offered_draw(actor.table, actor.seat):
            meant = {"accept": "agree", "decline": "object"}
            found = [replace(each, name=meant.get(each.name, each.name)) for each in found]
        plain = {each.name: each for each in found if not each.is_guess}
        guesses = (each for each in found if is_offered(self.actor, COMMANDS[each.name].action))
        return list(plain.values()) or list(guesses)[:1]

    @property
    def _may_move(self) -> bool:
        return self.reader.position is not None

    def _take_word_of_mailbox(self, pending: Pending) -> Answer | CarryOut:
        """Whoever reads there may be a stranger, so nothing but a yes or a code is heard."""
        code = _CODE.search("\n".join(each.text for each in self.reply.passages))
        if not (code or self.reply.says("yes")) or self.reply.says("no"):
            return Answer("stranger")
        asked = from_store(pending.orders[0].action)
        assert isinstance(asked, ConfirmAddress)
        order = Order(replace(asked, code=code[0] if code else "").to_store())
        return CarryOut(replace(pending, orders=(order,)), is_agreed=True)

    def _take_answer(self, question: str, pending: Pending) -> Answer | CarryOut:
        said = {each.name for each in self.reply.requests}
        if pending.move and not self._may_move:
            return self.answers.too_late()
        if not (pending.move or pending.orders or "no" in said):
            return self._pass_on(question, pending, said)
        is_off_topic = said == {"yes_and_send"} and not pending.remark
        if "no" not in said and (self.answers.doubts or is_off_topic) and self._is_asking:
            return self.answers.ask(pending)
        self._closes = question
        if "no" in said:
            return self.answers.refusal(Problem("answered-no"), of_move=bool(pending.move))
        if "always" in said and pending.odd_lines:
            ignoring = Order(IgnoreLines(pending.odd_lines).to_store())
            pending = replace(pending, orders=(ignoring, *pending.orders))
        if "yes_and_send" in said and pending.remark:
            self._first.append(Say(pending.remark, once=True))
        # A line that stands under the yes as well is their signature.
        carried = tuple(each for each in pending.odd_lines if each in self.reply.line_keys)
        return CarryOut(pending, is_agreed=True, signature=carried)

    def _pass_on(self, question: str, pending: Pending, said: set[str]) -> Answer:
        """Beside numbered moves, a bare yes is not plainly about the remark."""
        if self.answers.doubts or (self._asked and "yes_and_send" not in said):
            return self._refuse_empty()
        self._closes = question
        self._first.append(Say(pending.remark))
        return Answer("answered", CommandMail("said"))

    def _take_commands(self) -> Answer | CarryOut:
        actions = [self._action(each) for each in self._requests]
        looks = [each for each in actions if self._is_look(each)]
        actions = [each for each in actions if each not in looks]
        pending = self._pending_of("", actions)
        self._first += looks
        if pending.orders:
            is_guess = any(each.is_guess for each in self._requests) or self.reply.from_html
            is_doubtful = is_guess or self.answers.doubts or self.in_junk or self.reply.says("no")
            must_ask = is_doubtful or any(map(self._needs_yes, actions))
            return self.answers.ask(pending) if must_ask else CarryOut(pending)
        if self.reply.say and not looks:
            return self.answers.said()
        return Answer("answered") if looks else self._refuse_empty()

    def _action(self, request: Request) -> Action:
        command = COMMANDS[request.name]
        if command.takes_move:
            lines = (*self._plan_lines, request.line, *(each.text for each in self.reply.passages))
            request = replace(request, line="\n".join(dict.fromkeys(lines)))
        action = command.action_for(self.actor, request)
        if isinstance(action, TakeBack) and self._has_held_move:
            raise Problem("answered-no")  # they mean the held move, which any such reply stops
        return action

    @property
    def _has_held_move(self) -> bool:
        actor = self.actor
        return actor.seat_status == "seated" and bool(held_move(actor.table, actor.seat))

    def _is_look(self, action: Action) -> bool:
        return action.only_looks and not self._needs_yes(action)

    def _needs_yes(self, action: Action) -> bool:
        """A yes from the registered address is as good as signing in."""
        return not self.actor.proves(action.needs) or action.asks_first(self.actor)

    def _pending_of(self, move: str, actions: Sequence[Action]) -> Pending:
        if self.answers.withheld:
            actions = [Say(self.answers.withheld, once=bool(move)), *actions]
        return Pending(move, tuple(Order(e.to_store(), e.shown(self.actor)) for e in actions))

    def _take_move(self) -> Answer | CarryOut:
        actions = self._actions_beside_a_move()
        if not self._may_move:
            return self.answers.too_late()
        reading = reading_of(self.reply, self.reader, self.answered)
        if not (reading.move or reading.candidates or self.reply.mentions_a_move):
            return self._take_commands()
        if not reading.move:
            return self.answers.refusal_of_move(reading)
        if self._plan_lines:
            actions.append(self._plan_after(reading.move))
        # With a yes, the move was spelt out to them already.
        is_agreed = self.reply.says("yes") and bool(self._pending and self._pending.move)
        if is_agreed and not self.reader.is_same(reading.move, self._asked[0]):
            self.answers.doubts += [each.line for each in self.reply.requests if each.name == "yes"]
        pending = self._pending_of(reading.move, actions)
        # Without a receipt, nothing else would tell them that their chat went nowhere.
        untold = self.reply.small_talk and not self.actor.person.preferences.receipts
        if not reading.is_certain or self.answers.doubts or actions or self.in_junk or untold:
            return self.answers.ask(pending, reading.candidates)
        if is_agreed or self.reader.is_exact(self.reply, reading.move):
            return CarryOut(pending)
        return Answer("held", HeldMail(pending.move, not_said=self.answers.not_said()), pending)

    def _plan_after(self, move: str) -> KeepPlan:
        table, seat, text = self.actor.table, self.actor.seat, "\n".join(self._plan_lines)
        try:
            return KeepPlan(plans.preview(table, seat, text, after=move).move, after=move)
        except IllegalMove as refusal:
            raise Problem("move-refused", why=refusal.explain(self.reader.words)) from None

    def _actions_beside_a_move(self) -> list[Action]:
        """A `no` or a command that cannot be done may be a second thought about the move."""
        actions: list[Action] = []
        remark = self._pending.remark if self._pending else ""
        for each in self.reply.requests:
            if each.name == "yes_and_send" and remark and not each.is_guess:
                self._first.append(Say(remark, once=True))
            elif each.name in ("no", "always", "yes_and_send"):
                self.answers.doubts.append(each.line)
        # An absence that is only mentioned is offered. Other guesses are mere words.
        for request in (e for e in self._requests if not e.is_guess or e.details.get("period")):
            if COMMANDS[request.name].takes_move:
                continue
            try:
                action = self._action(request)
                action.shown(self.actor)
            except Problem:
                self.answers.doubts.append(request.line)
            else:
                (self._first if self._is_look(action) else actions).append(action)
        return actions

    def _refuse_empty(self) -> Answer:
        if self.wrapping == "winmail":
            return self.answers.refusal(Problem("in-winmail"), of_move=True)
        if self.wrapping:
            envelope = {"smime": "S/MIME", "pgp": "PGP"}[self.wrapping]
            return self.answers.refusal(Problem("in-envelope", format=envelope), of_move=True)
        if self._is_invited:
            return self.answers.refusal(Problem("invitation-unanswered"))
        pending = self._pending if self._is_asking else None
        if pending and (self._may_move if pending.move else pending.orders):
            return self.answers.ask(pending)  # so that `yes` to the latest mail still works
        if self._may_move:
            return self.answers.refusal_of_move(self.reader.read_nothing(self.reply))
        # A game with no reader knows its moves only in their turn, so any words may be one.
        may_be_move = self.reply.passages and self.reader.title.reader is None
        is_playing = self.actor.seat_status == "seated" and self.actor.table.running
        if self.answered.prompt or (may_be_move and is_playing):
            return self.answers.too_late()
        return self.answers.with_remark(self.answers.refusal(Problem("nothing-to-do")))


def is_answer(reply: Reply) -> bool:
    """Whether it says `yes`, `no` or `always`, and asks for nothing else."""
    plain = {each.name for each in reply.requests if not each.is_guess}
    return bool(plain) and plain <= ANSWERS.keys() and not reply.mentions_a_move
