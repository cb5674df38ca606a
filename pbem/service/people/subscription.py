"""Stopping a person's mail, and resuming it."""

from pbem.service.games.loading import sitting, sound_games
from pbem.service.games.table import Table
from pbem.service.people.lookup import changing
from pbem.service.services import DAY, HOUR, Club
from pbem.store.contents import Invitation, Notice, Trouble, Turn
from pbem.store.rows import Blocked, Person, Seat

MAILINGS_AFRESH_AN_HOUR = 3
LATER = "later-"  # begins the id of a mail that waits for that limit


def resume_mail(club: Club, person_id: str) -> None:
    with club.store.transaction():
        with changing(club, person_id) as person:
            was_blocked, person.blocked = person.blocked, None
        if was_blocked:
            mail_what_waits(club, person)


def mail_what_waits(club: Club, person: Person) -> None:
    """Past the limit, all requests share one mail at the next full hour: its link is needed."""
    at_once = club.allows(f"what-waits:{person.id}", MAILINGS_AFRESH_AN_HOUR, HOUR)
    due = 0 if at_once else (club.now() // HOUR + 1) * HOUR
    for _, seat in sound_games(club, person):
        with sitting(club, seat.game) as table:
            prompt = table.prompt_of(seat)
            shared_id = "" if at_once else f"{LATER}{seat.id}-{prompt}-{due}"
            if seat.status == "invited":
                table.owe(Invitation(), seat, mail_id=shared_id, due=due)
            elif prompt:
                table.owe(Turn(asked_for=True), seat, mail_id=shared_id, due=due)
                if table.row.clock.warned_at is None:
                    table.row.clock.warning_owed = False  # it may have been dropped meanwhile


def stop_mail(club: Club, person_id: str, why: Blocked) -> None:
    """Stop mailing someone. The host and their tables are told, lest a game wait in silence."""
    with club.store.transaction():
        with changing(club, person_id) as person:
            if person.blocked:
                return
            person.blocked = why
        news = club.allows(f"blocked:{person.id}", 3, DAY)
        if news:
            club.owe(Trouble(why, person.id), None)
        for _, seat in sound_games(club, person):
            with sitting(club, seat.game) as table:
                if why == "bounced":  # the warning that left may be the very mail that came back
                    _forget_warning(table, seat)
                if news:
                    table.tell(Notice(why, seat.id), but=seat)


def _forget_warning(table: Table, seat: Seat) -> None:
    if table.prompt_of(seat):
        table.row.clock.warned_at = None
