"""What a reply with a valid token does at its table."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from pbem.mail.reading.reply import Reply
from pbem.notation.refusals import EmptyMove, Refusal
from pbem.notation.writing import write_move
from pbem.present.problems import problem_in_words
from pbem.present.refusals import explain
from pbem.present.words import Words, words_in
from pbem.service.games.playing import play_move
from pbem.service.games.table import Table
from pbem.service.games.talk import say
from pbem.service.notifications.answer_kinds import (
    CommandMail,
    ReceiptMail,
    RefusalMail,
    TooLateMail,
    UnknownSenderMail,
)
from pbem.service.notifications.kind import MailKind
from pbem.service.people.tokens import SeatAccess
from pbem.service.problems import Problem
from pbem.service.services import DAY
from pbem.store.outbox import MailThread

# After this many answers a day for one prompt we fall silent, as the other side may be a robot.
ANSWERS_A_PROMPT = 5

Outcome: TypeAlias = Literal[
    "played",
    "refused",
    "too-late",
    "answered",
    "unknown-sender",
    "no-token",
    "bounce",
    "duplicate",
    "automatic",
    "stranger",
    "set-aside",
]


@dataclass(frozen=True)
class Conversation:
    table: Table
    key: SeatAccess
    thread: MailThread

    @property
    def words(self) -> Words:
        return words_in(self.table.services.language_of(self.key.person))

    def answer(self, content: MailKind) -> None:
        # Someone else's mail must not use up the player's own answers.
        whose = "other" if isinstance(content, UnknownSenderMail) else "own"
        topic = f"answers:{whose}:{self.key.seat.id}:{self.table.aggregate.prompt}"
        if self.table.services.consume_quota(topic, ANSWERS_A_PROMPT, DAY):
            self.table.enqueue(content, self.key.seat, thread=self.thread)

    def refuse(self, explanation: str) -> Outcome:
        self.answer(RefusalMail(explanation))
        return "refused"

    def respond_to(self, reply: Reply) -> Outcome:
        try:
            say(self.table, self.key.seat, reply.say)
        except Problem as problem:
            return self.refuse(problem_in_words(self.words, problem))
        if reply.command:
            self.answer(CommandMail(reply.command))
        elif (
            reply.say and not (reply.move or reply.refusal) and self.key.person.preferences.receipts
        ):
            self.answer(CommandMail("said"))
        if reply.move or reply.refusal or not (reply.command or reply.say):
            return self._play(reply)
        return "answered"

    def _play(self, reply: Reply) -> Outcome:
        table, seat, prompt = self.table, self.key.seat, self.key.detail
        if prompt != table.prompt_of(seat):
            self.answer(TooLateMail(prompt or None))
            return "too-late"
        try:
            if not reply.move:
                raise reply.refusal or Refusal(EmptyMove())
            entry, move = play_move(table, seat, prompt, reply.move, "reply")
        except Refusal as refusal:
            return self.refuse(explain(self.words, refusal))
        if self.key.person.preferences.receipts:
            table.enqueue(
                ReceiptMail(entry.seq, write_move(move.defaults)), seat, thread=self.thread
            )
        return "played"
