"""How each player did in a game that is over, for the ratings and for its season."""

from pbem.log.events import GameResumed
from pbem.service.club.forfeits import is_for_two
from pbem.service.club.results import points_for, ranked, results_at
from pbem.service.games.table import Table
from pbem.store.seats import Seat
from pbem.store.standings import Placing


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
