"""The club's mails."""

from typing import Literal

from pbem.service.games.table import Table
from pbem.service.notifications.host_kinds import ForHost
from pbem.service.notifications.kind import Dispatch, MailKind, NeverOutOfDate, Timing
from pbem.service.services import DAY
from pbem.store.outbox import Mail
from pbem.store.people import Person


class JoinMail(NeverOutOfDate, frozen=True, tag="Join"):
    request: str
    email: str
    language: str

    def address(self, person: Person | None, host: str | None) -> str | None:
        return self.email


class WelcomeMail(NeverOutOfDate, frozen=True, tag="Welcome"):
    pass


class TableOffMail(NeverOutOfDate, frozen=True, tag="TableOff"):
    table: str


class TableFullMail(MailKind, frozen=True, tag="TableFull"):
    timing = Timing.AS_PREFERRED

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.table.running and mail.seat.status == "seated"


class RoundMail(MailKind, frozen=True, tag="Round"):
    timing = Timing.AS_PREFERRED

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.table.running and mail.seat.status == "seated"


class LeagueMail(MailKind, frozen=True, tag="League"):
    """News of a seat or its table that the league's rules or its organiser have brought about."""

    topic: Literal["forfeit", "extended", "ruling"]
    timing = Timing.AS_PREFERRED

    def is_wanted(self, mail: Dispatch) -> bool:
        return self.topic != "extended" or mail.table.running


class SeasonMail(MailKind, frozen=True, tag="Season"):
    """News for a member that is about no one table."""

    season: str
    topic: Literal["bye", "over"]
    timing = Timing.AS_PREFERRED

    def is_wanted(self, mail: Dispatch) -> bool:
        return True


class OrganiserMail(ForHost, frozen=True, tag="Organiser"):
    season: str
    topic: Literal["forfeit", "last-day"]


class LastDayMail(MailKind, frozen=True, tag="LastDay"):
    timing = Timing.WAITS_FOR_MORNING
    starts_a_clock = True

    def is_wanted(self, mail: Dispatch) -> bool:
        is_near = mail.table.row.last_day_told  # unless the round has been extended since
        return is_near and mail.table.running and mail.seat.status == "seated"

    def start_clock(self, table: Table, mail: Mail) -> None:
        table.row.closes_at = max(table.row.closes_at or 0, table.services.now() + DAY)

    make_up_for_delay = start_clock
