"""The mails that are about a person."""

from typing import Literal

from pbem.service.notifications.kind import Dispatch, MailKind, NeverOutOfDate, Timing
from pbem.store.people import Person


class DigestMail(NeverOutOfDate, frozen=True, tag="Digest"):
    """It is due in the morning, and each mail in it says whether it is still wanted."""


class SignInMail(NeverOutOfDate, frozen=True, tag="SignIn"):
    def address(self, person: Person | None, host: str | None) -> str | None:
        return person.email if person else None  # even a blocked one: they have just asked


class AddressMail(MailKind, frozen=True, tag="ConfirmAddress"):
    """To the new mailbox."""

    email: str
    request: str
    after_wrong_code: bool = False
    timing = Timing.AT_ONCE

    def is_wanted(self, mail: Dispatch) -> bool:
        return bool(mail.person and mail.person.pending and mail.person.pending.id == self.request)

    def address(self, person: Person | None, host: str | None) -> str | None:
        return self.email if person else None


class ApprovalMail(MailKind, frozen=True, tag="ApproveAddress"):
    """To the old mailbox, once the new one has said yes."""

    request: str
    timing = Timing.AT_ONCE

    def is_wanted(self, mail: Dispatch) -> bool:
        return bool(mail.person and mail.person.pending and mail.person.pending.id == self.request)

    def address(self, person: Person | None, host: str | None) -> str | None:
        return person.email if person and person.blocked != "bounced" else None


class AddressNewsMail(NeverOutOfDate, frozen=True, tag="AddressNews"):
    topic: Literal["refused", "added", "moved", "left"]
    email: str  # the address that was refused, added or left

    def address(self, person: Person | None, host: str | None) -> str | None:
        return self.email if self.topic in ("moved", "left") else super().address(person, host)


class AbsenceMail(MailKind, frozen=True, tag="Absence"):
    until: int
    timing = Timing.AT_ONCE

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.person is not None and mail.person.absence.until == self.until


class ErasedMail(NeverOutOfDate, frozen=True, tag="Erased"):
    """Its reader has no row any more, so it holds what it needs of them."""

    email: str
    language: str

    def address(self, person: Person | None, host: str | None) -> str | None:
        return self.email
