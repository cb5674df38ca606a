"""Tokens for links, cookies, the API and reply addresses. Mailed ones must keep working.

Each is checked by making it again from today's rows. So it dies when its seat gets a new
occupant, or when its person raises their epoch.
"""

from base64 import b32decode
from typing import Literal, TypeAlias

from msgspec import Struct

from pbem.service.games.table import Table
from pbem.service.keys import ADDRESS_SIGNATURE, same, to_base32
from pbem.service.services import DAY, HOUR, Club
from pbem.store.rows import Person, Seat
from pbem.store.store import ID_LENGTH

SeatPurpose: TypeAlias = Literal["api", "link", "invitation"]
PersonPurpose: TypeAlias = Literal["cookie", "unsubscribe", "sign-in", "address", "alias"]

# In place of a prompt: this link may talk, poke, propose and ask for a rematch, but not move.
TABLE = "table"

LIFETIMES = {"sign-in": HOUR, "address": 7 * DAY, "alias": 7 * DAY}
_REPLY, _BOUNCE, _PROBE = "r", "b", "p"


class Pass(Struct, frozen=True):
    seat: Seat
    person: Person
    detail: str


def seat_token(
    club: Club, purpose: SeatPurpose, seat: Seat, person: Person, detail: str = ""
) -> str:
    signature = club.keys.sign(purpose, seat.id, person.epoch, detail)
    return "-".join(filter(None, (seat.id, detail, signature)))


def open_seat(club: Club, purpose: SeatPurpose, token: str) -> Pass | None:
    parts = token.split("-")
    found = occupant(club, parts[0], parts[1] if len(parts) == 3 else "")
    if found and same(token, seat_token(club, purpose, found.seat, found.person, found.detail)):
        return found
    return None


def api_seat(table: Table, token: str) -> Pass | None:
    """Checked against a table's own rows, which spares a move two queries."""
    seat = next((each for each in table.players if token.startswith(each.id)), None)
    person = table.person(seat) if seat else None
    if seat and person and same(token, seat_token(table.club, "api", seat, person)):
        return Pass(seat, person, "")
    return None


def occupant(club: Club, seat_id: str, detail: str = "") -> Pass | None:
    seat = club.store.seats.get(seat_id)
    person = club.store.people.get(seat.person) if seat and seat.status != "left" else None
    return Pass(seat, person, detail) if seat and person else None


def person_token(club: Club, purpose: PersonPurpose, person: Person, email: str = "") -> str:
    """`email` is an address that the token offers to add or change to."""
    expires = club.now() + LIFETIMES[purpose] if purpose in LIFETIMES else 0
    return _person_token(club, purpose, person, expires, email)


def _person_token(club: Club, purpose: str, person: Person, expires: int, email: str) -> str:
    epoch = "" if purpose == "unsubscribe" else person.epoch
    address = "" if purpose == "cookie" else person.email
    signature = club.keys.sign(purpose, person.id, epoch, address, expires, email)
    return "-".join((person.id, f"{expires}{email and '.'}{to_base32(email.encode())}", signature))


def open_person(club: Club, purpose: PersonPurpose, token: str) -> tuple[Person, str] | None:
    try:
        person_id, detail, _ = token.split("-")
        time, _, encoded = detail.partition(".")
        expires = int(time)
        email = b32decode(encoded.upper() + "=" * (-len(encoded) % 8)).decode()
    except ValueError:
        return None
    person = club.store.people.get(person_id)
    if person is None or 0 < expires <= club.now():
        return None
    return (
        (person, email)
        if same(token, _person_token(club, purpose, person, expires, email))
        else None
    )


def reply_token(club: Club, seat: Seat, person: Person, prompt: str | None) -> str:
    fields = ("reply", seat.id, person.epoch, prompt or "")
    return f"{_REPLY}{seat.id}{prompt or ''}{club.keys.sign(*fields, length=ADDRESS_SIGNATURE)}"


def open_reply(club: Club, token: str) -> Pass | None:
    found = occupant(club, token[1 : 1 + ID_LENGTH], token[1 + ID_LENGTH : -ADDRESS_SIGNATURE])
    if found and same(token, reply_token(club, found.seat, found.person, found.detail)):
        return found
    return None


def bounce_token(club: Club, person_id: str, email: str) -> str:
    """It names the address too, so that an old address's bounce cannot block a new one."""
    return (
        _BOUNCE + person_id + club.keys.sign("bounce", person_id, email, length=ADDRESS_SIGNATURE)
    )


def open_bounce(club: Club, token: str) -> Person | None:
    person = club.store.people.get(token[1 : 1 + ID_LENGTH])
    return person if person and same(token, bounce_token(club, person.id, person.email)) else None


def probe_token(club: Club, probe_id: str) -> str:
    """For the mail that `pbem doctor` sends to itself."""
    return _PROBE + probe_id + club.keys.sign("probe", probe_id, length=ADDRESS_SIGNATURE)


def is_probe(club: Club, token: str) -> bool:
    return same(token, probe_token(club, token[1 : 1 + ID_LENGTH]))


def spectator_token(club: Club, game: str, share: str) -> str:
    return f"{game}-watch-{club.keys.sign('watch', game, share)}"


def open_spectator(club: Club, token: str) -> str | None:
    """The game's id. The host's own view uses the host token in place of the players' share."""
    row = club.store.games.get(token.partition("-")[0])
    shares = filter(None, (row.share, club.keys.host_token)) if row else ()
    if row and any(same(token, spectator_token(club, row.id, share)) for share in shares):
        return row.id
    return None
