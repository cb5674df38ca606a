"""What a queued mail is to say. The outbox stores these under their class and field names.

They refer to people by seat, so that erasing a person leaves no name in others' mail.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

Topic: TypeAlias = Literal[
    "declined",
    "bounced",
    "unsubscribed",
    "away",
    "more-time",
    "overdue",
    "proposed",
    "objected",
    "to-bot",
    "to-person",
    "replaced",
    "stood-in",
    "ended",
    "damaged",
    "resumed",
]


class _Content(Struct, frozen=True, tag=True):
    pass


class Invitation(_Content, frozen=True):
    again: bool = False


class Turn(_Content, frozen=True):
    asked_for: bool = False


class Reminder(_Content, frozen=True):
    nudge: int
    warning: bool


class Poke(_Content, frozen=True):
    by: str


class Result(_Content, frozen=True):
    pass


class Notice(_Content, frozen=True):
    topic: Topic
    about: str | None = None  # a seat
    number: int = 0  # a time or a place in the log, as the topic needs


class Receipt(_Content, frozen=True):
    seq: int
    defaults: str


class Refusal(_Content, frozen=True):
    explanation: str


class TooLate(_Content, frozen=True):
    answered: str | None  # the prompt that the reply was for


class Answer(_Content, frozen=True):
    command: Literal["help", "board", "said"]


class UnknownSender(_Content, frozen=True):
    email: str


class OpenTurns(_Content, frozen=True):
    pass


class Digest(_Content, frozen=True):
    pass


class SignIn(_Content, frozen=True):
    pass


class ConfirmAddress(_Content, frozen=True):
    email: str


class Trouble(_Content, frozen=True):
    """For the host."""

    topic: Literal[
        "declined", "lapsed", "bounced", "unsubscribed", "rejected", "damaged", "unreadable"
    ]
    about: str | None = None  # a person


Content: TypeAlias = (
    Invitation
    | Turn
    | Reminder
    | Poke
    | Result
    | Notice
    | Receipt
    | Refusal
    | TooLate
    | Answer
    | UnknownSender
    | OpenTurns
    | Digest
    | SignIn
    | ConfirmAddress
    | Trouble
)
