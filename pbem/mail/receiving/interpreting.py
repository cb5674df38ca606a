"""Works out what a player's reply asks for. This only reads, so it runs with no lock held."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from pbem.actions.action import Action, from_store
from pbem.actions.actor import Actor
from pbem.actions.addresses import ConfirmAddress
from pbem.actions.answering import is_at_table
from pbem.actions.performing import is_offered
from pbem.actions.personal import IgnoreLines
from pbem.actions.table import Say
from pbem.actions.turn import KeepPlan, TakeBack
from pbem.games.titles import default_title
from pbem.games.values import IllegalMove, Offer
from pbem.mail.commands.commands import COMMANDS
from pbem.mail.reading.body import Wrapping
from pbem.mail.reading.chat import chat_in, names_a_move, questions_in
from pbem.mail.reading.clauses import ANSWERS, Request
from pbem.mail.reading.move_reader import MoveReader, Reading, reader_of
from pbem.mail.reading.move_words import Role
from pbem.mail.reading.reply import Reply, line_key
from pbem.mail.reading.wording import plain_words
from pbem.mail.receiving.outcomes import Outcome
from pbem.present.words import words_in
from pbem.service.games import plans
from pbem.service.games.held import held_move
from pbem.service.games.proposals import is_offered_draw
from pbem.service.inputs import MAX_REMARK, one_line
from pbem.service.notifications.answer_kinds import (
    AnswerMail,
    CommandMail,
    ConfirmMail,
    HeldMail,
    OpenTurnsMail,
    QuestionMail,
    RefusalMail,
    TooLateMail,
)
from pbem.service.people.addresses import CODE_DIGITS
from pbem.service.people.reply_tokens import AnsweredMail, digest_of_choices
from pbem.service.problems import Problem
from pbem.store.questions import Order, Pending
from pbem.translator import Translator

_MOST_QUOTED = 12
_LONGEST_QUOTED = 200
_CODE = re.compile(rf"(?<!\d)\d(?: ?\d){{{CODE_DIGITS - 1}}}(?!\d)")


class Answer(Struct, frozen=True):
    """Nothing more is done than to send this mail, if there is one."""

    outcome: Outcome
    mail: AnswerMail | None = None
    pending: Pending | None = None  # what a yes to it does


class CarryOut(Struct, frozen=True):
    pending: Pending
    is_agreed: bool = False  # the player has said yes to a question about it
    signature: tuple[str, ...] = ()  # the keys of lines to ignore from now on


class Intent(Struct, frozen=True):
    first: tuple[Action, ...]  # talk and requests to look, which are done whatever follows
    closes: str | None  # the question that it answers
    then: Answer | CarryOut
    may_object: bool = False  # it says more than talk or a look, so it stops a held move


def move_reader(actor: Actor, answered: AnsweredMail) -> MoveReader:
    """Gives the game's reader, with the position only if the answered mail holds the open turn."""
    words = words_in(actor.services.language_of(actor.person))
    title = actor.table.title if is_at_table(actor) else default_title()
    if not actor.holds_open_turn:
        return reader_of(words, title, None)
    position = actor.table.aggregate.position
    if answered.question:
        offered = title.labelled(words, position, answered.question.moves)
    else:
        offered = title.offers(words, position) if answered.choices_digest else []
        if digest_of_choices(each.move for each in offered) != answered.choices_digest:
            offered = []
    listed = [Offer(title.spelling(words, each.move), each.label) for each in offered]
    return reader_of(words, title, position, listed)


@dataclass
class Interpreter:
    actor: Actor
    answered: AnsweredMail
    reader: MoveReader
    reply: Reply
    in_junk: bool = False
    wrapping: Wrapping | None = None
    _doubts: list[str] = field(default_factory=list)
    _first: list[Action] = field(default_factory=list)
    _closes: str | None = None

    def intent(self) -> Intent:
        self._doubts = list(self.reply.doubts)
        try:
            then = self._decide()
        except Problem as problem:
            then = self.refusal(problem)
        is_aside = isinstance(then, Answer) and then.outcome == "answered" and not self._doubts
        is_stranger = isinstance(then, Answer) and then.outcome == "stranger"
        return Intent(tuple(self._first), self._closes, then, not (is_aside or is_stranger))

    def _decide(self) -> Answer | CarryOut:
        if self._pending and self._pending.to_new_mailbox:
            return self._take_word_of_mailbox(self._pending)
        if self.reply.say and not self.in_junk:
            self._first.append(Say(self.reply.say, once=self.reply.mentions_a_move))
        if is_answer(self.reply) and self.answered.question and self._pending:
            return self._take_answer(self.answered.question.id, self._pending)
        if asked := self._questions():
            return self._with_remark(Answer("answered", QuestionMail(excerpts(asked))))
        return self._take_move() if self._is_move else self._take_commands()

    @property
    def words(self) -> Translator:
        return self.reader.words

    def _questions(self) -> list[str]:
        """Lists its questions, unless it plainly names a move or a command as well."""
        if self._requests or (
            self._may_move and names_a_move(self.reply, self.reader.move_words())
        ):
            return []
        return questions_in(self.reply)

    def _has_plain_mention(self) -> bool:
        """Says whether some clause speaks of a move and of nothing else."""
        clauses = (clause for each in self.reply.passages for clause in each.clauses)
        return any(each.mentions and (each.is_clear or each.is_mended) for each in clauses)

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
            return bool(planner and planner.is_conditional) and self._has_plain_mention()
        return self._has_plain_mention() or not self._requests or self._fits_a_move()

    @property
    def _plan_lines(self) -> list[str]:
        plain = (e for e in self.reply.requests if e.name in COMMANDS and not e.is_guess)
        return list(dict.fromkeys(e.line for e in plain if COMMANDS[e.name].takes_move))

    @property
    def _asked(self) -> tuple[str, ...]:
        """Gives the move that the answered mail asked about, or else those that it numbered."""
        if self._pending and self._pending.move:
            return (self._pending.move,)
        return self.answered.question.moves if self.answered.question else ()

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
        if self._is_invited and not any(not each.is_guess for each in found):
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
            return self.too_late()
        if not (pending.move or pending.orders or "no" in said):
            return self._pass_on(question, pending, said)
        is_off_topic = said == {"yes_and_send"} and not pending.remark
        if "no" not in said and (self._doubts or is_off_topic) and self._is_asking:
            return self._ask(pending)
        self._closes = question
        if "no" in said:
            return self.refusal(Problem("answered-no"), of_move=bool(pending.move))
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
        if self._doubts or (self._asked and "yes_and_send" not in said):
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
            is_doubtful = is_guess or self._doubts or self.in_junk or self.reply.says("no")
            must_ask = is_doubtful or any(map(self._needs_yes, actions))
            return self._ask(pending) if must_ask else CarryOut(pending)
        if self.reply.say and not looks and self.actor.person.preferences.receipts:
            return Answer("answered", CommandMail("said"))
        return Answer("answered") if looks or self.reply.say else self._refuse_empty()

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
        if self.reply.say and self.in_junk:
            actions = [Say(self.reply.say, once=bool(move)), *actions]
        return Pending(move, tuple(Order(e.to_store(), e.shown(self.actor)) for e in actions))

    def _take_move(self) -> Answer | CarryOut:
        actions = self._actions_beside_a_move()
        if not self._may_move:
            return self.too_late()
        reading = self._reading()
        if not (reading.move or reading.candidates or self.reply.mentions_a_move):
            return self._take_commands()
        if not reading.move:
            return self.refusal_of_move(reading)
        if self._plan_lines:
            actions.append(self._plan_after(reading.move))
        # With a yes, the move was spelt out to them already.
        is_agreed = self.reply.says("yes") and bool(self._pending and self._pending.move)
        if is_agreed and not self.reader.is_same(reading.move, self._asked[0]):
            self._doubts += [each.line for each in self.reply.requests if each.name == "yes"]
        pending = self._pending_of(reading.move, actions)
        # Without a receipt, nothing else would tell them that their chat went nowhere.
        untold = self.reply.small_talk and not self.actor.person.preferences.receipts
        if not reading.is_certain or self._doubts or actions or self.in_junk or untold:
            return self._ask(pending, reading.candidates)
        if is_agreed or self.reader.is_exact(self.reply, reading.move):
            return CarryOut(pending)
        return Answer("held", HeldMail(pending.move, not_said=self._not_said()), pending)

    def _plan_after(self, move: str) -> KeepPlan:
        table, seat, text = self.actor.table, self.actor.seat, "\n".join(self._plan_lines)
        try:
            return KeepPlan(plans.preview(table, seat, text, after=move).move, after=move)
        except IllegalMove as refusal:
            raise Problem("move-refused", why=refusal.explain(self.words)) from None

    def _reading(self) -> Reading:
        reader, reply = self.reader, self.reply
        reading = reader.read_answer(reply, self._asked) if self._asked else reader.read(reply)
        is_settled = reading.is_certain or (self.answered.choices_digest and reader.listed)
        if reader.title.offers_in_mail and not is_settled:
            # A number that this mail lacks may be the turn mail's, and is then never exact.
            offers = reader.title.offers(self.words, reader.position)
            of_turn = reader_of(self.words, reader.title, reader.position, offers).read(reply)
            if of_turn.is_certain or (of_turn.move and not (reading.move or reading.candidates)):
                # An upgrade may have changed the list that the mail had, so then we ask.
                had_own_list = self.answered.question or self.answered.choices_digest
                return Reading(of_turn.move) if had_own_list else of_turn
        return reading

    def _actions_beside_a_move(self) -> list[Action]:
        """A `no` or a command that cannot be done may be a second thought about the move."""
        actions: list[Action] = []
        remark = self._pending.remark if self._pending else ""
        for each in self.reply.requests:
            if each.name == "yes_and_send" and remark and not each.is_guess:
                self._first.append(Say(remark, once=True))
            elif each.name in ("no", "always", "yes_and_send"):
                self._doubts.append(each.line)
        # An absence that is only mentioned is offered. Other guesses are mere words.
        for request in (e for e in self._requests if not e.is_guess or e.details.get("period")):
            if COMMANDS[request.name].takes_move:
                continue
            try:
                action = self._action(request)
                action.shown(self.actor)
            except Problem:
                self._doubts.append(request.line)
            else:
                (self._first if self._is_look(action) else actions).append(action)
        return actions

    def _ask(self, pending: Pending, others: tuple[str, ...] = ()) -> Answer:
        odd = self.reader.odd_lines(self.reply)
        keys = tuple(dict.fromkeys((*pending.odd_lines, *map(line_key, odd))))
        is_question = self.reply.asks and pending.move
        remark = pending.remark or (self._remark(beside_a_move=True) if pending.move else "")
        mail = ConfirmMail(
            pending.move,
            excerpts(self._doubts),
            "question" if is_question else "junk" if self.in_junk else "doubt",
            offers_always=bool(odd) and not self.reply.asks,
            not_said=self._not_said(),
            remark=remark,
            readings=(pending.move, *others) if others else (),
            despite_stop=any(from_store(each.action).despite_stop for each in pending.orders),
        )
        return Answer("asked", mail, replace(pending, odd_lines=keys, remark=remark))

    def _remark(self, beside_a_move: bool = False) -> str:
        is_heard = self.actor.seat_status == "seated" and is_offered(self.actor, Say())
        text = one_line(chat_in(self.reply, beside_a_move)) if is_heard else ""
        return text if len(text) <= MAX_REMARK else ""

    def _with_remark(self, answer: Answer) -> Answer:
        """Offers to pass on the words that were no move."""
        assert answer.mail
        if not (remark := self._remark(beside_a_move=self._has_plain_mention())):
            return answer
        pending = replace(answer.pending or Pending(), remark=remark)
        return Answer(answer.outcome, replace(answer.mail, remark=remark), pending)

    def _not_said(self) -> tuple[str, ...]:
        return excerpts([each for each in self.reply.small_talk if each not in self._doubts])

    def refusal(
        self, problem: Problem, of_move: bool = False, readings: tuple[str, ...] = ()
    ) -> Answer:
        doubts, not_said = excerpts(self._doubts), self._not_said()
        mail = RefusalMail(
            problem.to_store(), doubts, of_move, not_said=not_said, readings=readings
        )
        return Answer("refused", mail)

    def refusal_of_move(self, reading: Reading) -> Answer:
        moves = reading.candidates
        answer = self.refusal(Problem("move-refused", why=reading.refusal), True, moves)
        only = Pending(moves[0]) if len(moves) == 1 else None  # so that a yes can mean it
        return self._with_remark(replace(answer, pending=only))

    def _refuse_empty(self) -> Answer:
        if self.wrapping == "winmail":
            return self.refusal(Problem("in-winmail"), of_move=True)
        if self.wrapping:
            envelope = {"smime": "S/MIME", "pgp": "PGP"}[self.wrapping]
            return self.refusal(Problem("in-envelope", format=envelope), of_move=True)
        if self._is_invited:
            return self.refusal(Problem("invitation-unanswered"))
        pending = self._pending if self._is_asking else None
        if pending and (self._may_move if pending.move else pending.orders):
            return self._ask(pending)  # so that `yes` to the latest mail still works
        if self._may_move:
            return self.refusal_of_move(self.reader.read_nothing(self.reply))
        if self.answered.prompt:
            return self.too_late()
        return self._with_remark(self.refusal(Problem("nothing-to-do")))

    def too_late(self) -> Answer:
        mail = TooLateMail(self.answered.prompt) if is_at_table(self.actor) else OpenTurnsMail()
        return self._with_remark(Answer("too-late", mail))


def is_answer(reply: Reply) -> bool:
    """Whether it says `yes`, `no` or `always`, and asks for nothing else."""
    plain = {each.name for each in reply.requests if not each.is_guess}
    return bool(plain) and plain <= ANSWERS.keys() and not reply.mentions_a_move


def excerpts(lines: Sequence[str]) -> tuple[str, ...]:
    """The first few lines, each once and cut short."""
    cut = (
        e if len(e) <= _LONGEST_QUOTED else f"{e[:_LONGEST_QUOTED]}…" for e in dict.fromkeys(lines)
    )
    return tuple(one_line(each) for each in cut)[:_MOST_QUOTED]
