"""Counts finished games into the ratings and the seasons' totals, which are projections.

A game's placings are added to the totals as it ends. Any other change to the placings only asks
for a recount, which is worked out with no lock and stored in pieces.
"""

from collections.abc import Callable
from contextlib import suppress
from itertools import groupby

from msgspec.structs import replace

from pbem.log.events import GameDecided, GameEnded, MovePlayed
from pbem.service.club.announcing import announce
from pbem.service.club.placings import placings_in
from pbem.service.games.loading import load_table
from pbem.service.games.review import queue_review
from pbem.service.games.table import Table
from pbem.service.services import DAY, Services
from pbem.store.application import DamagedGame
from pbem.store.pieces import giving_way
from pbem.store.standings import Placing, Standing, all_time, new_standing, rating_of
from pbem.store.store import new_id

_COUNTING = "counting"  # its row is the lock, and its value the id of the recount that is due
_ROWS_A_PIECE = 200


def lock_standings(services: Services) -> str:
    """Gives the id of the recount that is due, if one is."""
    services.store.meta.generated_once(_COUNTING, str)
    return services.store.meta.value(_COUNTING, lock=True) or ""


def ask_for_recount(services: Services) -> None:
    """The caller holds the standings' lock. A recount that is under way begins again."""
    services.store.meta.put(_COUNTING, new_id())


def count_finished_games(services: Services) -> None:
    """Bring the standings up to date. Call this outside a transaction."""
    while True:
        # The id is read first, so a recount never runs on the half-made placings of a rebuild.
        due = services.store.meta.value(_COUNTING)
        if _count_new_games(services):
            continue
        if not due:
            return
        _recount(services, due)


def rebuild_standings(services: Services) -> None:
    """Count every game afresh. If this is cut short, the scheduler counts the rest."""
    store = services.store
    with store.transaction():
        lock_standings(services)
        store.placings.clear()
        store.games.mark_all_uncounted()
        ask_for_recount(services)
    count_finished_games(services)


def count_again(table: Table) -> None:
    """Take a game's placings back after a ruling. The caller holds the standings' lock."""
    if table.row.counted:
        table.row.counted = False
        table.services.store.placings.remove_game(table.row.id)
        ask_for_recount(table.services)


def _count_new_games(services: Services) -> bool:
    """Count each game that is over in its own transaction, and say whether there was any."""
    store = services.store
    # A game whose title is not installed is counted once it is.
    countable = (e for e in store.games.uncounted() if not load_table(services, e).missing_title)
    games = sorted((_ended(services, game), game) for game in countable)
    for ended, game in giving_way(games):
        with store.transaction():
            is_recount_due = bool(lock_standings(services))
            table = load_table(services, game)
            if not table.row.counted:
                with suppress(DamagedGame):
                    _add(services, placings_in(table, ended), is_recount_due)
                    _follow_up(table, ended)
                store.games.mark_counted(game)
    return bool(games)


def _ended(services: Services, game: str) -> int:
    table = load_table(services, game)
    with suppress(DamagedGame):
        for entry in reversed(table.entries(max(0, table.row.version - 3))):
            if isinstance(entry.event, MovePlayed | GameEnded | GameDecided):
                return entry.at
    return 0


def _follow_up(table: Table, ended: int) -> None:
    services = table.services
    queue_review(table, ended)
    is_news = table.result and ended > services.now() - DAY
    if is_news and services.claim_once(f"result:{table.row.id}", DAY):  # not again in a rebuild
        announce(services, "result", table.row.id)


def _order(placing: Placing) -> tuple[int, str]:
    return placing.at, placing.game


def _add(services: Services, result: list[Placing], is_recount_due: bool) -> None:
    """A game that comes to light after a later one of its players means rating afresh."""
    store = services.store
    rated = [each.person for each in result if each.rated and each.person]
    latest = [other for person in rated for other in store.placings.latest_of(person, 1)]
    if is_recount_due or any(_order(other) > _order(result[0]) for other in latest):
        ask_for_recount(services)
    else:
        for row in _tally(result, store.standings.enter):
            store.standings.save(row)
    for each in result:
        store.placings.add(each)


def _recount(services: Services, due: str) -> None:
    """Store what the placings come to, unless they change meanwhile and so make another id due."""
    store = services.store
    changes = _changes_by_recount(services)
    for first in giving_way(range(0, len(changes) + 1, _ROWS_A_PIECE)):
        with store.transaction():
            if lock_standings(services) != due:
                return
            for row in changes[first : first + _ROWS_A_PIECE]:
                if isinstance(row, Placing):
                    store.placings.save(row)
                else:
                    store.standings.save_totals(row)
            if first + _ROWS_A_PIECE > len(changes):
                store.meta.put(_COUNTING, "")


def _changes_by_recount(services: Services) -> list[Standing | Placing]:
    stored = {row.id: row for row in services.store.standings.all()}
    totals = {key: new_standing(row.season, row.person, row.name) for key, row in stored.items()}

    def enter(season: str, person: str, name: str) -> Standing:
        row = new_standing(season, person, name)
        return totals.setdefault(row.id, row)

    before = sorted(services.store.placings.all(), key=lambda each: (_order(each), each.id))
    after = [replace(each) for each in before]
    for _, result in groupby(after, key=_order):
        _tally(list(result), enter)
    return [
        *(row for row in totals.values() if row != stored.get(row.id)),
        *(new for new, old in zip(after, before, strict=True) if new != old),
    ]


def _tally(result: list[Placing], enter: Callable[[str, str, str], Standing]) -> list[Standing]:
    """Add one game to the rows that `enter` finds, and give those. Rated placings get a rating.

    An erased player counts as a newcomer in each of their games.
    """
    changed = []
    rated, in_season = [e for e in result if e.rated], [e for e in result if e.season]
    for placings in filter(None, (rated, in_season)):
        season = all_time(rated[0].title) if placings is rated else str(in_season[0].season)
        rows = [enter(season, each.person, each.name) if each.person else None for each in placings]
        if placings is rated:
            _rate(rows, placings)
        for row, placing in zip(rows, placings, strict=True):
            if row:
                row.games += 1
                row.wins += placing.rank == 1 and not placing.is_draw
                row.points += placing.points
                row.score += placing.score
                changed.append(row)
    return changed


def _rate(rows: list[Standing | None], placings: list[Placing]) -> None:
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    teams = [[model.rating(row.mu, row.sigma) if row else model.rating()] for row in rows]
    rated = model.rate(teams, ranks=[each.rank for each in placings])
    for row, placing, (after,) in zip(rows, placings, rated, strict=True):
        if row:
            row.mu, row.sigma = after.mu, after.sigma
            placing.rating = rating_of(row)
