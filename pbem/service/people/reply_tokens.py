"""The tokens in reply addresses, return paths and Message-IDs. Mailed ones must keep working."""

from pbem.service.keys import ADDRESS_SIGNATURE, same
from pbem.service.people.tokens import SeatAccess, occupant
from pbem.service.services import Services
from pbem.store.people import Person
from pbem.store.seats import Seat
from pbem.store.store import ID_LENGTH

_REPLY, _BOUNCE, _PROBE = "r", "b", "p"


def reply_token(services: Services, seat: Seat, person: Person, prompt: str | None) -> str:
    fields = ("reply", seat.id, person.epoch, prompt or "")
    return f"{_REPLY}{seat.id}{prompt or ''}{services.keys.sign(*fields, length=ADDRESS_SIGNATURE)}"


def open_reply(services: Services, token: str) -> SeatAccess | None:
    found = occupant(services, token[1 : 1 + ID_LENGTH], token[1 + ID_LENGTH : -ADDRESS_SIGNATURE])
    if found and same(token, reply_token(services, found.seat, found.person, found.detail)):
        return found
    return None


def bounce_token(services: Services, person_id: str, email: str) -> str:
    """It names the address too, so that an old address's bounce cannot block a new one."""
    return (
        _BOUNCE
        + person_id
        + services.keys.sign("bounce", person_id, email, length=ADDRESS_SIGNATURE)
    )


def open_bounce(services: Services, token: str) -> Person | None:
    person = services.store.people.get(token[1 : 1 + ID_LENGTH])
    return (
        person if person and same(token, bounce_token(services, person.id, person.email)) else None
    )


def probe_token(services: Services, probe_id: str) -> str:
    """For the mail that `pbem doctor` sends to itself."""
    return _PROBE + probe_id + services.keys.sign("probe", probe_id, length=ADDRESS_SIGNATURE)


def is_probe(services: Services, token: str) -> bool:
    return same(token, probe_token(services, token[1 : 1 + ID_LENGTH]))
