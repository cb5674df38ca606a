"""The mails that a game sends of its own accord."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypeAlias

from pbem.service.notifications.kind import Dispatch, MailKind, Timing
from pbem.store.outbox import Mail

if TYPE_CHECKING:
    from pbem.service.games.table import Table

Topic: TypeAlias = Literal[
    "declined",
    "bounced",
    "unsubscribed",
    "away",
    "more-time",
    "overdue",
    "proposed",
    "objected",
    "to-bot",
    "to-person",
    "replaced",
    "stood-in",
    "ended",
    "damaged",
    "resumed",
]


class InvitationMail(MailKind, frozen=True, tag="Invitation"):
    again: bool = False

    @property
    def timing(self) -> Timing:
        return Timing.WAITS_FOR_MORNING if self.again else Timing.AS_PREFERRED

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.table.running and mail.seat.status == "invited"


class TurnMail(MailKind, frozen=True, tag="Turn"):
    asked_for: bool = False

    @property
    def timing(self) -> Timing:
        return Timing.AT_ONCE if self.asked_for else Timing.AS_PREFERRED

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.prompt is not None


class ReminderMail(MailKind, frozen=True, tag="Reminder"):
    nudge: int
    warning: bool
    timing = Timing.WAITS_FOR_MORNING

    def is_wanted(self, mail: Dispatch) -> bool:
        return self.nudge == mail.table.row.clock.nudges and mail.prompt is not None

    @property
    def starts_a_clock(self) -> bool:
        return self.warning

    def start_clock(self, table: Table, mail: Mail) -> None:
        clock = table.row.clock
        if (table.aggregate.prompt, clock.nudges) == (mail.prompt, self.nudge):
            clock.warned_at = clock.warned_at or table.services.now()


class PokeMail(MailKind, frozen=True, tag="Poke"):
    by: str
    timing = Timing.WAITS_FOR_MORNING

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.prompt is not None


class TalkMail(MailKind, frozen=True, tag="Talk"):
    """Any mail to a seat brings its talk. This goes last, and only if no other did."""

    timing = Timing.AS_PREFERRED
    priority = 2

    def is_wanted(self, mail: Dispatch) -> bool:
        return bool(mail.talk)


class ResultMail(MailKind, frozen=True, tag="Result"):
    timing = Timing.AS_PREFERRED

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.seat.status == "seated"


class NoticeMail(MailKind, frozen=True, tag="Notice"):
    topic: Topic
    about: str | None = None  # a seat
    number: int = 0  # a time or a place in the log, as the topic needs

    @property
    def timing(self) -> Timing:
        by_the_clock = self.topic in ("overdue", "stood-in")
        return Timing.WAITS_FOR_MORNING if by_the_clock else Timing.AS_PREFERRED

    def is_wanted(self, mail: Dispatch) -> bool:
        table = mail.table
        if self.topic == "proposed":
            return table.row.proposal is not None
        if self.topic == "overdue":
            mover = table.to_move
            return bool(mover and mover.id == self.about and table.row.clock.overdue_told)
        return self.topic == "replaced" or mail.seat.status == "seated"

    @property
    def starts_a_clock(self) -> bool:
        return self.topic == "proposed"

    def start_clock(self, table: Table, mail: Mail) -> None:
        if proposal := table.row.proposal:
            proposal.passes_at = max(proposal.passes_at, table.services.now() + 72 * 3600)
