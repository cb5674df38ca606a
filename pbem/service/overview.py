"""What the host needs to know, for the host's page, the command line and the metrics."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import DecodeError, Struct

from pbem.service.games.ending import report_damage
from pbem.service.games.loading import load_table, running_tables
from pbem.service.games.playing import opened_at
from pbem.service.games.table import Table
from pbem.service.notifications.blame import HOSTS_FAULTS
from pbem.service.notifications.host_kinds import MAILBOX_TROUBLE
from pbem.service.notifications.kind import kind_of
from pbem.service.notifications.outbox import SENDING_TROUBLE
from pbem.service.services import Services
from pbem.store.application import DamagedGame
from pbem.store.outbox import Fault, Mail
from pbem.store.people import Person
from pbem.store.seats import Seat

PAGE = 50


class MailReport(Struct, frozen=True):
    queued: int
    failed: int
    oldest_wait: int  # seconds
    trouble: str  # with sending
    fault: Fault | None  # its kind, if the mail server has answered
    mailbox_trouble: str
    stuck: list[tuple[Mail, str | None]]  # each with its address, or None for the host's
    blocked: list[Person]
    set_aside: list[tuple[str, int, str, str]]  # id, time, sender and error

    @property
    def needs_attention(self) -> bool:
        return any((self.trouble, self.mailbox_trouble, self.stuck, self.blocked, self.set_aside))


def checked_table(services: Services, game: str) -> Table:
    """A table whose row says whether it is damaged."""
    table = load_table(services, game)
    try:
        if not table.row.damaged:
            table.aggregate  # noqa: B018  # replaying is the check
    except DamagedGame as damage:
        report_damage(services, damage)
        table.row.damaged = True
    return table


def games(services: Services, page: int = 0) -> Iterator[Table]:
    for game in services.store.games.running_then_newest(PAGE, page * PAGE):
        yield checked_table(services, game)


def mail_report(services: Services) -> MailReport:
    store, now = services.store, services.now()
    oldest = store.outbox.longest_due(now)
    unreachable = store.meta.value(SENDING_TROUBLE)
    refused = None if unreachable else store.outbox.waiting_with(HOSTS_FAULTS)
    return MailReport(
        queued=store.outbox.count_with("owed"),
        failed=store.outbox.count_with("failed"),
        oldest_wait=now - oldest.due if oldest else 0,
        trouble=unreachable or (refused and refused.error) or "",
        fault=refused.fault if refused else None,
        mailbox_trouble=store.meta.value(MAILBOX_TROUBLE) or "",
        stuck=[(mail, _address_of(services, mail)) for mail in store.outbox.in_error(PAGE)],
        blocked=store.people.blocked(),
        set_aside=store.set_aside.headings(),
    )


def _address_of(services: Services, mail: Mail) -> str | None:
    """A mail that asks a new address to confirm itself does not go to its reader's own."""
    person = services.store.people.get(mail.person)
    with suppress(DecodeError):
        if address := kind_of(mail).address(person, None):
            return address
    return person.email if person else None


def scheduler_lag(services: Services) -> int:
    """Seconds since the oldest work that is still undone fell due."""
    late = services.store.games.longest_due(services.now())
    return services.now() - (late.wake_at or 0) if late else 0


def games_of(services: Services, person: Person) -> list[tuple[Table, Seat]]:
    """Those that wait for the person first, then the running ones, then the latest of the rest."""
    rows = services.store.seats
    seats = {s.id: s for s in (*rows.running_of(person.id), *rows.latest_of(person.id, PAGE))}
    found = [(checked_table(services, seat.game), seat) for seat in seats.values()]
    return sorted(found, key=lambda each: (not waits_for(*each), not each[0].running))


def longest_waiting(services: Services, person: Person) -> tuple[Table, Seat] | None:
    """Finds the game in which their turn has been open for longest."""
    turns = [each for each in running_tables(services, person) if each[0].prompt_of(each[1])]
    return min(turns, key=lambda each: opened_at(each[0], each[0].aggregate.prompt), default=None)


def seats_left(services: Services, person: Person) -> list[Seat]:
    return services.store.seats.left_by(person.id, PAGE)


def games_after(services: Services, game: str, limit: int) -> list[str]:
    """Ids in their order, for a program that pages through all games."""
    return services.store.games.after(game, limit)


def waits_for(table: Table, seat: Seat) -> bool:
    return (
        table.running
        and not table.row.damaged
        and (seat.status == "invited" or bool(table.prompt_of(seat)))
    )
