"""The mails that a game sends of its own accord."""

from typing import Literal, TypeAlias

from pbem.service.games.table import Table
from pbem.service.games.timetable import timetable_of
from pbem.service.notifications.kind import Dispatch, MailKind, Timing
from pbem.service.services import HOUR
from pbem.store.games import Clock
from pbem.store.outbox import CHASES, Mail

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
    "back",
    "withdrawn",
    "proposal-off",
    "joined",
    "uninvited",
    "regrouped",
    "taken-back",
]


class InvitationMail(MailKind, frozen=True, tag="Invitation"):
    again: bool = False
    asked_for: bool = False

    @property
    def timing(self) -> Timing:
        unasked = Timing.WAITS_FOR_MORNING if self.again else Timing.AS_PREFERRED
        return Timing.AT_ONCE if self.asked_for else unasked

    @property
    def priority(self) -> int:
        return CHASES if self.again else super().priority

    def make_up_for_delay(self, table: Table, mail: Mail) -> None:
        seat = table.seat(mail.seat)
        if seat.status == "invited" and not self.again and mail.created <= seat.since:
            seat.since = table.services.now()
            table.services.store.seats.save(seat)

    def is_wanted(self, mail: Dispatch) -> bool:
        too_soon = self.again and (mail.table.is_away(mail.seat) or not mail.seat.reminded)
        return mail.table.running and mail.seat.status == "invited" and not too_soon


class TurnMail(MailKind, frozen=True, tag="Turn"):
    asked_for: bool = False

    @property
    def timing(self) -> Timing:
        return Timing.AT_ONCE if self.asked_for else Timing.AS_PREFERRED

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.prompt is not None

    def make_up_for_delay(self, table: Table, mail: Mail) -> None:
        """A turn's time starts when its first mail leaves."""
        row, now = table.row, table.services.now()
        is_first = not self.asked_for and mail.created <= row.clock.started
        if is_first and mail.prompt == table.aggregate.prompt and row.clock.started < now:
            row.clock = Clock(now, row.clock.earlier_start, nudges=row.clock.nudges + 1)
            row.waits.since = now


class ReminderMail(MailKind, frozen=True, tag="Reminder"):
    nudge: int
    warning: bool
    timing = Timing.WAITS_FOR_MORNING
    priority = CHASES

    def is_wanted(self, mail: Dispatch) -> bool:
        if self.nudge != mail.table.row.clock.nudges or mail.prompt is None:
            return False
        # After the warning, one that leaves no time to move would only mislead.
        times = timetable_of(mail.table)
        ends = (times.bot or times.forfeit) if times.bot_is_free else None
        return ends is None or mail.table.services.now() + HOUR <= ends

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
    priority = CHASES

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.prompt is not None and not mail.table.is_away(mail.seat)


class TalkMail(MailKind, frozen=True, tag="Talk"):
    """Any mail to a seat brings its talk. This goes last, and only if no other did."""

    timing = Timing.AS_PREFERRED
    priority = CHASES + 1

    def is_wanted(self, mail: Dispatch) -> bool:
        return bool(mail.talk)


class ResultMail(MailKind, frozen=True, tag="Result"):
    timing = Timing.AS_PREFERRED

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.seat.status == "seated"


class NoticeMail(MailKind, frozen=True, tag="Notice"):
    topic: Topic
    about: str | None = None  # a seat
    number: int = 0  # a time, a place in the log or a flag, as the topic needs
    by: str | None = None  # the seat that did it
    why: str = ""  # a cause, or the proposal's id

    @property
    def timing(self) -> Timing:
        by_the_clock = self.topic in ("overdue", "stood-in") or self.why == "unanswered"
        return Timing.WAITS_FOR_MORNING if by_the_clock else Timing.AS_PREFERRED

    def is_wanted(self, mail: Dispatch) -> bool:
        if self.topic == "uninvited":
            return mail.table.services.store.outbox.has_reached(mail.mail.person, mail.seat.id)
        return self.topic == "replaced" or (
            mail.seat.status == "seated" and self._holds(mail.table)
        )

    def _holds(self, table: Table) -> bool:
        """Whether its news is still so. Whatever outdated it has sent a notice of its own."""
        row, seat = table.row, table.seat(self.about) if self.about else None
        match self.topic:
            case "proposed":
                return row.proposal is not None and self.why == row.proposal.id
            case "overdue":
                is_overdue = timetable_of(table).overdue <= table.services.now()
                return table.to_move is seat and is_overdue and not row.proposal
            case "more-time":
                return table.to_move is seat and row.clock.started == self.number
            case "away" | "back" if seat:
                return seat.status == "seated" and table.away_until(seat) == self.number
            case "declined" if seat:
                return table.running and seat.status == "declined"
            case "bounced" | "unsubscribed" if seat:
                return (person := table.person(seat)) is not None and person.blocked == self.topic
        return True

    @property
    def starts_a_clock(self) -> bool:
        return self.topic == "proposed"

    def start_clock(self, table: Table, mail: Mail) -> None:
        if table.row.proposal:
            table.row.proposal.count_from(table.services.now())
