"""What the postman needs of a way to send mail."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol, TypeAlias

from pbem.mail.trouble import MailTrouble
from pbem.mail.writing.composer import Envelope
from pbem.service.notifications.blame import classify_smtp_failure
from pbem.store.outbox import Fault

Deliver: TypeAlias = Callable[[Envelope], None]


class Transport(Protocol):
    def session(self) -> AbstractContextManager[Deliver]: ...


class ServerTrouble(MailTrouble):
    """No mail can go now: the host's problem, and no player's."""


class Refused(Exception):
    """One mail was not taken. The message is the server's answer, or says that none came."""

    def __init__(
        self,
        answer: str,
        about_recipient: bool = False,
        connection_lost: bool = False,
        fault: Fault | None = None,
    ) -> None:
        super().__init__(answer)
        self.connection_lost = connection_lost
        self.permanent = answer.startswith("5") or fault == "unwritten"
        self.fault = fault or classify_smtp_failure(
            answer, permanent=self.permanent, about_recipient=about_recipient
        )
