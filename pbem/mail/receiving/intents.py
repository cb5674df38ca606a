"""What a reply was found to ask for, before any of it is done."""

from msgspec import Struct

from pbem.actions.action import Action
from pbem.mail.receiving.outcomes import Outcome
from pbem.service.notifications.answer_kinds import (
    AnswerMail,
)
from pbem.store.questions import Pending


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
