"""Projections of finished games. They can be thrown away and built again from the events."""

from msgspec import Struct
from msgspec.structs import replace

from pbem.games.titles import DEFAULT_TITLE
from pbem.store.rows import Rows

ALL_TIME = ""  # in place of a season, for the default title
_BY_NAME = "COALESCE((SELECT key FROM members WHERE id = person), LOWER(name)), person"


def all_time(title: str) -> str:
    """Gives what stands in place of a season for all games of one title, which is rated apart."""
    return ALL_TIME if title == DEFAULT_TITLE else f"all:{title}"


class Placing(Struct):
    """How one player did in one game, for the ratings or for a season."""

    id: str
    game: str
    at: int
    person: str | None  # None once erased
    name: str
    score: int
    rank: int
    points: int
    rated: bool
    season: str | None
    rating: int | None = None  # after this game
    title: str = DEFAULT_TITLE
    is_draw: bool = False  # its first place is no win


class Placings(Rows[Placing]):
    name = "placings"
    indexes = {"placings_by_person": "(person, at, game)"}

    def latest_of(self, person: str, limit: int) -> list[Placing]:
        return self.where("person = ? ORDER BY at DESC, game DESC LIMIT ?", person, limit)

    def erase(self, person: str) -> None:
        self.change("person = NULL, name = ''", "person = ?", person)

    def remove_game(self, game: str) -> None:
        self.delete("game = ?", game)

    def clear(self) -> None:
        self.delete("TRUE")


class Standing(Struct):
    """One person's totals, in a season or of all time."""

    id: str
    season: str
    person: str
    name: str
    games: int = 0
    wins: int = 0
    points: int = 0
    score: int = 0
    mu: float = 25.0
    sigma: float = 25 / 3


def new_standing(season: str, person: str, name: str) -> Standing:
    return Standing(f"{season}:{person}", season, person, name)


def rating_of(standing: Standing | None) -> int:
    """A newcomer has 1500."""
    return round(1500 + 24 * (standing.mu - 25)) if standing else 1500


class Standings(Rows[Standing]):
    name = "standings"
    indexes = {"standings_by_season": "(season)"}

    def of(self, season: str, person: str) -> Standing | None:
        return self.get(f"{season}:{person}")

    def enter(self, season: str, person: str, name: str) -> Standing:
        """Their row, which is made if they have none."""
        if (found := self.of(season, person)) is None:
            self.add(found := new_standing(season, person, name))
        return found

    def save_totals(self, row: Standing) -> None:
        """The stored name stays, as it may have been corrected since the row was read."""
        self.save(replace(row, name=self.enter(row.season, row.person, row.name).name))

    def rename(self, person: str, name: str) -> None:
        self.change("name = ?", "person = ?", name, person)

    def remove_if_unplayed(self, person: str) -> None:
        self.delete("id = ? AND games = 0", f"{ALL_TIME}:{person}")

    def of_season(self, season: str) -> list[Standing]:
        return self.where(f"season = ? ORDER BY {_BY_NAME}", season)

    def best_rated(self, season: str, limit: int) -> list[Standing]:
        """In the order of `rating_of`, with those who have not played last."""
        order = f"games > 0 DESC, ROUND(24 * mu) DESC, {_BY_NAME}"
        return self.where(f"season = ? ORDER BY {order} LIMIT ?", season, limit)
