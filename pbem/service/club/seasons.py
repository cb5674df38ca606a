"""A league: rounds of games for all members, each round starting when the last has ended."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from pbem.games.titles import DEFAULT_TITLE, titles
from pbem.service.club.announcing import announce
from pbem.service.club.contacts import as_guest
from pbem.service.club.draw import draw_round, table_sizes
from pbem.service.club.last_day import attend_to_last_day
from pbem.service.club.members import finish_imports
from pbem.service.club.ratings import count_finished_games, lock_standings
from pbem.service.games.starting import (
    NewGame,
    checked_pace,
    checked_size,
    checked_title,
    open_game,
)
from pbem.service.games.table import Table
from pbem.service.inputs import MAX_NAME, clean_name, comparable, in_range
from pbem.service.notifications.club_kinds import RoundMail, SeasonMail
from pbem.service.notifications.mailbox import replies_may_wait
from pbem.service.problems import Problem, require
from pbem.service.services import DAY, Services
from pbem.store.club import Bye, DrawnTable, Season
from pbem.store.games import GameRow, Pace
from pbem.store.pieces import giving_way
from pbem.store.store import new_id

MAX_ROUNDS, MAX_DAYS = 30, 365
USUAL_MAIL_LIMIT = 500  # a day, as on a free Gmail account
_MAILS_A_DAY = 2  # for a member who plays a turn a day: its mail, and the receipt


class SeasonPlan(Struct, frozen=True, kw_only=True):
    name: str
    rounds: int
    table_size: int | None = None  # or else as many as the game has seats
    vouched: bool = False
    days: int | None = None
    pace: Pace = Pace()
    title: str = DEFAULT_TITLE
    mail_limit: int = USUAL_MAIL_LIMIT  # what the provider takes in a day


def season_named(services: Services, name: str) -> Season:
    seasons = services.store.seasons.newest_first()
    for season in seasons:
        if comparable(season.name) == comparable(name):
            return season
    raise Problem(
        "no-such-season", given=name[:MAX_NAME], names=", ".join(s.name for s in seasons) or "-"
    )


def mails_a_day(services: Services) -> int:
    """About so many go out while a round runs."""
    return _MAILS_A_DAY * sum(member.in_league for member in services.store.members.by_name())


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
        table_size=checked_size(title, plan.table_size),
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
    return [Table(services, row) for row in store.games.of_round(season.id, 1)]


def _draw(services: Services, season: Season) -> list[list[str]]:
    """Draw the next round, which needs no lock. It is empty if too few members are left.

    A table of one is a bye. Whoever is away until the round is over is not drawn.
    """
    store, rng = services.store, random.Random()
    last_day = _last_day(services, season)
    away = {each.id for each in store.people.all() if last_day and each.absence.until >= last_day}
    entrants = [each.id for each in store.members.by_name() if each.in_league]
    entrants = [each for each in entrants if each not in away]
    title, size = titles()[season.title], season.table_size
    if len(entrants) < title.fewest_players:
        return []
    seats = len(table_sizes(len(entrants), size, title.fewest_players)) * len(title.colours)
    had = Counter(each.person for each in store.byes.of_season(season.id))
    rng.shuffle(entrants)
    entrants.sort(key=had.__getitem__, reverse=True)  # whoever has had most byes is seated first
    earlier = (_order_of_play(services, row) for row in store.games.of_season(season.id))
    tables = draw_round(entrants[:seats], size, [*filter(None, earlier)], rng, title.fewest_players)
    return tables + [[each] for each in entrants[seats:]]


def _last_day(services: Services, season: Season) -> int | None:
    """Of a round that begins now."""
    return services.now() + season.days * DAY if season.days else None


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
            table = None
            if season and drawn and not season.is_over:
                table = seat_table(services, season, drawn.players, _last_day(services, season))
        if table:
            yield f"game {table.row.id}: its table is seated"


def seat_table(
    services: Services, season: Season, players: Sequence[str], last_day: int | None
) -> Table | None:
    """Whoever has left the club since the draw is left out. Too few for a game each get a bye."""
    store = services.store
    members = list(filter(None, map(store.members.get, players)))
    guests = tuple(as_guest(services, member.id, member.name) for member in members)
    for member in members:
        store.standings.enter(season.id, member.id, member.name)
    if len(members) < titles()[season.title].fewest_players:
        for member in members:
            store.byes.add(Bye(new_id(), season.id, season.round, member.id))
            services.enqueue(SeasonMail(season.id, "bye"), member.id)
        return None
    table = open_game(
        services,
        NewGame(guests, pace=season.pace, title=season.title),
        accepted=len(guests) if season.vouched else 0,
        season=season.id,
        round=season.round,
        closes_at=last_day,
    )
    for seat in table.players:
        if not table.prompt_of(seat):  # an invitation or a first turn's mail opens the round too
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
        yield from attend_to_last_day(services, season)
    count_finished_games(services)
    for season in store.seasons.running(titles()):
        if _round_is_over(services, season):
            yield from _end_round(services, season)
        yield from _seat_drawn_tables(services, season)


def _round_is_over(services: Services, season: str) -> bool:
    # In this order, a table that is being seated is seen as the one or the other.
    store = services.store
    return not (store.drawn_tables.of_season(season) or store.games.running_in(season))


def _end_round(services: Services, season_id: str) -> list[str]:
    """Draw the next round with no lock, and store it if nobody else has."""
    store = services.store
    seen = store.seasons.get(season_id)
    if seen is None or seen.is_over:
        return []
    count_finished_games(services)
    drawn = _draw(services, seen) if seen.round < seen.rounds else []
    with store.transaction():
        season = store.seasons.get(season_id, lock=True)
        if season is None or season != seen or not _round_is_over(services, season_id):
            return []
        if drawn:
            announce(services, "standings", season.id)
            _begin_round(services, season, drawn)
            return [f"season {season.id}: round {season.round} begins"]
        close_season(services, season)
        return [f"season {season.id}: over"]


def close_season(services: Services, season: Season) -> None:
    """The caller has locked it."""
    store = services.store
    season.is_over, season.rounds = True, season.round
    store.seasons.save(season)
    announce(services, "standings", season.id)
    for row in store.standings.of_season(season.id):
        services.enqueue(SeasonMail(season.id, "over"), row.person)
