"""Who sits where: filling a place, and handing it on."""

from collections.abc import Container, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from pbem.log.events import SeatChange, SeatChanged
from pbem.service.games.table import Table
from pbem.service.games.turns import append_event
from pbem.service.inputs import clean_email, clean_language, clean_name, clean_timezone, comparable
from pbem.service.notifications.game_kinds import InvitationMail, NoticeMail, Topic
from pbem.service.notifications.host_kinds import HostMail
from pbem.service.problems import require
from pbem.service.services import Services
from pbem.store.people import Person, Preferences
from pbem.store.seats import Seat
from pbem.store.store import new_id


class Guest(Struct, frozen=True, forbid_unknown_fields=True):
    name: str = ""
    email: str = ""
    language: str | None = None
    timezone: str | None = None
    bot: bool = False
    level: Literal["easy"] | None = None


BOT = Guest(bot=True)
EASY_BOT = Guest(bot=True, level="easy")


def cleaned(guest: Guest) -> Guest:
    if guest.bot:
        return EASY_BOT if guest.level else BOT
    require(guest.email.strip(), "email-missing", name=clean_name(guest.name))
    return Guest(
        clean_name(guest.name),
        clean_email(guest.email),
        clean_language(guest.language) if guest.language else None,
        clean_timezone(guest.timezone) if guest.timezone else None,
    )


def person_for(services: Services, guest: Guest) -> Person:
    """Locked, so that they cannot be erased before their seat is stored.

    A language or a time zone is taken only for someone who has none, as it is theirs to change.
    """
    people = services.store.people
    while not (person := people.sending_from(guest.email, lock=True)):
        people.add(Person(new_id(), guest.email, Preferences(guest.language, guest.timezone)))
    own = person.preferences
    language, timezone = own.language or guest.language, own.timezone or guest.timezone
    if (language, timezone) != (own.language, own.timezone):
        person.preferences = replace(own, language=language, timezone=timezone)
        people.save(person)
    if timezone != own.timezone:
        services.store.outbox.reroute(person.id, services.now())
    return person


def is_newcomer(table: Table, email: str, replacing: Seat | None = None) -> bool:
    known = table.services.store.people.sending_from(email) if email else None
    return table.seat_of(known.id if known else None) in (None, replacing)


def require_newcomer(table: Table, email: str, replacing: Seat | None = None) -> None:
    require(is_newcomer(table, email, replacing), "email-twice", email=email)


def fill_table(
    table: Table, guests: Sequence[Guest], vouched: Container[int], colours: Sequence[str] = ()
) -> None:
    """`vouched` holds the places whose people need no invitation."""
    guests = [cleaned(guest) for guest in guests]
    people = [guest for guest in guests if not guest.bot]
    for guest in sorted(people, key=lambda each: each.email):  # so that no locks cross
        person_for(table.services, guest)
    for place, guest in enumerate(guests):
        _fill(table, place, guest, place in vouched, colours[place] if colours else None)


def report_unreachable(table: Table, newcomers: Sequence[Seat]) -> None:
    """Their mail was stopped before they sat down, and the game must not wait in silence."""
    for seat in newcomers:
        if (person := table.person(seat)) and person.blocked:
            table.notify_host(HostMail(person.blocked, person.id))
            table.notify_players(NoticeMail(person.blocked, seat.id), but=seat)


def _fill(table: Table, place: int, guest: Guest, vouched: bool, colour: str | None) -> Seat:
    """Seat a bot, or a person whom the host vouches for; invite anyone else. `guest` is cleaned."""
    services = table.services
    require_newcomer(table, guest.email)
    person = None if guest.bot else person_for(services, guest)
    name = guest.name or _free_bot_name(table)
    seat = Seat(
        id=new_id(),
        game=table.row.id,
        place=place,
        name=name,
        person=person.id if person else None,
        status="invited" if person and not vouched else "seated",
        since=services.now(),
        colour=colour,
        level=guest.level,
        last_remark_mailed=services.store.remarks.last_id(table.row.id),
    )
    _mark_namesakes(table, seat)
    table.all_seats.append(seat)
    services.store.seats.add(seat)
    if seat.status == "invited":
        table.enqueue(InvitationMail(), seat)
    return seat


def _mark_namesakes(table: Table, seat: Seat) -> None:
    store, key = table.services.store, comparable(seat.name)
    if seat.person is None:
        return
    seat.has_namesake = any(each.id != seat.person for each in store.members.named(key))
    for other in table.all_seats:
        if other.person not in (None, seat.person) and comparable(other.name) == key:
            seat.has_namesake = other.has_namesake = True
            store.seats.save(other)


def is_own_seat(table: Table, seat: Seat, guest: Guest) -> bool:
    known = None if guest.bot else table.services.store.people.sending_from(guest.email)
    return known is not None and known.id == seat.person


def rename_seat(table: Table, seat: Seat, name: str) -> None:
    """Its links go on working, so nobody need be told."""
    seat.name = name
    _mark_namesakes(table, seat)
    table.services.store.seats.save(seat)


def _free_bot_name(table: Table) -> str:
    taken = {seat.name for seat in table.seats}
    return next(full for name in table.title.bot_names if (full := f"Bot {name}") not in taken)


def reassign_seat(table: Table, seat: Seat, guest: Guest, why: SeatChange) -> Seat:
    require(table.running, "game-over")
    require(seat.status != "left")
    before = seat.status
    seat.status, seat.played = "left", before == "seated"
    table.services.store.seats.save(seat)
    successor = _fill(table, seat.place, cleaned(guest), vouched=False, colour=seat.colour)
    topic: Topic = "to-bot" if guest.bot else "to-person"
    cause = "declined" if before == "declined" else why
    table.notify_players(NoticeMail(topic, seat.id, int(bool(table.row.proposal)), why=cause))
    table.row.proposal = None
    if seat.colour:
        append_event(table, SeatChanged(seat.colour, "bot" if guest.bot else "person", why))
    report_unreachable(table, [successor])
    if seat.forfeit or seat.person == successor.person:  # the league or a new invitation tells them
        return successor
    if why == "unanswered":
        table.notify_host(HostMail("not-taken", seat.person))
    elif seat.person and before == "seated":
        table.notify(
            NoticeMail("replaced", seat.id, why=why, by=seat.id if why == "resigned" else None),
            seat,
        )
    elif before == "invited":
        table.notify(NoticeMail("uninvited", why="replaced"), seat)
    return successor
