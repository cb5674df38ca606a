"""The mails that are about a person."""

from typing import Literal

from pbem.service.notifications.host_kinds import HostMail as HostMail
from pbem.service.notifications.kind import NeverOutOfDate
from pbem.store.people import Person


class DigestMail(NeverOutOfDate, frozen=True, tag="Digest"):
    """It is due in the morning, and each mail in it says whether it is still wanted."""


class SignInMail(NeverOutOfDate, frozen=True, tag="SignIn"):
    def address(self, person: Person | None, host: str | None) -> str | None:
        return person.email if person else None  # even a blocked one: they have just asked


class AddressMail(NeverOutOfDate, frozen=True, tag="ConfirmAddress"):
    email: str

    def address(self, person: Person | None, host: str | None) -> str | None:
        return self.email if person else None


class AddressNewsMail(NeverOutOfDate, frozen=True, tag="AddressNews"):
    topic: Literal["refused"]
    email: str
