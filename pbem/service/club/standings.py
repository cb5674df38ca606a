"""The standings in their order. Players who are level share a place."""

from collections import Counter
from itertools import groupby

from msgspec import Struct

from pbem.service.club.contacts import label_of
from pbem.service.club.results import WIN_OF_TWO
from pbem.service.inputs import comparable
from pbem.service.services import Services
from pbem.store.standings import Standing, all_time, rating_of


class StandingsLine(Struct, frozen=True):
    person: str
    name: str
    games: int
    wins: int
    points: int
    rating: int
    place: int | None  # among all games, somebody who has played none has none


def standings_of(
    services: Services, season: str, limit: int = 10**6, offset: int = 0, reader: str | None = None
) -> list[StandingsLine]:
    """A season goes by points, and all games of a title by rating. `reader` is never left off."""
    store, found = services.store, services.store.seasons.get(season)
    rows = store.standings.of_season(season)
    byes = Counter(each.person for each in store.byes.of_season(season))
    for row in rows:
        row.points += WIN_OF_TWO * byes[row.person]

    def merit(row: Standing) -> tuple[int, ...]:
        return (row.points, row.wins, row.score) if found else (row.games > 0, rating_of(row))

    rows.sort(key=lambda row: (comparable(row.name), row.person))
    rows.sort(key=merit, reverse=True)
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
