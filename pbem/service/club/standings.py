"""The standings in their order. Players who are level share a place."""

from collections import Counter
from itertools import groupby

from msgspec import Struct

from pbem.games.titles import titles
from pbem.service.club.contacts import label_of
from pbem.service.club.results import WIN_OF_TWO, win_points
from pbem.service.services import Services
from pbem.store.club import Season
from pbem.store.standings import Standing, all_time, rating_of

_ALL = 10**6


class StandingsLine(Struct, frozen=True):
    person: str
    name: str
    games: int
    wins: int
    points: int
    rating: int
    place: int | None  # among all games, somebody who has played none has none


def standings_of(
    services: Services, season: str, limit: int = _ALL, offset: int = 0, reader: str | None = None
) -> list[StandingsLine]:
    """A season goes by points, and all games of a title by rating. `reader` is never left off."""
    store, found = services.store, services.store.seasons.get(season)

    def merit(row: Standing) -> tuple[int, ...]:
        return (row.points, row.wins, row.score) if found else (row.games > 0, rating_of(row))

    if found:
        rows = sorted(_with_byes(services, found), key=merit, reverse=True)
    else:
        rows = store.standings.best_rated(season, _ALL if reader else offset + limit)
    places: list[int] = []
    for _, level in groupby(rows, merit):
        places += [len(places) + 1] * len(list(level))
    return [
        StandingsLine(
            row.person,
            label_of(services, row.person, row.name),
            row.games,
            row.wins,
            row.points,
            rating_of(store.standings.of(all_time(found.title), row.person) if found else row),
            place if found or row.games else None,
        )
        for index, (row, place) in enumerate(zip(rows, places, strict=True))
        if offset <= index < offset + limit or row.person == reader
    ]


def _with_byes(services: Services, season: Season) -> list[Standing]:
    rows = services.store.standings.of_season(season.id)
    byes = Counter(each.person for each in services.store.byes.of_season(season.id))
    worth = win_points(titles()[season.title]) if season.title in titles() else WIN_OF_TWO
    for row in rows:
        row.points += worth * byes[row.person]
    return rows
