"""Stopping a person's mail, and resuming it."""

from pbem.service.games.loading import lock_table, running_tables
from pbem.service.games.table import Table
from pbem.service.notifications.game_kinds import InvitationMail, NoticeMail, TurnMail
from pbem.service.notifications.host_kinds import HostMail
from pbem.service.people.lookup import lock_person
from pbem.service.services import DAY, HOUR, Services
from pbem.store.people import Blocked, Person
from pbem.store.seats import Seat

MAILINGS_AFRESH_AN_HOUR = 3


def resume_mail(services: Services, person_id: str) -> None:
    with services.store.transaction():
        with lock_person(services, person_id) as person:
            was_blocked, person.blocked = person.blocked, None
        if was_blocked:
            mail_what_waits(services, person)


def mail_what_waits(services: Services, person: Person) -> None:
    """Past the limit, all requests share one mail at the next full hour: its link is needed."""
    at_once = services.consume_quota(f"what-waits:{person.id}", MAILINGS_AFRESH_AN_HOUR, HOUR)
    due = (services.now() // HOUR + 1) * HOUR
    for _, seat in running_tables(services, person):
        with lock_table(services, seat.game) as table:
            prompt = table.prompt_of(seat)
            later = (
                {}
                if at_once
                else {"id": f"later-{seat.id}-{prompt}-{due}", "due": due, "role": "later"}
            )
            if seat.status == "invited":
                table.enqueue(InvitationMail(asked_for=True), seat, **later)
            elif prompt:
                table.enqueue(TurnMail(asked_for=True), seat, **later)
                if table.row.clock.warned_at is None:
                    table.row.clock.warning_owed = False  # it may have been dropped meanwhile


def stop_mail(services: Services, person_id: str, why: Blocked) -> None:
    """Stop mailing someone. The host and their tables are told, lest a game wait in silence."""
    with services.store.transaction():
        with lock_person(services, person_id) as person:
            if person.blocked:
                return
            person.blocked = why
        news = services.consume_quota(f"blocked:{person.id}", 3, DAY)
        if news:
            services.enqueue(HostMail(why, person.id), None)
        for _, seat in running_tables(services, person):
            with lock_table(services, seat.game) as table:
                if why == "bounced":  # the warning that left may be the very mail that came back
                    _forget_warning(table, seat)
                if news:
                    table.notify_players(NoticeMail(why, seat.id), but=seat)


def _forget_warning(table: Table, seat: Seat) -> None:
    if table.prompt_of(seat):
        table.row.clock.warned_at = None
