"""The club's mails."""

from pbem.service.games.table import Table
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


class TableOffMail(NeverOutOfDate, frozen=True, tag="TableOff"):
    table: str


class TableFullMail(MailKind, frozen=True, tag="TableFull"):
    timing = Timing.AS_PREFERRED

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.table.running and mail.seat.status == "seated"


class RoundMail(MailKind, frozen=True, tag="Round"):
    final: bool = False
    timing = Timing.AS_PREFERRED

    def is_wanted(self, mail: Dispatch) -> bool:
        return self.final or (mail.table.running and mail.seat.status in ("invited", "seated"))


class LastDayMail(MailKind, frozen=True, tag="LastDay"):
    timing = Timing.WAITS_FOR_MORNING
    starts_a_clock = True

    def is_wanted(self, mail: Dispatch) -> bool:
        return mail.table.running and mail.seat.status == "seated"

    def start_clock(self, table: Table, mail: Mail) -> None:
        table.row.closes_at = max(table.row.closes_at or 0, table.services.now() + DAY)
