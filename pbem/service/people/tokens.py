"""Tokens for links, cookies and the API. Mailed ones must keep working.

Each is checked by making it again from today's rows. So it dies when its seat gets a new
occupant, or when its person raises their epoch.
"""

from base64 import b32decode
from collections.abc import Iterator
from itertools import chain
from typing import Literal, TypeAlias

from msgspec import Struct

from pbem.service.keys import same, to_base32
from pbem.service.services import DAY, HOUR, Services
from pbem.store.people import Person
from pbem.store.seats import Seat

SeatPurpose: TypeAlias = Literal["api", "link", "invitation"]
PersonPurpose: TypeAlias = Literal[
    "cookie", "unsubscribe", "sign-in", "address", "alias", "approve"
]

# In place of a prompt: this link may talk, poke, propose and ask for a rematch, but not move.
TABLE = "table"
LOOK = "look"  # likewise: this link only shows the game, as a spent one does

LIFETIMES = {"sign-in": HOUR, "address": 7 * DAY, "alias": 7 * DAY, "approve": 7 * DAY}


class SeatAccess(Struct, frozen=True):
    seat: Seat
    person: Person
    detail: str


def seat_token(
    services: Services, purpose: SeatPurpose, seat: Seat, person: Person, detail: str = ""
) -> str:
    signature = services.keys.sign(purpose, seat.id, person.epoch, detail)
    return "-".join(filter(None, (seat.id, detail, signature)))


def open_seat(
    services: Services, purpose: SeatPurpose, token: str, has_left: bool = False
) -> SeatAccess | None:
    parts = token.split("-")
    found = occupant(services, parts[0], parts[1] if len(parts) == 3 else "", has_left)
    if found and same(token, seat_token(services, purpose, found.seat, found.person, found.detail)):
        return found
    return None


def occupant(
    services: Services, seat_id: str, detail: str = "", has_left: bool = False
) -> SeatAccess | None:
    """`has_left` finds a former occupant, who may be told so and nothing more."""
    found = services.store.seats.get_with(seat_id, "person", services.store.people)
    return SeatAccess(*found, detail) if found and (found[0].status == "left") == has_left else None


def person_token(
    services: Services, purpose: PersonPurpose, person: Person, detail: str = ""
) -> str:
    """`detail` is what the token is about: an address, a request's id, or what makes it unique."""
    expires = services.now() + LIFETIMES[purpose] if purpose in LIFETIMES else 0
    return _person_token(services, purpose, person, expires, detail)


def _person_token(
    services: Services, purpose: str, person: Person, expires: int, detail: str
) -> str:
    epoch = (person.revocations or "") if purpose == "unsubscribe" else person.epoch
    address = "" if purpose == "cookie" else person.email
    signature = services.keys.sign(purpose, person.id, epoch, address, expires, detail)
    return "-".join(
        (person.id, f"{expires}{detail and '.'}{to_base32(detail.encode())}", signature)
    )


def open_person(
    services: Services, purpose: PersonPurpose, token: str
) -> tuple[Person, str] | None:
    try:
        person_id, middle, _ = token.split("-")
        time, _, encoded = middle.partition(".")
        expires = int(time)
        detail = b32decode(encoded.upper() + "=" * (-len(encoded) % 8)).decode()
    except ValueError:
        return None
    person = services.store.people.get(person_id)
    if person is None or 0 < expires <= services.now():
        return None
    return (
        (person, detail)
        if same(token, _person_token(services, purpose, person, expires, detail))
        else None
    )


def spectator_token(services: Services, game: str, share: str) -> str:
    return f"{game}-watch-{services.keys.sign('watch', game, share)}"


def open_spectator(services: Services, token: str) -> str | None:
    """The game's id. The host's own view uses the host token in place of the players' share."""
    row = services.store.games.get(token.partition("-")[0])
    shares = (
        chain(
            filter(None, (row.share, services.keys.host_token)), _history_shares(services, row.id)
        )
        if row
        else ()
    )
    if row and any(same(token, spectator_token(services, row.id, share)) for share in shares):
        return row.id
    return None


def history_share(seat: Seat, person: Person) -> str:
    """With this as the share, someone who has left a game can still look at it."""
    return f"{seat.id}:{person.epoch}"


def _history_shares(services: Services, game: str) -> Iterator[str]:
    for seat in services.store.seats.of_game(game):
        if (
            seat.status == "left"
            and seat.played
            and (person := services.store.people.get(seat.person))
        ):
            yield history_share(seat, person)
