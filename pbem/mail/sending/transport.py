"""What the postman needs of a way to send mail."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol, TypeAlias

from pbem.mail.writing.composer import Envelope

Deliver: TypeAlias = Callable[[Envelope], None]


class Transport(Protocol):
    def session(self) -> AbstractContextManager[Deliver]: ...


class ServerTrouble(Exception):
    """No mail can go now: the host's problem, and no player's."""


class Deferred(Exception):
    """This mail should be tried again later."""

    def __init__(self, message: str, connection_lost: bool = False) -> None:
        super().__init__(message)
        self.connection_lost = connection_lost


class Rejected(Exception):
    """This mail will never be taken."""

    def __init__(self, message: str, address_is_bad: bool) -> None:
        super().__init__(message)
        self.address_is_bad = address_is_bad
