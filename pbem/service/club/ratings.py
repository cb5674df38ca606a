"""Ratings and standings, as projections of the games' events."""

from contextlib import suppress
from itertools import groupby

from msgspec import Struct

from pbem.log.events import GameDecided, GameEnded, GameResumed, MovePlayed
from pbem.service.club.announcing import announce
from pbem.service.club.contacts import label_of
from pbem.service.games.loading import load_table
from pbem.service.games.review import queue_review
from pbem.service.games.table import Table
from pbem.service.services import DAY, Services
from pbem.store.application import DamagedGame
from pbem.store.pieces import giving_way
from pbem.store.seats import Seat
from pbem.store.standings import Placing, Standing, all_time, is_all_time

_LOCK = "counting"  # one process counts at a time
_POINTS = {1: 3, 2: 2, 3: 1}  # by rank; the last gets none


def rating_of(standing: Standing | None) -> int:
    """A newcomer has 1500."""
    return round(1500 + 24 * (standing.mu - 25)) if standing else 1500


def lock_standings(services: Services) -> None:
    services.store.meta.generated_once(_LOCK, str)
    services.store.meta.get(_LOCK, lock=True)


def count_finished_games(services: Services) -> int:
    """Count each game that is over in its own transaction, and return how many there were."""
    store = services.store
    # A game whose title is not installed is counted once it is.
    countable = (e for e in store.games.uncounted() if not load_table(services, e).missing_title)
    games = sorted((_ended(services, game), game) for game in countable)
    for ended, game in giving_way(games):
        with store.transaction():
            lock_standings(services)
            table = load_table(services, game)
            if not table.row.counted:
                with suppress(DamagedGame):
                    _count_game(table, ended)
                store.games.mark_counted(game)
    return len(games)


def _ended(services: Services, game: str) -> int:
    table = load_table(services, game)
    with suppress(DamagedGame):
        for entry in reversed(table.entries(max(0, table.row.version - 3))):
            if isinstance(entry.event, MovePlayed | GameEnded | GameDecided):
                return entry.at
    return 0


def _count_game(table: Table, ended: int) -> None:
    services = table.services
    if result := placings_in(table):
        _add(services, [result])
    queue_review(table, ended)
    is_news = table.result and ended > services.now() - DAY
    if is_news and services.claim_once(f"result:{table.row.id}", DAY):  # not again in a rebuild
        announce(services, "result", table.row.id)


def rebuild_standings(services: Services) -> None:
    """Count every game afresh. If this is cut short, the scheduler counts the rest."""
    store = services.store
    with store.transaction():
        lock_standings(services)
        store.placings.clear()
        store.standings.reset()
        store.games.mark_all_uncounted()
    count_finished_games(services)


def _order(placing: Placing) -> tuple[int, str]:
    return placing.at, placing.game


def placings_in(table: Table) -> list[Placing]:
    """Whoever left a game is last in it, whatever became of their seat."""
    if (result := table.result) is None:
        return []
    entries = table.entries()
    starters: dict[str, Seat] = {}
    for seat in sorted(table.all_seats, key=lambda each: (each.since, each.status != "left")):
        if seat.colour:
            starters.setdefault(seat.colour, seat)
    imported = any(isinstance(e.event, GameResumed) and e.event.why == "import" for e in entries)
    with_bots = any(seat.person is None and seat.name for seat in starters.values())
    rated = table.row.status == "finished" and not (imported or with_bots)
    if not (rated or table.row.season):
        return []
    merit = {
        colour: (result.scores[colour], colour in result.winners)
        for colour, seat in starters.items()
        if seat.status != "left"
    }
    ranks = dict.fromkeys(starters, len(starters))
    ranks |= {
        colour: 1 + sum(other > own for other in merit.values()) for colour, own in merit.items()
    }
    return [
        Placing(
            id=f"{table.row.id}-{colour}",
            game=table.row.id,
            at=next(
                e.at
                for e in reversed(entries)
                if isinstance(e.event, MovePlayed | GameEnded | GameDecided)
            ),
            person=seat.person,
            name=seat.name,
            score=result.scores[colour],
            rank=ranks[colour],
            points=_POINTS[ranks[colour]] if ranks[colour] < len(starters) else 0,
            rated=rated,
            season=table.row.season,
            title=table.title.name,
        )
        for colour, seat in sorted(starters.items())
    ]


def _add(services: Services, results: list[list[Placing]]) -> None:
    """A game that comes to light after a later one of its players means counting afresh."""
    placings, in_order = services.store.placings, True
    for result in results:
        for each in result:
            latest = placings.latest_of(each.person, 1) if each.person else []
            in_order &= all(_order(other) < _order(each) for other in latest)
            placings.add(each)
        if in_order:
            _count(services, result)
    if not in_order:
        recount(services)


def recount(services: Services) -> None:
    """From the stored placings. An erased player counts as a newcomer in each of their games."""
    services.store.standings.reset()
    ordered = sorted(services.store.placings.all(), key=lambda each: (_order(each), each.id))
    for _, result in groupby(ordered, key=_order):
        _count(services, list(result))


def _count(services: Services, result: list[Placing]) -> None:
    standings = services.store.standings
    for season in (all_time(result[0].title) if result[0].rated else None, result[0].season):
        if season is None:
            continue
        rows = [standings.enter(season, p.person, p.name) if p.person else None for p in result]
        if is_all_time(season):
            _rate(rows, [each.rank for each in result])
        for row, placing in zip(rows, result, strict=True):
            if row:
                row.games += 1
                row.wins += placing.rank == 1
                row.points += placing.points
                row.score += placing.score
                standings.save(row)
            if row and is_all_time(season):
                placing.rating = rating_of(row)
                services.store.placings.save(placing)


def _rate(rows: list[Standing | None], ranks: list[int]) -> None:
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    teams = [[model.rating(row.mu, row.sigma) if row else model.rating()] for row in rows]
    for row, (after,) in zip(rows, model.rate(teams, ranks=list(ranks)), strict=True):
        if row:
            row.mu, row.sigma = after.mu, after.sigma


class StandingsLine(Struct, frozen=True):
    person: str
    name: str
    games: int
    wins: int
    points: int
    rating: int


def standings_of(
    services: Services, season: str, limit: int = 10**6, offset: int = 0
) -> list[StandingsLine]:
    standings, found = services.store.standings, services.store.seasons.get(season)
    return [
        StandingsLine(
            row.person,
            label_of(services, row.person, row.name),
            row.games,
            row.wins,
            row.points,
            rating=rating_of(standings.of(all_time(found.title), row.person) if found else row),
        )
        for row in standings.best_first(season, limit, offset)
    ]
