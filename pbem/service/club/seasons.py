"""A league: rounds of games for all members, each round starting when the last has ended."""

import random
from collections.abc import Iterator

from msgspec import Struct

from pbem.games.titles import DEFAULT_TITLE, titles
from pbem.service.club.announcing import announce
from pbem.service.club.contacts import as_guest
from pbem.service.club.draw import draw_round
from pbem.service.club.members import finish_imports
from pbem.service.club.ratings import count_finished_games, lock_standings
from pbem.service.games.ending import end_game, report_damage
from pbem.service.games.loading import lock_table
from pbem.service.games.starting import NewGame, checked_pace, checked_title, open_game
from pbem.service.games.table import Table
from pbem.service.inputs import MAX_NAME, clean_name, comparable, in_range
from pbem.service.notifications.club_kinds import LastDayMail, RoundMail
from pbem.service.notifications.kind import kind_of
from pbem.service.notifications.mailbox import replies_may_wait
from pbem.service.problems import Problem, require
from pbem.service.services import DAY, Services
from pbem.store.application import DamagedGame
from pbem.store.club import DrawnTable, Season
from pbem.store.games import GameRow, Pace
from pbem.store.pieces import giving_way
from pbem.store.seats import Seat
from pbem.store.store import new_id

MAX_ROUNDS, MAX_DAYS = 30, 365
LAST_DAY_WARNING = 2 * DAY


class SeasonPlan(Struct, frozen=True, kw_only=True):
    name: str
    rounds: int
    table_size: int
    vouched: bool = False
    days: int | None = None
    pace: Pace = Pace()
    title: str = DEFAULT_TITLE


def season_named(services: Services, name: str) -> Season:
    seasons = services.store.seasons.newest_first()
    for season in seasons:
        if comparable(season.name) == comparable(name):
            return season
    raise Problem(
        "no-such-season", given=name[:MAX_NAME], names=", ".join(s.name for s in seasons) or "-"
    )


def start_season(services: Services, plan: SeasonPlan) -> list[Table]:
    """Start a season, and return its first round's tables.

    The draw is stored in one step and then seated in pieces, so call this outside a transaction.
    """
    title = checked_title(plan.title)
    season = Season(
        title=title.name,
        id=new_id(),
        name=clean_name(plan.name),
        created=services.now(),
        rounds=in_range(plan.rounds, 1, MAX_ROUNDS),
        table_size=in_range(plan.table_size, title.fewest_players, len(title.colours)),
        vouched=plan.vouched,
        pace=checked_pace(plan.pace),
        days=None if plan.days is None else in_range(plan.days, 1, MAX_DAYS),
    )
    store = services.store
    finish_imports(services)
    drawn = _draw(services, season)
    with store.transaction():
        lock_standings(services)  # so that two at once cannot take one name
        taken = {comparable(each.name) for each in store.seasons.newest_first()}
        require(comparable(season.name) not in taken, "season-exists", given=season.name)
        require(drawn, "too-few-members")
        store.seasons.add(season)
        _begin_round(services, season, drawn)
    for _ in _seat_drawn_tables(services, season.id):
        pass
    return [Table(services, row) for row in store.games.of_season(season.id) if row.round == 1]


def _draw(services: Services, season: Season) -> list[list[str]]:
    """Draw the next round, which needs no lock. It is empty if too few members are left."""
    store = services.store
    entrants = [member.id for member in store.members.by_name() if member.in_league]
    if len(entrants) < 2:
        return []
    earlier = [_order_of_play(services, row) for row in store.games.of_season(season.id)]
    return draw_round(entrants, season.table_size, list(filter(None, earlier)), random.Random())


def _begin_round(services: Services, season: Season, drawn: list[list[str]]) -> None:
    season.round += 1
    services.store.seasons.save(season)
    for players in drawn:
        services.store.drawn_tables.add(DrawnTable(new_id(), season.id, tuple(players)))


def _seat_drawn_tables(services: Services, season_id: str) -> Iterator[str]:
    """Open each table's game in a transaction of its own, and yield a line for it."""
    store = services.store
    for key in giving_way(store.drawn_tables.of_season(season_id)):
        with store.transaction():
            drawn, season = store.drawn_tables.get(key, lock=True), store.seasons.get(season_id)
            store.drawn_tables.remove(key)
            table = _seat(services, season, drawn) if season and drawn else None
        if table:
            yield f"game {table.row.id}: its table is seated"


def _seat(services: Services, season: Season, drawn: DrawnTable) -> Table | None:
    """Whoever has left the club since the draw is left out."""
    store = services.store
    members = filter(None, map(store.members.get, drawn.players))
    guests = tuple(as_guest(services, member.id, member.name) for member in members)
    if len(guests) < 2:
        return None
    table = open_game(
        services,
        NewGame(guests, pace=season.pace, title=season.title),
        accepted=len(guests) if season.vouched else 0,
        season=season.id,
        round=season.round,
        closes_at=services.now() + season.days * DAY if season.days else None,
    )
    for seat in table.seats:
        store.standings.enter(season.id, str(seat.person), seat.name)
        table.enqueue(RoundMail(), seat)
    return table


def _order_of_play(services: Services, row: GameRow) -> list[str]:
    """Empty for a game that never began."""
    seats = sorted(services.store.seats.of_game(row.id), key=lambda seat: seat.place)
    return [seat.person for seat in seats if seat.person and seat.colour and seat.played]


def attend_to_club(services: Services) -> Iterator[str]:
    """Do the club's due work, and yield a line for each thing done."""
    store = services.store
    finish_imports(services)
    for season in () if replies_may_wait(services) else store.seasons.running(titles()):
        for row in giving_way(store.games.running_in(season)):
            ahead = 0 if row.last_day_told else LAST_DAY_WARNING
            if row.closes_at and row.closes_at - ahead <= services.now():
                yield from _near_last_day(services, row.id)
    count_finished_games(services)
    for season in store.seasons.running(titles()):
        if _round_is_over(services, season):
            yield from _end_round(services, season)
        yield from _seat_drawn_tables(services, season)


def _round_is_over(services: Services, season: str) -> bool:
    # In this order, a table that is being seated is seen as the one or the other.
    store = services.store
    return not (store.drawn_tables.of_season(season) or store.games.running_in(season))


def _near_last_day(services: Services, game: str) -> list[str]:
    try:
        with lock_table(services, game) as table:
            return list(_warn_or_close(table))
    except DamagedGame as damage:
        report_damage(services, damage)
        return []


def _warn_or_close(table: Table) -> Iterator[str]:
    row, services = table.row, table.services
    if not (table.running and row.closes_at) or row.damaged:
        return
    if not row.last_day_told:
        row.last_day_told = True
        row.closes_at = max(row.closes_at, services.now() + DAY)
        for seat in table.players:
            table.enqueue(LastDayMail(), seat)
        yield f"game {row.id}: its last day is announced"
    unsent = map(kind_of, services.store.outbox.unsent_about(row.id))
    if row.closes_at <= services.now() and not any(isinstance(k, LastDayMail) for k in unsent):
        end_game(table, "host", scored=True)
        yield f"game {row.id}: scored as it stands"


def _end_round(services: Services, season_id: str) -> list[str]:
    """Prepare the next round or the last mails with no lock, and store them if nobody else has."""
    store = services.store
    seen = store.seasons.get(season_id)
    if seen is None or seen.is_over:
        return []
    count_finished_games(services)
    drawn = _draw(services, seen) if seen.round < seen.rounds else []
    last_seats = [] if drawn else _last_seats(services, season_id)
    with store.transaction():
        season = store.seasons.get(season_id, lock=True)
        if season is None or season != seen or not _round_is_over(services, season_id):
            return []
        announce(services, "standings", season.id)
        if drawn:
            _begin_round(services, season, drawn)
            return [f"season {season.id}: round {season.round} begins"]
        season.is_over = True
        store.seasons.save(season)
        for seat in last_seats:
            services.enqueue(RoundMail(final=True), seat.person, game=seat.game, seat=seat.id)
        return [f"season {season.id}: over"]


def _last_seats(services: Services, season: str) -> list[Seat]:
    latest = {
        seat.person: seat
        for row in services.store.games.of_season(season)
        for seat in services.store.seats.of_game(row.id)
        if seat.person and seat.status == "seated"
    }
    return list(latest.values())
