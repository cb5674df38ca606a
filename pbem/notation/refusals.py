"""A refused move, and the reasons that lie in its wording rather than in the rules."""

from typing import ClassVar

from pbem.rules.refusals import Reason
from pbem.rules.steps import Step


class Refusal(Exception):
    def __init__(self, reason: Reason, step: str = "", instead: tuple[Step, ...] = ()) -> None:
        super().__init__(reason, step)
        self.reason = reason
        self.step = step  # as it was written; empty if the whole move is at fault
        self.instead = instead  # steps that would work in its place
        self.defaults: tuple[Step, ...] = ()  # those added before it was refused

    @property
    def code(self) -> str:
        return self.reason.code


class Unreadable(Reason, frozen=True):
    code: ClassVar[str] = "unreadable"


class EmptyMove(Unreadable, frozen=True): ...


class TooLong(Unreadable, frozen=True):
    steps: int
    characters: int


class UnknownWord(Unreadable, frozen=True):
    word: str
    suggestion: str | None = None


class Misshapen(Unreadable, frozen=True):
    """Known words that do not make a step."""

    verb: str | None


class RublesNamed(Unreadable, frozen=True): ...


class SecondThoughts(Unreadable, frozen=True):
    """A verb comes again after prose, perhaps as a correction."""


class NoSuchMove(Unreadable, frozen=True):
    """People's words that describe none of the legal moves."""


class TooInvolved(Unreadable, frozen=True):
    """People's words could mean more things than there is time to try."""


class NoSuchChoice(Unreadable, frozen=True):
    listed: int  # how many the mail had


class Ambiguous(Reason, frozen=True):
    code: ClassVar[str] = "ambiguous"


class FaceNotChosen(Ambiguous, frozen=True): ...


class WorkshopNotChosen(Ambiguous, frozen=True): ...


class AfterEnd(Reason, frozen=True): ...


class AfterReroll(Reason, frozen=True): ...


class OtherToken(Reason, frozen=True):
    token: str
