"""Who is looking at a game, and what their key proves.

A key is a mailed token or a spectator's. Or it is a seat's id, with or without a prompt: that is
no secret, and needs the cookie. A signed-in page has only such keys, so its history opens nothing.
"""

from dataclasses import dataclass

from pbem.actions.action import all_actions
from pbem.actions.actor import Actor, Proof
from pbem.service.games.playing import opened_at
from pbem.service.games.table import Table
from pbem.service.people.tokens import (
    LOOK,
    TABLE,
    SeatPurpose,
    occupant,
    open_seat,
    open_spectator,
    seat_token,
)
from pbem.store.people import Person
from pbem.store.seats import Seat
from pbem.web.context import services, speak_to
from pbem.web.cookies import is_signed_in, signed_out_at
from pbem.web.errors import DeadLink, SeatHandedOn, SignInNeeded


@dataclass(frozen=True)
class Viewer:
    key: str  # for the links of their page
    actor: Actor
    person: Person | None = None  # None for a spectator

    @property
    def table(self) -> Table:
        return self.actor.table

    @property
    def seat(self) -> Seat | None:
        return self.actor.seat if self.person else None

    @property
    def signed_in(self) -> bool:
        return self.actor.proof == Proof.PERSON

    @property
    def linked_prompt(self) -> str | None:
        return self.actor.prompt

    @property
    def their_turn(self) -> bool:
        return bool(self.seat and self.table.prompt_of(self.seat))

    @property
    def prompt(self) -> str | None:
        """The open prompt, if this is its link. An old turn link never plays a later turn."""
        return self.actor.prompt if self.actor.holds_open_turn else None

    def may(self, action: str) -> bool:
        """Whether their key is enough for the action of this name."""
        return self.actor.proves(all_actions()[action].needs)

    def key_to(self, seat: Seat, detail: str = TABLE) -> str:
        """A key of the same kind, to a prompt or to the table. Give it only to who may have it."""
        assert self.person
        if self.signed_in:
            return seat.id if detail == TABLE else f"{seat.id}-{detail}"
        return seat_token(services(), "link", seat, self.person, detail)

    def key_to_turn(self) -> str | None:
        prompt = self.table.prompt_of(self.seat) if self.seat else None
        return self.key_to(self.seat, prompt) if self.seat and prompt else None


def viewer_of(key: str) -> Viewer:
    if "-watch-" in key and (game := open_spectator(services(), key)):
        return Viewer(key, Actor(services(), Proof.NONE, game=game))
    is_mailed = key.count("-") > 1
    seat_id, _, detail = key.partition("-")
    found = (
        open_seat(services(), "link", key) if is_mailed else occupant(services(), seat_id, detail)
    )
    if found is None or found.seat.status != "seated":
        raise dead_link("link", key)
    seat, person = found.seat, found.person
    speak_to(person)
    prompt = None if found.detail in ("", TABLE, LOOK) else found.detail
    proof = Proof.TABLE if found.detail == TABLE else Proof.KNOWN
    actor = Actor(services(), proof, person.id, seat.game, seat.id, prompt)
    if is_signed_in(person):
        actor.proof = Proof.PERSON
        return Viewer(f"{seat.id}-{prompt}" if prompt else seat.id, actor, person)
    if not is_mailed or _is_left_behind(actor, person):
        raise SignInNeeded(person)
    return Viewer(key, actor, person)


def dead_link(purpose: SeatPurpose, key: str) -> DeadLink:
    """Only whoever had the seat is told why."""
    found = occupant(services(), key.partition("-")[0], has_left=True)
    if found and (is_signed_in(found.person) or open_seat(services(), purpose, key, has_left=True)):
        speak_to(found.person)
        return SeatHandedOn()
    return DeadLink()


def _is_left_behind(actor: Actor, person: Person) -> bool:
    """Whether this mailed link could have been opened here before its owner signed out."""
    left = signed_out_at(person)
    return left is not None and opened_at(actor.table, actor.prompt) <= left
