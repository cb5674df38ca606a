"""The mails that answer a player's reply."""

from typing import Literal

from pbem.service.notifications.kind import Dispatch, MailKind, Timing


class AnswerMail(MailKind, frozen=True):
    timing = Timing.AT_ONCE

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.game is None or mail.seat.status == "seated"


class ReceiptMail(AnswerMail, frozen=True, tag="Receipt"):
    seq: int
    defaults: str


class RefusalMail(AnswerMail, frozen=True, tag="Refusal"):
    explanation: str


class TooLateMail(AnswerMail, frozen=True, tag="TooLate"):
    answered: str | None  # the prompt that the reply was for


class CommandMail(AnswerMail, frozen=True, tag="Answer"):
    command: Literal["help", "board", "said"]


class UnknownSenderMail(AnswerMail, frozen=True, tag="UnknownSender"):
    email: str


class OpenTurnsMail(AnswerMail, frozen=True, tag="OpenTurns"):
    pass
