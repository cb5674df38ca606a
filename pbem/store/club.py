"""The club: its members, those who ask to join, open tables, seasons and news for its chat."""

from collections.abc import Container
from re import Pattern
from typing import Literal

from msgspec import Struct

from pbem.games.titles import DEFAULT_TITLE
from pbem.store.games import Pace
from pbem.store.rows import Rows


class Member(Struct):
    id: str  # the person's
    name: str
    key: str  # the name as it is compared: lower case, with no accents
    in_league: bool = True


class Members(Rows[Member]):
    name = "members"
    indexes = {"members_by_name": "(key)"}

    def by_name(self, limit: int = 10**6) -> list[Member]:
        return self.where("TRUE ORDER BY key, id LIMIT ?", limit)

    def sit_out(self, person: str) -> None:
        self.change("in_league = FALSE", "id = ?", person)

    def named(self, key: str) -> list[Member]:
        return self.where("key = ?", key)

    def erase(self, person: str) -> None:
        self.remove(person)


class RemovedMember(Struct):
    """The host has taken them out, and an old list does not bring them back."""

    id: str  # the person's


class RemovedMembers(Rows[RemovedMember]):
    name = "removed_members"

    def erase(self, person: str) -> None:
        self.remove(person)


class ImportedMember(Struct):
    """A row of a list that has been accepted, and waits to be made a member."""

    id: str  # the address
    name: str
    language: str | None


class ImportedMembers(Rows[ImportedMember]):
    name = "imported_members"

    def lock_next(self, limit: int) -> list[ImportedMember]:
        return self.where("TRUE ORDER BY id LIMIT ?", limit, lock=True)

    def erase(self, person: str) -> None:
        self.delete("id IN (SELECT email FROM people WHERE id = ?)", person)
        self.delete("id IN (SELECT email FROM aliases WHERE person = ?)", person)


class JoinRequest(Struct):
    id: str
    email: str
    name: str
    language: str
    invitation: str  # the join link's code, whose revocation ends this too
    expires: int
    is_used: bool = False


class JoinRequests(Rows[JoinRequest]):
    name = "join_requests"

    def erase_mentions(self, email: str) -> None:
        self.delete("email = ?", email)

    def use_up(self, email: str) -> None:
        self.change("is_used = TRUE", "email = ?", email)


class Waiting(Struct, frozen=True):
    person: str
    name: str


class OpenTable(Struct):
    id: str
    person: str  # who offers it
    title: str
    size: int
    rules: str
    pace: Pace
    players: tuple[Waiting, ...]
    expires: int
    game: str | None = None  # once it is full
    name: str = ""  # which that person gave it


class OpenTables(Rows[OpenTable]):
    name = "open_tables"

    def offered(self, now: int) -> list[OpenTable]:
        return self.where("game IS NULL AND expires > ? ORDER BY expires, id LIMIT 50", now)

    def lock_with_player(self, person: str) -> list[OpenTable]:
        return self.where("players LIKE ? ORDER BY id", f'%"person":"{person}"%', lock=True)

    def erase(self, person: str) -> None:
        super().erase(person)
        for table in self.lock_with_player(person):
            table.players = tuple(each for each in table.players if each.person != person)
            self.save(table)


class Season(Struct):
    id: str
    name: str
    created: int
    rounds: int
    table_size: int
    vouched: bool  # its games start with no invitations
    pace: Pace
    days: int | None  # that a round may last
    round: int = 0
    is_over: bool = False
    title: str = DEFAULT_TITLE


class Seasons(Rows[Season]):
    name = "seasons"

    def newest_first(self) -> list[Season]:
        return self.where("TRUE ORDER BY is_over, created DESC")

    def running(self, titles: Container[str]) -> list[str]:
        """A season waits while its title is not among those installed."""
        return [each.id for each in self.where("NOT is_over") if each.title in titles]


class DrawnTable(Struct):
    """A table of a season's current round that has been drawn, and waits for its game."""

    id: str
    season: str
    players: tuple[str, ...]  # people, in their order of play


class DrawnTables(Rows[DrawnTable]):
    name = "drawn_tables"

    def of_season(self, season: str) -> list[str]:
        return self.ids("season = ? ORDER BY id", season)


class Bye(Struct):
    """A member for whom a round had no opponent."""

    id: str
    season: str
    round: int
    person: str


class Byes(Rows[Bye]):
    name = "byes"

    def of_season(self, season: str) -> list[Bye]:
        return self.where("season = ? ORDER BY round, id", season)

    def take_back(self, season: str, person: str) -> None:
        self.delete("season = ? AND person = ?", season, person)


class Ruling(Struct):
    """The organiser's word on a table's result. A table's latest ruling is the one that counts."""

    id: str  # the game's, and the ruling's number there
    game: str
    at: int
    ranks: dict[str, int]  # by seat; a seat with none gets no points, and an empty one voids
    reason: str


class Rulings(Rows[Ruling]):
    name = "rulings"
    indexes = {"rulings_by_game": "(game)"}

    def of_game(self, game: str) -> list[Ruling]:
        return self.where("game = ? ORDER BY id", game)

    def erase_mentions(self, mention: Pattern[str]) -> None:
        for ruling in self.where("TRUE"):
            ruling.reason = mention.sub("…", ruling.reason)
            self.save(ruling)


class Announcement(Struct):
    """It holds no name, and is put into words when it is sent."""

    id: str
    topic: Literal["open-table", "result", "standings", "turn"]
    about: str  # an open table, a game or a season
    due: int
    expires: int


class Announcements(Rows[Announcement]):
    name = "announcements"
    backed_up = False

    def oldest_due(self, now: int) -> Announcement | None:
        return self.first("due <= ? AND expires > ? ORDER BY id LIMIT 1", now, now, lock=True)
