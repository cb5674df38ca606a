"""The mails for the host."""

from typing import Literal

from pbem.service.notifications.kind import NeverOutOfDate
from pbem.store.people import Person


class HostMail(NeverOutOfDate, frozen=True, tag="Trouble"):
    topic: Literal[
        "declined", "lapsed", "bounced", "unsubscribed", "rejected", "damaged", "unreadable"
    ]
    about: str | None = None  # a person

    def address(self, person: Person | None, host: str | None) -> str | None:
        return host
