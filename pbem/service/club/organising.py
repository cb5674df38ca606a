"""What the organiser can do about a season once it has begun."""

from collections.abc import Mapping
from contextlib import suppress

from pbem.games.titles import titles
from pbem.service.club.contacts import as_guest, require_member
from pbem.service.club.members import set_in_league
from pbem.service.club.ratings import count_again, count_finished_games, lock_standings
from pbem.service.club.results import entrants
from pbem.service.club.seasons import MAX_DAYS, close_season, seat_table
from pbem.service.games.ending import close_game, close_log
from pbem.service.games.loading import lock_table
from pbem.service.games.starting import accept, replace_player
from pbem.service.inputs import MAX_REMARK, in_range, one_line, within
from pbem.service.notifications.club_kinds import LeagueMail, RoundMail
from pbem.service.problems import Problem, about, require
from pbem.service.services import DAY, Services
from pbem.store.club import Member, Ruling, Season
from pbem.store.people import Person
from pbem.store.pieces import giving_way
from pbem.store.seats import Seat


def running_season(services: Services, key: str, lock: bool = False) -> Season:
    season = services.store.seasons.get(key, lock=lock)
    if season is None or season.is_over:
        raise Problem("season-over")
    return season


def last_day_of(services: Services, season: str) -> int | None:
    """A table's own may be a little later than the others', if its warning was held up."""
    rows = services.store.games.running_in(season)
    return min((row.closes_at for row in rows if row.closes_at), default=None)


def extend_round(services: Services, season: str, days: int) -> None:
    with about("days"):
        in_range(days, 1, MAX_DAYS)
    for row in giving_way(services.store.games.running_in(season)):
        with lock_table(services, row.id) as table:
            if table.running and table.row.closes_at:
                table.row.closes_at = max(table.row.closes_at, services.now()) + days * DAY
                table.row.last_day_told = False
                for seat in table.players:
                    table.enqueue(LeagueMail("extended"), seat)


def end_after_round(services: Services, key: str) -> None:
    with services.store.transaction():
        season = running_season(services, key, lock=True)
        season.rounds = season.round
        services.store.seasons.save(season)


def stop_season(services: Services, key: str) -> None:
    """Its running games count for nobody. If this is cut short, it can be done again."""
    store = services.store
    end_after_round(services, key)
    with store.transaction():
        for drawn in store.drawn_tables.of_season(key):
            store.drawn_tables.remove(drawn)
    for row in giving_way(store.games.running_in(key)):
        with suppress(Problem):  # it has just ended by itself
            close_game(services, row.id)
    count_finished_games(services)
    with store.transaction():
        if (season := store.seasons.get(key, lock=True)) and not season.is_over:
            close_season(services, season)


def seats_in_round(services: Services, season: Season) -> list[Seat]:
    """The present occupants of the current round's tables, bots too."""
    seats = services.store.seats.in_round(season.id, season.round)
    return [seat for seat in seats if seat.status != "left"]


def _is_seated(services: Services, season: Season, person: str) -> bool:
    return any(seat.person == person for seat in seats_in_round(services, season))


def outside_round(services: Services, season: Season) -> list[tuple[Member, Person]]:
    """The members who have no seat in this round, or are to sit out the next."""
    seated = {seat.person for seat in seats_in_round(services, season)}
    members = services.store.members.by_name()
    outside = (each for each in members if each.id not in seated or not each.in_league)
    return [(each, person) for each in outside if (person := services.store.people.get(each.id))]


def _bring_in(services: Services, key: str, person: str) -> None:
    season = running_season(services, key)
    require(season.title in titles(), "bad-title", known=", ".join(titles()))
    set_in_league(services, person, True)
    services.store.standings.enter(key, person, require_member(services, person).name)


def add_latecomer(services: Services, key: str, person: str) -> bool:
    """They play from the next round on, or at once against whoever has a bye. Says which."""
    store = services.store
    with store.transaction():
        _bring_in(services, key, person)
        season = running_season(services, key, lock=True)
        two_can_play = titles()[season.title].fewest_players == 2
        plays_now = two_can_play and not _is_seated(services, season, person)
        for bye in store.byes.of_season(key) if plays_now else ():
            if bye.round == season.round and bye.person != person and store.members.get(bye.person):
                store.byes.remove(bye.id)
                seat_table(services, season, (bye.person, person), last_day_of(services, key))
                return True
        require(season.round < season.rounds, "no-round-left")
    return False


def replace_entrant(services: Services, key: str, seat: Seat, person: str) -> None:
    """The newcomer takes the seat and plays for its points. Whoever had it sits out from now on."""
    store = services.store
    with store.transaction():
        _bring_in(services, key, person)
        season = running_season(services, key)
        require(not _is_seated(services, season, person), "in-this-round")
        if seat.person:
            store.members.sit_out(seat.person)
        for bye in store.byes.of_season(key):
            if (bye.round, bye.person) == (season.round, person):
                store.byes.remove(bye.id)
        guest = as_guest(services, person, require_member(services, person).name)
        with lock_table(services, seat.game) as table:
            replace_player(table, table.seat(seat.id), guest, "host")
            if season.vouched and (successor := table.seat_of(person)):
                accept(table, successor)
                if not table.prompt_of(successor):
                    table.enqueue(RoundMail(), successor)


def rule_on(services: Services, game: str, places: Mapping[str, int], reason: str) -> None:
    """Sets a table's result to these places by seat, or with none voids it. A running game ends."""
    with about("reason"):
        require(reason := within(one_line(reason), MAX_REMARK), "reason-missing")
    with services.store.transaction():
        lock_standings(services)
        with lock_table(services, game) as table:
            require(table.row.season, "not-in-a-season")
            seats = entrants(table)
            require(places.keys() <= {seat.id for seat in seats}, "no-such-seat")
            for place in places.values():
                in_range(place, 1, table.aggregate.players)
            if table.running:
                close_log(table, "host")
            number = len(services.store.rulings.of_game(game))
            ruling = Ruling(f"{game}-{number:04}", game, services.now(), dict(places), reason)
            services.store.rulings.add(ruling)
            count_again(table)
            for seat in seats:
                if seat.person:
                    table.enqueue(LeagueMail("ruling"), seat)
    count_finished_games(services)
