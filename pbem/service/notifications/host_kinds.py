"""The mails for the host."""

from typing import Literal

from pbem.service.notifications.kind import NeverOutOfDate
from pbem.service.pulse import Trouble
from pbem.store.outbox import Fault
from pbem.store.people import Person

MAILBOX_TROUBLE = "mailbox-trouble"  # why replies cannot be fetched, while they cannot


class ForHost(NeverOutOfDate, frozen=True):
    def address(self, person: Person | None, host: str | None) -> str | None:
        return host


class HostMail(ForHost, frozen=True, tag="Trouble"):
    topic: Literal[
        "declined", "not-taken", "lapsed", "bounced", "unsubscribed", "damaged", "unreadable"
    ]
    about: str | None = None  # a person


class UndeliveredMail(ForHost, frozen=True, tag="Undelivered"):
    fault: Fault
    answer: str
    about: str | None  # a person; None if all mail is affected


class MailboxMail(ForHost, frozen=True, tag="Mailbox"):
    pass


class OutageMail(ForHost, frozen=True, tag="Outage"):
    before: int  # what the clock read before the gap
    after: int  # and after it, which is earlier if it was set back


class HealthMail(ForHost, frozen=True, tag="Health"):
    """This goes straight to the mail server, since the outbox is in the store that has failed."""

    trouble: Trouble
