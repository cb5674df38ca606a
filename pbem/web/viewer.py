"""Who is looking at a game, and what their key lets them do.

A key is a mailed token, a spectator's token, or a bare seat id that needs the cookie.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pbem.service.games.loading import load_table, lock_table
from pbem.service.games.table import Table
from pbem.service.people.tokens import (
    TABLE,
    SeatAccess,
    occupant,
    open_seat,
    open_spectator,
    seat_token,
)
from pbem.store.people import Person
from pbem.store.seats import Seat
from pbem.web.context import services, speak_to
from pbem.web.cookies import is_signed_in
from pbem.web.errors import DeadLink


@dataclass(frozen=True)
class Viewer:
    key: str
    table: Table
    seat: Seat | None = None  # None for a spectator
    person: Person | None = None
    detail: str = ""
    signed_in: bool = False

    @property
    def linked_prompt(self) -> str | None:
        return None if self.detail in ("", TABLE) else self.detail

    @property
    def their_turn(self) -> bool:
        return bool(self.seat and self.table.prompt_of(self.seat))

    @property
    def prompt(self) -> str | None:
        """The open prompt, if this is its link. An old turn link never plays a later turn."""
        prompt = self.table.prompt_of(self.seat) if self.seat else None
        return prompt if prompt == self.detail else None

    def key_to_turn(self) -> str | None:
        """The key of their open turn. Give it only to someone who has the right to play that."""
        if self.seat and self.person and (prompt := self.table.prompt_of(self.seat)):
            return seat_token(self.table.services, "link", self.seat, self.person, prompt)
        return None

    def key_to_table(self) -> str:
        """A key that outlasts the turn, to talk and poke with."""
        assert self.seat and self.person
        if self.signed_in:
            return self.seat.id
        return seat_token(self.table.services, "link", self.seat, self.person, TABLE)

    @property
    def is_private(self) -> bool:
        return self.signed_in or self.prompt is not None

    @property
    def may_act(self) -> bool:
        return self.is_private or self.detail == TABLE


def _pass_for(key: str) -> tuple[SeatAccess, bool]:
    found = open_seat(services(), "link", key) if "-" in key else occupant(services(), key)
    signed_in = found is not None and is_signed_in(found.person)
    if found is None or found.seat.status != "seated" or not (signed_in or found.detail):
        raise DeadLink
    speak_to(found.person)
    return found, signed_in


def _seated(key: str, table: Table, found: SeatAccess, signed_in: bool) -> Viewer:
    return Viewer(key, table, table.seat(found.seat.id), found.person, found.detail, signed_in)


def viewer_of(key: str) -> Viewer:
    if "-watch-" in key and (game := open_spectator(services(), key)):
        return Viewer(key, load_table(services(), game))
    found, signed_in = _pass_for(key)
    return _seated(key, load_table(services(), found.seat.game), found, signed_in)


@contextmanager
def lock_for_viewer(key: str) -> Iterator[tuple[Viewer, Seat]]:
    """A player's visit, with the game locked for a change."""
    found, signed_in = _pass_for(key)
    with lock_table(services(), found.seat.game) as table:
        yield _seated(key, table, found, signed_in), table.seat(found.seat.id)
