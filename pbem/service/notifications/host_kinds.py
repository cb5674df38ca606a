"""The mails for the host."""

from typing import Literal

from pbem.service.notifications.kind import NeverOutOfDate
from pbem.store.outbox import Fault
from pbem.store.people import Person

MAILBOX_TROUBLE = "mailbox-trouble"  # why replies cannot be fetched, while they cannot


class ForHost(NeverOutOfDate, frozen=True):
    def address(self, person: Person | None, host: str | None) -> str | None:
        return host


class HostMail(ForHost, frozen=True, tag="Trouble"):
    topic: Literal[
        "declined", "lapsed", "bounced", "unsubscribed", "rejected", "damaged", "unreadable"
    ]
    about: str | None = None  # a person


class UndeliveredMail(ForHost, frozen=True, tag="Undelivered"):
    fault: Fault
    answer: str
    about: str | None  # a person; None if all mail is affected


class MailboxMail(ForHost, frozen=True, tag="Mailbox"):
    pass
