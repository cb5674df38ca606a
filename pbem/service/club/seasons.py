"""A league: rounds of games for all members, each round starting when the last has ended."""

import random
from collections.abc import Iterator

from msgspec import Struct

from pbem.rules.goods import COLOURS
from pbem.service.club.announcing import announce
from pbem.service.club.contacts import as_guest
from pbem.service.club.draw import draw_round
from pbem.service.club.ratings import count_finished_games, lock_standings
from pbem.service.games.ending import end_game, report_damage
from pbem.service.games.loading import lock_table
from pbem.service.games.starting import NewGame, checked_pace, open_game
from pbem.service.games.table import Table
from pbem.service.inputs import MAX_NAME, clean_name, comparable, in_range
from pbem.service.notifications.club_kinds import LastDayMail, RoundMail
from pbem.service.notifications.kind import kind_of
from pbem.service.notifications.mailbox import replies_may_wait
from pbem.service.problems import Problem, require
from pbem.service.services import DAY, Services
from pbem.store.application import DamagedGame
from pbem.store.club import Member, Season
from pbem.store.games import GameRow, Pace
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


def season_named(services: Services, name: str) -> Season:
    seasons = services.store.seasons.newest_first()
    for season in seasons:
        if comparable(season.name) == comparable(name):
            return season
    raise Problem(
        "no-such-season", given=name[:MAX_NAME], names=", ".join(s.name for s in seasons) or "-"
    )


def start_season(services: Services, plan: SeasonPlan) -> list[Table]:
    """Returns the first round's tables."""
    season = Season(
        id=new_id(),
        name=clean_name(plan.name),
        created=services.now(),
        rounds=in_range(plan.rounds, 1, MAX_ROUNDS),
        table_size=in_range(plan.table_size, 2, len(COLOURS)),
        vouched=plan.vouched,
        pace=checked_pace(plan.pace),
        days=None if plan.days is None else in_range(plan.days, 1, MAX_DAYS),
    )
    store = services.store
    with store.transaction():
        lock_standings(services)  # so that two at once cannot take one name
        taken = {comparable(each.name) for each in store.seasons.newest_first()}
        require(comparable(season.name) not in taken, "season-exists", given=season.name)
        require(len(_entrants(services)) >= 2, "too-few-members")
        store.seasons.add(season)
        return _start_round(services, season)


def _entrants(services: Services) -> dict[str, Member]:
    return {each.id: each for each in services.store.members.by_name() if each.in_league}


def _start_round(services: Services, season: Season) -> list[Table]:
    store, entrants = services.store, _entrants(services)
    earlier = [_order_of_play(services, row) for row in store.games.of_season(season.id)]
    season.round += 1
    store.seasons.save(season)
    closes_at = services.now() + season.days * DAY if season.days else None
    tables = []
    for players in draw_round(
        list(entrants), season.table_size, list(filter(None, earlier)), random.Random()
    ):
        guests = tuple(as_guest(services, each, entrants[each].name) for each in players)
        table = open_game(
            services,
            NewGame(guests, pace=season.pace),
            accepted=len(guests) if season.vouched else 0,
            season=season.id,
            round=season.round,
            closes_at=closes_at,
        )
        for seat in table.seats:
            store.standings.enter(season.id, str(seat.person), seat.name)
            table.enqueue(RoundMail(), seat)
        tables.append(table)
    return tables


def _order_of_play(services: Services, row: GameRow) -> list[str]:
    """Empty for a game that never began."""
    seats = sorted(services.store.seats.of_game(row.id), key=lambda seat: seat.place)
    return [seat.person for seat in seats if seat.person and seat.colour and seat.played]


def attend_to_club(services: Services) -> Iterator[str]:
    """Yields a line for each thing done."""
    for season in () if replies_may_wait(services) else services.store.seasons.running():
        for row in services.store.games.running_in(season):
            if row.closes_at and row.closes_at - LAST_DAY_WARNING <= services.now():
                yield from _near_last_day(services, row.id)
    count_finished_games(services)
    for season in services.store.seasons.running():
        if not services.store.games.running_in(season):
            yield from _end_round(services, season)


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
    if services.claim_once(f"last-day:{row.id}", MAX_DAYS * DAY):
        row.closes_at = max(row.closes_at, services.now() + DAY)
        for seat in table.players:
            table.enqueue(LastDayMail(), seat)
        yield f"game {row.id}: its last day is announced"
    unsent = map(kind_of, services.store.outbox.unsent_about(row.id))
    if row.closes_at <= services.now() and not any(isinstance(k, LastDayMail) for k in unsent):
        end_game(table, "host", scored=True)
        yield f"game {row.id}: scored as it stands"


def _end_round(services: Services, season_id: str) -> list[str]:
    store = services.store
    with store.transaction():
        season = store.seasons.get(season_id, lock=True)
        if season is None or season.is_over or store.games.running_in(season_id):
            return []
        count_finished_games(services)
        announce(services, "standings", season.id)
        if season.round < season.rounds and len(_entrants(services)) >= 2:
            _start_round(services, season)
            return [f"season {season.id}: round {season.round} begins"]
        _finish(services, season)
        return [f"season {season.id}: over"]


def _finish(services: Services, season: Season) -> None:
    season.is_over = True
    services.store.seasons.save(season)
    last_seats = {
        seat.person: seat
        for row in services.store.games.of_season(season.id)
        for seat in services.store.seats.of_game(row.id)
        if seat.person and seat.status == "seated"
    }
    for seat in last_seats.values():
        services.enqueue(RoundMail(final=True), seat.person, game=seat.game, seat=seat.id)
