"""Counts finished games into the ratings and the seasons' totals, which are projections."""

from contextlib import suppress
from itertools import groupby

from pbem.log.events import GameDecided, GameEnded, GameResumed, MovePlayed
from pbem.service.club.announcing import announce
from pbem.service.club.forfeits import is_for_two
from pbem.service.club.results import points_for, ranked, results_at
from pbem.service.games.loading import load_table
from pbem.service.games.review import queue_review
from pbem.service.games.table import Table
from pbem.service.services import DAY, Services
from pbem.store.application import DamagedGame
from pbem.store.pieces import giving_way
from pbem.store.seats import Seat
from pbem.store.standings import Placing, Standing, all_time, is_all_time

_LOCK = "counting"  # one process counts at a time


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
    _add(services, placings_in(table, ended))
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


def placings_in(table: Table, ended: int) -> list[Placing]:
    """A game is placed once for the ratings and once for its season, as their rules differ."""
    rulings = table.services.store.rulings.of_game(table.row.id)
    is_void = bool(rulings) and not rulings[-1].ranks
    in_season = [
        Placing(
            id=f"{table.row.id}-{each.seat.id}",
            game=table.row.id,
            at=ended,
            person=each.seat.person,
            name=each.seat.name,
            score=each.score,
            rank=each.rank,
            points=each.points,
            rated=False,
            season=table.row.season,
            title=table.title.name,
            is_draw=each.is_draw,
        )
        for each in (results_at(table) if table.row.season else ())
    ]
    return in_season if is_void else _rated_placings(table, ended) + in_season


def _rated_placings(table: Table, ended: int) -> list[Placing]:
    """Whoever left a game is last in it, whatever became of their seat."""
    if table.row.status != "finished" or (result := table.result) is None:
        return []
    starters: dict[str, Seat] = {}
    for seat in sorted(table.all_seats, key=lambda each: (each.since, each.status != "left")):
        if seat.colour:
            starters.setdefault(seat.colour, seat)
    events = (entry.event for entry in table.entries())
    imported = any(isinstance(event, GameResumed) and event.why == "import" for event in events)
    if imported or any(seat.person is None and seat.name for seat in starters.values()):
        return []
    merit = {
        colour: (colour in result.winners, result.scores[colour])
        for colour, seat in starters.items()
        if seat.status != "left"
    }
    ranks = dict.fromkeys(starters, len(starters)) | ranked(merit)
    is_draw = is_for_two(table.title) and set(ranks.values()) == {1}
    return [
        Placing(
            id=f"{table.row.id}-{colour}",
            game=table.row.id,
            at=ended,
            person=seat.person,
            name=seat.name,
            score=result.scores[colour],
            rank=ranks[colour],
            points=points_for(table.title, ranks[colour], len(starters), is_draw),
            rated=True,
            season=None,
            title=table.title.name,
            is_draw=is_draw,
        )
        for colour, seat in sorted(starters.items())
    ]


def count_again(table: Table) -> None:
    """After a ruling. The caller holds the standings' lock."""
    placings = table.services.store.placings
    placings.remove_game(table.row.id)
    if table.row.counted:
        for each in placings_in(table, _ended(table.services, table.row.id)):
            placings.add(each)
        recount(table.services)


def _add(services: Services, result: list[Placing]) -> None:
    """A game that comes to light after a later one of its players means rating afresh."""
    placings = services.store.placings
    rated = [each.person for each in result if each.rated and each.person]
    latest = [other for person in rated for other in placings.latest_of(person, 1)]
    for each in result:
        placings.add(each)
    if all(_order(other) < _order(result[0]) for other in latest):
        _count(services, result)
    else:
        recount(services)


def recount(services: Services) -> None:
    """From the stored placings. An erased player counts as a newcomer in each of their games."""
    services.store.standings.reset()
    ordered = sorted(services.store.placings.all(), key=lambda each: (_order(each), each.id))
    for _, result in groupby(ordered, key=_order):
        _count(services, list(result))


def _count(services: Services, result: list[Placing]) -> None:
    if rated := [each for each in result if each.rated]:
        _count_in(services, all_time(rated[0].title), rated)
    if in_season := [each for each in result if each.season]:
        _count_in(services, str(in_season[0].season), in_season)


def _count_in(services: Services, season: str, result: list[Placing]) -> None:
    standings = services.store.standings
    rows = [standings.enter(season, p.person, p.name) if p.person else None for p in result]
    if is_all_time(season):
        _rate(rows, [each.rank for each in result])
    for row, placing in zip(rows, result, strict=True):
        if row:
            row.games += 1
            row.wins += placing.rank == 1 and not placing.is_draw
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
