"""What a player's own reply does: it is carried out, asked about, or refused."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from pbem.mail.commands.command import COMMANDS, Caller, NotClear
from pbem.mail.reading.body import Wrapping
from pbem.mail.reading.clauses import ANSWERS, Request
from pbem.mail.reading.reply import Reply, line_key
from pbem.mail.reading.verdict import (
    Certain,
    Likely,
    Listed,
    Unplayable,
    as_written,
    judge,
    judge_after,
    odd_lines,
)
from pbem.mail.receiving.feedback import excerpts, wrapping_in_words
from pbem.mail.receiving.outcomes import Outcome
from pbem.notation.moves import Move, attempt
from pbem.notation.refusals import Ambiguous, EmptyMove, Refusal
from pbem.notation.writing import write_move
from pbem.present.notation_help import in_own_words
from pbem.present.problems import problem_in_words
from pbem.present.readings import labelled
from pbem.present.ready_moves import ready_moves
from pbem.present.refusals import explain
from pbem.rules.state import Game
from pbem.service.games.playing import play_move
from pbem.service.games.talk import say
from pbem.service.notifications.answer_kinds import (
    CommandMail,
    ConfirmMail,
    DoneMail,
    OpenTurnsMail,
    ReceiptMail,
    RefusalMail,
    TooLateMail,
)
from pbem.service.people.questions import close_question, ignore_lines
from pbem.service.people.reply_tokens import AnsweredMail, digest_of_choices
from pbem.service.problems import Problem, Stale, require
from pbem.store.questions import Order, Pending


@dataclass
class Conversation:
    """Use it inside one transaction, with the game locked."""

    caller: Caller
    answered: AnsweredMail
    reply: Reply
    in_junk: bool = False
    wrapping: Wrapping | None = None
    _doubts: list[str] = field(default_factory=list)

    def respond(self) -> Outcome:
        self._doubts = list(self.reply.doubts)
        try:
            if self.reply.say and not self.in_junk:
                self._say(self.reply.say)
            if is_answer(self.reply) and self.answered.question and self._pending:
                return self._take_answer(self.answered.question.id, self._pending)
            return self._take_move() if self._is_move else self._take_commands()
        except NotClear as unclear:
            return self._refuse(str(unclear))
        except Problem as problem:
            return self._refuse(problem_in_words(self.caller.words, problem))

    @property
    def _pending(self) -> Pending | None:
        return self.answered.question.pending if self.answered.question else None

    @property
    def _is_asking(self) -> bool:
        return self.answered.question is not None and not self.answered.question.is_answered

    @property
    def _is_move(self) -> bool:
        """`I am away for 2 days or so` has a number, but no move."""
        if self._is_invited or not self.reply.mentions_a_move:
            return False
        if any(COMMANDS[each.name].takes_move and not each.is_guess for each in self._requests()):
            return False
        clauses = (clause for each in self.reply.passages for clause in each.clauses)
        is_plain = any(each.mentions and (each.is_clear or each.is_mended) for each in clauses)
        return is_plain or not self._requests() or self._fits_a_move()

    def _fits_a_move(self) -> bool:
        game = self._position()
        verdict = judge(self.reply, game, self._listed(game)) if game else None
        return isinstance(verdict, Likely) or (
            isinstance(verdict, Unplayable) and bool(verdict.readings)
        )

    @property
    def _is_invited(self) -> bool:
        place = self.caller.place()
        return place is not None and place[1].status == "invited"

    def _requests(self) -> list[Request]:
        """The plain commands, or else the first that stood among other words."""
        found = [each for each in self.reply.requests if each.name not in ANSWERS]
        if self._is_invited and not any(not each.is_guess for each in found):
            meant = {"yes": "accept", "no": "decline"}
            answers = [each for each in self.reply.requests if each.name in meant]
            found = [Request(meant[e.name], {}, e.is_guess, e.line) for e in answers] + found
        plain = {each.name: each for each in found if not each.is_guess}
        guesses = [each for each in found if COMMANDS[each.name].is_possible(self.caller)]
        return list(plain.values()) or guesses[:1]

    def _position(self) -> Game | None:
        """If the mail that was answered holds the open turn."""
        place, prompt = self.caller.place(), self.answered.prompt
        is_open = place and prompt and prompt == place[0].prompt_of(place[1])
        return place[0].aggregate.position if place and is_open else None

    def _listed(self, game: Game) -> list[Listed]:
        words, question = self.caller.words, self.answered.question
        if question:
            offered = labelled(words, game, question.moves)
        else:
            offered = ready_moves(words, game) if self.answered.choices_digest else []
            if digest_of_choices(each.move for each in offered) != self.answered.choices_digest:
                offered = []
        return [Listed(in_own_words(words, each.move), each.label) for each in offered]

    def _take_answer(self, question: str, pending: Pending) -> Outcome:
        words, said = self.caller.words, {each.name for each in self.reply.requests}
        if pending.move and not self._position():
            return self._too_late()
        if "no" not in said and self._doubts and self._is_asking:
            return self._ask(pending)
        if not close_question(self.caller.services, question):
            return self._refuse(words._("That question is closed. Please send your reply afresh."))
        if "no" in said:
            return self._refuse(words._("As you wish."), of_move=bool(pending.move))
        also_done = []
        if "always" in said and pending.odd_lines:
            ignore_lines(self.caller.services, self.caller.person, pending.odd_lines)
            also_done.append(
                words._("Those lines are ignored from now on. “ask again” undoes that.")
            )
        return self._carry_out(pending, also_done)

    def _take_commands(self) -> Outcome:
        requests = self._requests()
        orders = [self._order(each) for each in requests if not COMMANDS[each.name].only_looks]
        looked = self._look(requests)
        pending = Pending(orders=tuple(orders), say=self.reply.say * self.in_junk)
        if orders or pending.say:
            is_grave = any(COMMANDS[each.command].asks_first for each in orders)
            is_guess = any(each.is_guess for each in requests) or self.reply.from_html
            if is_grave or is_guess or self._doubts or self.in_junk or self.reply.says("no"):
                return self._ask(pending)
            return self._carry_out(pending, [])
        if self.reply.say and not looked and self.caller.person.preferences.receipts:
            self.caller.answer(CommandMail("said"))
        return "answered" if looked or self.reply.say else self._refuse_empty()

    def _order(self, request: Request) -> Order:
        command = COMMANDS[request.name]
        require(command.is_possible(self.caller))
        if command.takes_move:
            lines = (request.line, *(each.text for each in self.reply.passages))
            request = replace(request, line="\n".join(dict.fromkeys(lines)))
        return Order(command.name, command.details(self.caller, request))

    def _look(self, requests: list[Request]) -> bool:
        looks = [each for each in requests if COMMANDS[each.name].only_looks]
        for order in map(self._order, looks):
            COMMANDS[order.command].run(self.caller, order.details)
        return bool(looks)

    def _take_move(self) -> Outcome:
        requests = [each for each in self._requests() if not each.is_guess]
        self._look(requests)
        if (game := self._position()) is None:
            return self._too_late()
        orders = self._orders_beside_a_move(requests)
        verdict = judge(self.reply, game, self._listed(game))
        asked = self._pending.move if self._pending and self.reply.says("yes") else ""
        if asked and not _is_same(game, verdict, asked):
            longer = judge_after(self.reply, game, asked)
            verdict = longer if isinstance(longer, Likely) else verdict
            self._doubts += [each.line for each in self.reply.requests if each.name == "yes"]
        if isinstance(verdict, Unplayable):
            return self._refuse_move(verdict)
        text = verdict.text if isinstance(verdict, Certain) else as_written(verdict.move)
        pending = Pending(text, tuple(orders), self.reply.say * self.in_junk)
        # Without a receipt, nothing else would tell them that their chat went nowhere.
        untold = self.reply.small_talk and not self.caller.person.preferences.receipts
        if isinstance(verdict, Likely) or self._doubts or orders or self.in_junk or untold:
            return self._ask(pending)
        return self._carry_out(pending, [])

    def _orders_beside_a_move(self, requests: list[Request]) -> list[Order]:
        """A `no` or a command that cannot be done may be a second thought about the move."""
        orders = []
        self._doubts += [each.line for each in self.reply.requests if each.name in ("no", "always")]
        for request in requests:
            try:
                orders += [] if COMMANDS[request.name].only_looks else [self._order(request)]
            except (NotClear, Problem):
                self._doubts.append(request.line)
        return orders

    def _carry_out(self, pending: Pending, done: list[str]) -> Outcome:
        caller, played = self.caller, None
        if pending.say:
            self._say(pending.say)
            done.append(caller.words._("Your message is at the table") + ".")
        if pending.move:
            try:
                with caller.locked() as (table, seat):
                    played = play_move(
                        table, seat, self.answered.prompt or "", pending.move, "reply"
                    )
            except Stale:
                return self._too_late()
            except Refusal as refusal:
                return self._refuse_move(Unplayable(refusal))
        for order in pending.orders:
            try:
                done += self._run(order)
            except Problem as problem:
                if not (played or done):
                    raise
                done.append(problem_in_words(caller.words, problem))
        despite_stop, not_said = _is_about_stopping(pending), excerpts(self.reply.small_talk)
        if pending.orders and caller.person.preferences.receipts:
            caller.services.store.outbox.drop_own_copies(caller.person_id, caller.services.now())
        if played and caller.person.preferences.receipts:
            entry, move = played
            caller.send(
                ReceiptMail(entry.seq, write_move(move.defaults), tuple(done), not_said=not_said)
            )
        elif caller.person.preferences.receipts:
            caller.send(DoneMail(tuple(done), not_said=not_said, despite_stop=despite_stop))
        return "played" if played else "done"

    def _run(self, order: Order) -> list[str]:
        command = COMMANDS[order.command]
        require(command.is_possible(self.caller))
        more = command.run(self.caller, order.details)
        words = self.caller.words
        done = words._("Done: {act}.", act=command.meaning(words, order.details))
        return [done, more] if more else [done]

    def _say(self, text: str) -> None:
        with self.caller.locked() as (table, seat):
            require(seat.status == "seated")
            say(table, seat, text, once=self.reply.mentions_a_move)

    def _ask(self, pending: Pending) -> Outcome:
        words, game = self.caller.words, self._position()
        odd = odd_lines(self.reply, game, self._listed(game) if game else ())
        keys = tuple(dict.fromkeys((*pending.odd_lines, *map(line_key, odd))))
        acts = [COMMANDS[each.command].meaning(words, each.details) for each in pending.orders]
        acts += [words._("Say at the table: “{text}”", text=pending.say)] if pending.say else []
        is_grave = any(COMMANDS[each.command].asks_first for each in pending.orders)
        mail = ConfirmMail(
            pending.move,
            tuple(acts),
            excerpts(self._doubts),
            "question"
            if self.reply.asks and pending.move
            else "junk"
            if self.in_junk
            else "grave"
            if is_grave and not self._doubts
            else "doubt",
            offers_always=bool(odd) and not self.reply.asks,
            not_said=excerpts([each for each in self.reply.small_talk if each not in self._doubts]),
            despite_stop=_is_about_stopping(pending),
        )
        self.caller.answer(mail, pending=Pending(pending.move, pending.orders, pending.say, keys))
        return "asked"

    def _refuse(
        self, explanation: str, of_move: bool = False, readings: tuple[str, ...] = ()
    ) -> Outcome:
        doubts = excerpts(self._doubts)
        not_said = excerpts([each for each in self.reply.small_talk if each not in self._doubts])
        mail = RefusalMail(explanation, readings, doubts, of_move, not_said=not_said)
        self.caller.answer(mail, moves=readings)
        return "refused"

    def _refuse_move(self, verdict: Unplayable) -> Outcome:
        readings = tuple(map(as_written, verdict.readings))
        is_open = isinstance(verdict.refusal.reason, Ambiguous)
        if is_open and 0 < len(readings) < len(verdict.refusal.instead):
            verdict.refusal.instead = ()  # the numbered few say it better
        return self._refuse(explain(self.caller.words, verdict.refusal), True, readings)

    def _refuse_empty(self) -> Outcome:
        words = self.caller.words
        if self.wrapping:
            return self._refuse(wrapping_in_words(words, self.wrapping), of_move=True)
        if self._is_invited:
            return self._refuse(words._("Reply “accept” to play, or “decline”."))
        if self._pending and self._is_asking and (self._position() or not self._pending.move):
            return self._ask(self._pending)  # so that `yes` to the latest mail still works
        if game := self._position():
            verdict = judge(self.reply, game)
            return self._refuse_move(
                verdict if isinstance(verdict, Unplayable) else Unplayable(Refusal(EmptyMove()))
            )
        if self.answered.prompt:
            return self._too_late()
        return self._refuse(
            words._("There is nothing here to do. Reply “help” for what is possible.")
        )

    def _too_late(self) -> Outcome:
        has_seat = self.caller.place() is not None
        self.caller.answer(TooLateMail(self.answered.prompt) if has_seat else OpenTurnsMail())
        return "too-late"


def is_answer(reply: Reply) -> bool:
    """Whether it says `yes`, `no` or `always`, and asks for nothing else."""
    plain = {each.name for each in reply.requests if not each.is_guess}
    return bool(plain) and plain <= ANSWERS.keys() and not reply.mentions_a_move


def _is_same(game: Game, verdict: object, move: str) -> bool:
    typed = attempt(game, verdict.text) if isinstance(verdict, Certain) else None
    asked = attempt(game, move)
    return isinstance(typed, Move) and isinstance(asked, Move) and typed.after == asked.after


def _is_about_stopping(pending: Pending) -> bool:
    return any(COMMANDS[each.command].despite_stop for each in pending.orders)
