"""Makes the answers to a reply: a question, a refusal and the like. It sends nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from pbem.actions.action import from_store
from pbem.actions.actor import Actor
from pbem.actions.answering import is_at_table
from pbem.actions.performing import is_offered
from pbem.actions.table import Say
from pbem.mail.reading.chat import chat_in
from pbem.mail.reading.move_reader import MoveReader, Reading
from pbem.mail.reading.reply import Reply, line_key
from pbem.mail.receiving.intents import Answer
from pbem.service.inputs import MAX_REMARK, one_line
from pbem.service.notifications.answer_kinds import (
    CommandMail,
    ConfirmMail,
    OpenTurnsMail,
    RefusalMail,
    TooLateMail,
)
from pbem.service.people.reply_tokens import AnsweredMail
from pbem.service.problems import Problem
from pbem.store.questions import Pending

_MOST_QUOTED = 12
_LONGEST_QUOTED = 200


@dataclass
class Answers:
    """Each answer tells which of the reply's words were in doubt, or did not go to the table."""

    actor: Actor
    answered: AnsweredMail
    reader: MoveReader
    reply: Reply
    in_junk: bool
    doubts: list[str]
    withheld: str = ""  # its `say` lines, which wait for a yes as it lay in junk

    def ask(self, pending: Pending, others: tuple[str, ...] = ()) -> Answer:
        odd = self.reader.odd_lines(self.reply)
        keys = tuple(dict.fromkeys((*pending.odd_lines, *map(line_key, odd))))
        is_question = self.reply.asks and pending.move
        chat = chat_in(self.reply, beside_a_move=True) if pending.move else ""
        remark = pending.remark or (self._remark(chat))
        mail = ConfirmMail(
            pending.move,
            excerpts(self.doubts),
            "question" if is_question else "junk" if self.in_junk else "doubt",
            offers_always=bool(odd) and not self.reply.asks,
            not_said=self.not_said(),
            remark=remark,
            readings=(pending.move, *others) if others else (),
            despite_stop=any(from_store(each.action).despite_stop for each in pending.orders),
        )
        return Answer("asked", mail, replace(pending, odd_lines=keys, remark=remark))

    def said(self) -> Answer:
        """Even without receipts, the player must hear if only a part of their talk has gone."""
        if not (self.doubts or self.actor.person.preferences.receipts):
            return Answer("answered")
        mail = CommandMail("said", not_said=excerpts([*self.reply.small_talk, *self.doubts]))
        return self.with_remark(Answer("answered", mail))

    def _remark(self, chat: str) -> str:
        is_heard = chat and self.actor.seat_status == "seated" and is_offered(self.actor, Say())
        text = one_line(chat) if is_heard else ""
        return text if len(text) <= MAX_REMARK else ""

    def with_remark(self, answer: Answer) -> Answer:
        """Offers to pass on the words that were no move."""
        assert answer.mail
        chat = chat_in(self.reply, beside_a_move=self.reply.has_plain_mention)
        if not (remark := self._remark(f"{self.withheld} {chat}".strip())):
            return answer
        pending = replace(answer.pending or Pending(), remark=remark)
        return Answer(answer.outcome, replace(answer.mail, remark=remark), pending)

    def not_said(self) -> tuple[str, ...]:
        return excerpts([each for each in self.reply.small_talk if each not in self.doubts])

    def refusal(
        self, problem: Problem, of_move: bool = False, readings: tuple[str, ...] = ()
    ) -> Answer:
        doubts, not_said = excerpts([*self.withheld.splitlines(), *self.doubts]), self.not_said()
        mail = RefusalMail(
            problem.to_store(), doubts, of_move, not_said=not_said, readings=readings
        )
        return Answer("refused", mail)

    def refusal_of_move(self, reading: Reading) -> Answer:
        moves = reading.candidates
        answer = self.refusal(Problem("move-refused", why=reading.refusal), True, moves)
        only = Pending(moves[0]) if len(moves) == 1 else None  # so that a yes can mean it
        return self.with_remark(replace(answer, pending=only))

    def too_late(self) -> Answer:
        mail = TooLateMail(self.answered.prompt) if is_at_table(self.actor) else OpenTurnsMail()
        return self.with_remark(Answer("too-late", mail))


def excerpts(lines: Sequence[str]) -> tuple[str, ...]:
    """The first few lines, each once and cut short."""
    cut = (
        e if len(e) <= _LONGEST_QUOTED else f"{e[:_LONGEST_QUOTED]}…" for e in dict.fromkeys(lines)
    )
    return tuple(one_line(each) for each in cut)[:_MOST_QUOTED]
