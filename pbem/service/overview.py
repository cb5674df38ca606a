"""What the host needs to know, for the host's page, the command line and the metrics."""

from collections.abc import Iterator

from msgspec import Struct

from pbem.service.games.ending import report_damage
from pbem.service.games.loading import load_table, running_seats
from pbem.service.games.table import Table
from pbem.service.notifications.outbox import SENDING_TROUBLE
from pbem.service.services import Services
from pbem.store.application import DamagedGame
from pbem.store.rows import Mail, Person, Seat

PAGE = 50


class MailReport(Struct, frozen=True):
    queued: int
    failed: int
    oldest_wait: int  # seconds
    trouble: str
    stuck: list[tuple[Mail, Person | None]]
    blocked: list[Person]
    set_aside: list[tuple[str, int, str, str]]  # id, time, sender and error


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
    """Running games first, then the newest."""
    order = "TRUE ORDER BY status IN ('finished', 'ended'), created DESC, id LIMIT ? OFFSET ?"
    for game in services.store.games.ids(order, PAGE, page * PAGE):
        yield checked_table(services, game)


def mail_report(services: Services) -> MailReport:
    store, now = services.store, services.now()
    oldest = store.outbox.where("status = 'owed' AND due <= ? ORDER BY due LIMIT 1", now)
    in_error = "status IN ('owed', 'failed') AND error IS NOT NULL ORDER BY created DESC LIMIT ?"
    kept = "SELECT id, received, sender, error FROM set_aside ORDER BY received DESC"
    return MailReport(
        queued=store.outbox.count("status = 'owed'"),
        failed=store.outbox.count("status = 'failed'"),
        oldest_wait=now - oldest[0].due if oldest else 0,
        trouble=store.recall(SENDING_TROUBLE) or "",
        stuck=[
            (mail, store.people.get(mail.person)) for mail in store.outbox.where(in_error, PAGE)
        ],
        blocked=store.people.where("blocked IS NOT NULL ORDER BY email"),
        set_aside=[
            (key, at, sender, error) for key, at, sender, error in store.database.execute(kept)
        ],
    )


def scheduler_lag(services: Services) -> int:
    """Seconds since the oldest work that is still undone fell due."""
    late = services.store.games.where("wake_at <= ? ORDER BY wake_at LIMIT 1", services.now())
    return services.now() - (late[0].wake_at or 0) if late else 0


def games_of(services: Services, person: Person) -> list[tuple[Table, Seat]]:
    """Those that wait for the person first, then the running ones, then the latest of the rest."""
    recent = "person = ? AND status IN ('invited', 'seated') ORDER BY since DESC LIMIT ?"
    seats = {
        seat.id: seat
        for seat in (
            *running_seats(services, person),
            *services.store.seats.where(recent, person.id, PAGE),
        )
    }
    found = [(checked_table(services, seat.game), seat) for seat in seats.values()]
    return sorted(found, key=lambda each: (not waits_for(*each), not each[0].running))


def waits_for(table: Table, seat: Seat) -> bool:
    return (
        table.running
        and not table.row.damaged
        and (seat.status == "invited" or bool(table.prompt_of(seat)))
    )
