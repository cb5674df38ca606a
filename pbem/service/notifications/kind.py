"""What every kind of mail must say of itself."""

from __future__ import annotations

from abc import ABCMeta, abstractmethod
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any

import msgspec
from msgspec import Struct, StructMeta

from pbem.service.games.table import Table
from pbem.store.outbox import Mail
from pbem.store.people import Person
from pbem.store.seats import Remark, Seat


class Timing(Enum):
    AT_ONCE = auto()  # somebody has just asked for it
    AS_PREFERRED = auto()  # it waits for a digest or for the morning if its reader wants that
    WAITS_FOR_MORNING = auto()  # it comes by the clock: never in quiet hours, and in any digest


class _AbstractStruct(StructMeta, ABCMeta):
    pass


class MailKind(Struct, frozen=True, tag=True, metaclass=_AbstractStruct):
    """The outbox stores its tag and fields. They name people by seat, which erasure blanks."""

    @property
    @abstractmethod
    def timing(self) -> Timing: ...

    @abstractmethod
    def is_wanted(self, mail: Dispatch) -> bool:
        """Asked just before it would go. False once it is out of date."""

    def address(self, person: Person | None, host: str | None) -> str | None:
        return person.email if person and not person.blocked else None

    @property
    def priority(self) -> int:
        """Of the mail that is due, the lowest goes first."""
        return 0 if self.timing == Timing.AT_ONCE else 1

    @property
    def starts_a_clock(self) -> bool:
        """Whether something may happen only once this mail has really left."""
        return False

    def start_clock(self, table: Table, mail: Mail) -> None:
        """Called when such a mail has left, with its table locked."""

    def make_up_for_delay(self, table: Table, mail: Mail) -> None:
        """Called with its table locked, when it is about to leave long after it was queued."""

    def as_json(self) -> str:
        return msgspec.json.encode(self).decode()


class NeverOutOfDate(MailKind, frozen=True):
    timing = Timing.AT_ONCE

    def is_wanted(self, mail: Dispatch) -> bool:
        return True


def _kinds(base: Any) -> Iterator[type[MailKind]]:
    for kind in base.__subclasses__():
        yield from (kind, *_kinds(kind))


def kind_of(mail: Mail) -> MailKind:
    tag = msgspec.json.decode(mail.content)["type"]
    kind = next(each for each in _kinds(MailKind) if each.__struct_config__.tag == tag)
    return msgspec.json.decode(mail.content, type=kind)


class Dispatch(Struct):
    """A mail from the outbox, with all that it is about."""

    mail: Mail
    kind: MailKind
    person: Person | None
    game: Table | None
    address: str
    enclosed: tuple[Dispatch, ...] = ()  # what a digest stands for
    talk: tuple[Remark, ...] = ()  # what its reader has not been mailed yet

    @property
    def table(self) -> Table:
        assert self.game
        return self.game

    @property
    def seat(self) -> Seat:
        return self.table.seat(self.mail.seat)

    @property
    def prompt(self) -> str | None:
        """The prompt that it was queued on, while that is still open."""
        prompt = self.mail.prompt
        return prompt if prompt and prompt == self.table.prompt_of(self.seat) else None

    @property
    def mails(self) -> list[Mail]:
        return [self.mail, *(each.mail for each in self.enclosed)]

    def __str__(self) -> str:
        """For logs, so it holds no address or token."""
        return f"game {self.mail.game or '-'}: mail {self.kind.__struct_config__.tag}"
