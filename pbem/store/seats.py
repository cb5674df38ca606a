"""Who sits at each game, and what they say there."""

from typing import Literal, TypeAlias

from msgspec import Struct

from pbem.games.extras import Plan
from pbem.log.events import Via
from pbem.store.games import RUNNING
from pbem.store.rows import Rows

_PRESENT = "person = ? AND status IN ('invited', 'seated')"

Forfeit: TypeAlias = Literal["silent", "declined", "stalled"]


class PlannedMove(Plan, frozen=True):
    """A move left for the next turn."""

    via: Via


class Seat(Struct):
    """One occupant of a place. A successor gets a new row, so old links die with the old one."""

    id: str
    game: str
    place: int
    name: str
    person: str | None  # None for the bot
    status: Literal["invited", "seated", "declined", "left"]
    since: int
    colour: str | None = None
    reminded: bool = False
    notes: str = ""
    addition: str | None = None  # the digest of what they added to the dice
    last_remark_mailed: str | None = None
    played: bool = True  # False for someone who left without ever accepting
    level: Literal["easy"] | None = None  # of a bot
    plan: PlannedMove | None = None
    plan_played: str = ""  # their latest move, if that was a planned one
    has_namesake: bool = False  # in the club or at the table, so the name is shown with a mark
    forfeit: Forfeit | None = None  # why it gets no points in the league


class Seats(Rows[Seat]):
    name = "seats"
    indexes = {"seats_by_game": "(game)", "seats_by_person": "(person)"}

    def of_game(self, game: str) -> list[Seat]:
        return self.where("game = ?", game)

    def of_person(self, person: str) -> list[Seat]:
        return self.where("person = ?", person)

    def latest_of(self, person: str, limit: int) -> list[Seat]:
        return self.where(f"{_PRESENT} ORDER BY since DESC LIMIT ?", person, limit)

    def running_of(self, person: str) -> list[Seat]:
        """In one order, so that two transactions never lock games crosswise."""
        running = f"game IN (SELECT id FROM games WHERE id = seats.game AND {RUNNING})"
        return self.where(f"{_PRESENT} AND {running} ORDER BY game", person)

    def past_opponents(self, person: str, limit: int) -> list[Seat]:
        """The seats of the people whom they have played with, latest first."""
        theirs = f"SELECT game FROM seats WHERE {_PRESENT} ORDER BY since DESC LIMIT ?"
        others = f"game IN ({theirs}) AND person <> ? AND status = 'seated' AND colour IS NOT NULL"
        return self.where(f"{others} ORDER BY since DESC", person, limit, person)

    def left_by(self, person: str, limit: int) -> list[Seat]:
        condition = "person = ? AND status = 'left' AND played AND colour IS NOT NULL"
        return self.where(f"{condition} ORDER BY since DESC LIMIT ?", person, limit)

    def in_round(self, season: str, round: int) -> list[Seat]:
        games = "SELECT id FROM games WHERE season = ? AND round = ?"
        return self.where(f"game IN ({games})", season, round)

    def has_seated(self, person: str) -> bool:
        return self.count("person = ? AND status = 'seated'", person) > 0

    def erase(self, person: str) -> None:
        self.change("name = '', notes = '', plan = 'null', person = NULL", "person = ?", person)


class Remark(Struct):
    id: str
    game: str
    seat: str
    said: int
    after_seq: int
    text: str


class Remarks(Rows[Remark]):
    name = "remarks"
    indexes = {"remarks_by_game": "(game, after_seq)"}

    def of_game(self, game: str, after: str = "") -> list[Remark]:
        """Oldest first, from the one after that id."""
        return self.where("game = ? AND id > ? ORDER BY id", game, after)

    def between(self, game: str, first_seq: int, last_seq: int) -> list[Remark]:
        condition = "game = ? AND after_seq BETWEEN ? AND ? ORDER BY id"
        return self.where(condition, game, first_seq, last_seq)

    def last_id(self, game: str) -> str:
        return next(iter(self.ids("game = ? ORDER BY id DESC LIMIT 1", game)), "")

    def count_at(self, game: str) -> int:
        return self.count("game = ?", game)

    def erase(self, person: str) -> None:
        self.delete("seat IN (SELECT id FROM seats WHERE person = ?)", person)
