"""The mails that answer a player's reply."""

from typing import Any, Literal, TypeAlias

from msgspec import Struct

from pbem.service.games.table import Table
from pbem.service.notifications.kind import Dispatch, MailKind, Timing
from pbem.service.problems import ProblemFacts
from pbem.store.games import HELD_FOR
from pbem.store.outbox import Mail
from pbem.store.people import Person

Sendable: TypeAlias = Literal[
    "help", "board", "rules", "history", "log", "games", "tables", "standings"
]


class Deed(Struct, frozen=True):
    """An action that a reply asked for, with its outcome or else its problem."""

    action: dict[str, Any]
    outcome: dict[str, Any] = {}
    problem: ProblemFacts | None = None


class AnswerMail(MailKind, frozen=True, kw_only=True):
    timing = Timing.AT_ONCE

    question: str | None = None  # the id of what it asks or offers, for its own token
    is_last: bool = False  # that today's limit allows
    not_said: tuple[str, ...] = ()  # small talk of the reply that did not go to the table
    remark: str = ""  # what its answer may pass on to the table
    readings: tuple[str, ...] = ()  # the moves that it numbers
    stopped: str = ""  # a held move that this reply has stopped
    despite_stop: bool = False  # it is about stopping or resuming mail

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.game is None or mail.seat.status in ("seated", "invited")

    def address(self, person: Person | None, host: str | None) -> str | None:
        return person.email if person and (self.despite_stop or not person.blocked) else None


class ReceiptMail(AnswerMail, frozen=True, tag="Receipt"):
    seq: int
    defaults: str
    deeds: tuple[Deed, ...] = ()


class DoneMail(AnswerMail, frozen=True, tag="Done"):
    """The receipt for commands."""

    deeds: tuple[Deed, ...] = ()


class ConfirmMail(AnswerMail, frozen=True, tag="Confirm"):
    """It asks about what its question holds."""

    move: str = ""
    doubts: tuple[str, ...] = ()  # the lines that were not understood
    why: Literal["doubt", "question", "junk"] = "doubt"
    offers_always: bool = False

    def is_wanted(self, mail: Dispatch) -> bool:
        return super().is_wanted(mail) and (not self.move or mail.prompt is not None)


class HeldMail(AnswerMail, frozen=True, tag="Held"):
    move: str
    starts_a_clock = True

    def is_wanted(self, mail: Dispatch) -> bool:
        held = mail.table.row.held
        return super().is_wanted(mail) and held is not None and held.question == self.question

    def start_clock(self, table: Table, mail: Mail) -> None:
        if (held := table.row.held) and held.question == self.question:
            held.plays_at = held.plays_at or table.services.now() + HELD_FOR


class RefusalMail(AnswerMail, frozen=True, tag="Refusal"):
    problem: ProblemFacts
    doubts: tuple[str, ...] = ()
    of_move: bool = True


class QuestionMail(AnswerMail, frozen=True, tag="Question"):
    """It answers these sentences of a reply."""

    asked: tuple[str, ...]


class TooLateMail(AnswerMail, frozen=True, tag="TooLate"):
    answered: str | None  # the prompt that the reply was for


class CommandMail(AnswerMail, frozen=True, tag="Answer"):
    command: Sendable | Literal["said"]


class UnknownSenderMail(AnswerMail, frozen=True, tag="UnknownSender"):
    email: str


class OpenTurnsMail(AnswerMail, frozen=True, tag="OpenTurns"):
    pass
