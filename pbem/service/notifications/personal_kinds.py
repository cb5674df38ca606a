"""The mails that are about a person, or for the host."""

from typing import Literal

from pbem.service.notifications.kind import Dispatch, MailKind, Timing
from pbem.store.people import Person


class _NeverOutOfDate(MailKind, frozen=True):
    timing = Timing.AT_ONCE

    def is_wanted(self, mail: Dispatch) -> bool:
        return True


class DigestMail(_NeverOutOfDate, frozen=True, tag="Digest"):
    """It is due in the morning, and each mail in it says whether it is still wanted."""


class SignInMail(_NeverOutOfDate, frozen=True, tag="SignIn"):
    def address(self, person: Person | None, host: str | None) -> str | None:
        return person.email if person else None  # even a blocked one: they have just asked


class AddressMail(_NeverOutOfDate, frozen=True, tag="ConfirmAddress"):
    email: str

    def address(self, person: Person | None, host: str | None) -> str | None:
        return self.email if person else None


class HostMail(_NeverOutOfDate, frozen=True, tag="Trouble"):
    topic: Literal[
        "declined", "lapsed", "bounced", "unsubscribed", "rejected", "damaged", "unreadable"
    ]
    about: str | None = None  # a person

    def address(self, person: Person | None, host: str | None) -> str | None:
        return host
