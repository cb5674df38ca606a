"""Who is looking at a game, and what their key lets them do.

A key is a mailed token, a spectator's token, or a bare seat id that needs the cookie.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pbem.service.games.loading import look, sitting
from pbem.service.games.table import Table
from pbem.service.people.tokens import TABLE, Pass, occupant, open_seat, open_spectator, seat_token
from pbem.store.rows import Person, Seat
from pbem.web.cookies import is_signed_in
from pbem.web.errors import DeadLink
from pbem.web.site import club, speak_to


@dataclass(frozen=True)
class Visit:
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
            return seat_token(self.table.club, "link", self.seat, self.person, prompt)
        return None

    @property
    def is_private(self) -> bool:
        return self.signed_in or self.prompt is not None

    @property
    def may_act(self) -> bool:
        return self.is_private or self.detail == TABLE


def _pass_for(key: str) -> tuple[Pass, bool]:
    found = open_seat(club(), "link", key) if "-" in key else occupant(club(), key)
    signed_in = found is not None and is_signed_in(found.person)
    if found is None or found.seat.status != "seated" or not (signed_in or found.detail):
        raise DeadLink
    speak_to(found.person)
    return found, signed_in


def _seated(key: str, table: Table, found: Pass, signed_in: bool) -> Visit:
    return Visit(key, table, table.seat(found.seat.id), found.person, found.detail, signed_in)


def visit(key: str) -> Visit:
    if "-watch-" in key and (game := open_spectator(club(), key)):
        return Visit(key, look(club(), game))
    found, signed_in = _pass_for(key)
    return _seated(key, look(club(), found.seat.game), found, signed_in)


@contextmanager
def acting(key: str) -> Iterator[tuple[Visit, Seat]]:
    """A player's visit, with the game locked for a change."""
    found, signed_in = _pass_for(key)
    with sitting(club(), found.seat.game) as table:
        yield _seated(key, table, found, signed_in), table.seat(found.seat.id)
