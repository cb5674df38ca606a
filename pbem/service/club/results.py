"""What a table's game gives in its season. It follows from the log, the seats and the rulings."""

from collections import Counter
from typing import Literal, TypeAlias

from msgspec import Struct

from pbem.games.interface import AnyTitle
from pbem.log.events import MovePlayed, SeatChanged
from pbem.service.club.forfeits import is_for_two
from pbem.service.games.table import Table
from pbem.store.seats import Forfeit, Seat

WIN_OF_TWO, DRAW = 2, 1
_BY_RANK = {1: 3, 2: 2, 3: 1}  # the last gets none

Fault: TypeAlias = Forfeit | Literal["left", "idle"]


class SeatResult(Struct, frozen=True):
    seat: Seat
    rank: int
    points: int
    score: int
    is_draw: bool
    fault: Fault | None  # why it is last, whatever its score


def points_for(title: AnyTitle, rank: int, seats: int, is_draw: bool) -> int:
    if is_draw:
        return DRAW
    if rank >= seats:
        return 0
    return WIN_OF_TWO if is_for_two(title) else _BY_RANK[rank]


def win_points(title: AnyTitle) -> int:
    """A bye gives as many."""
    return points_for(title, 1, len(title.colours), is_draw=False)


def entrants(table: Table) -> list[Seat]:
    """The last person at each place. One whom the organiser put there plays for its points."""
    people = (seat for seat in table.all_seats if seat.person or not seat.name)
    in_order = sorted(people, key=lambda seat: (seat.place, seat.status != "left", seat.since))
    return list({seat.place: seat for seat in in_order}.values())


def results_at(table: Table) -> list[SeatResult]:
    """Best first. It is empty while the game runs, and if the table counts for nobody."""
    if table.running or table.row.damaged:
        return []
    seats, title, places = entrants(table), table.title, table.aggregate.players
    faults: dict[str, Fault | None] = {}
    if rulings := table.services.store.rulings.of_game(table.row.id):
        ranks = rulings[-1].ranks
    else:
        faults = _faults(table, seats)
        ranks = _ranks(table, [seat for seat in seats if not faults[seat.id]], any(faults.values()))
    if not ranks:
        return []
    is_undecided = is_for_two(title) or not (table.result or rulings)
    is_drawn = is_undecided and list(ranks.values()).count(1) > 1
    scores = table.result.scores if table.result and title.scores_unfinished else {}

    def result_of(seat: Seat) -> SeatResult:
        rank = ranks.get(seat.id, places)
        is_draw = is_drawn and rank == 1
        score = scores.get(str(seat.colour), 0) if seat.id in ranks else 0
        points = points_for(title, rank, places, is_draw)
        return SeatResult(seat, rank, points, score, is_draw, faults.get(seat.id))

    return sorted(map(result_of, seats), key=lambda each: each.rank)


def _faults(table: Table, seats: list[Seat]) -> dict[str, Fault | None]:
    lead = Counter[str | None]()  # a colour's own moves less the bot's, since it last changed hands
    for entry in table.entries():
        if isinstance(event := entry.event, MovePlayed):
            lead[event.player] += -1 if event.via == "bot" else 1
        elif isinstance(event, SeatChanged):
            lead[event.player] = 0

    def fault_of(seat: Seat) -> Fault | None:
        if seat.forfeit:
            return seat.forfeit
        if seat.status in ("left", "declined"):
            return "left"
        if seat.status == "invited" and (table.aggregate.has_begun or table.row.out_of_time):
            return "silent"
        return "idle" if lead[seat.colour] < 0 else None

    return {seat.id: fault_of(seat) for seat in seats}


def _ranks(table: Table, seats: list[Seat], has_faults: bool) -> dict[str, int]:
    """These seats are ranked among themselves, so a bot's score takes nothing from them."""
    result, is_begun = table.result, bool(table.aggregate.last_turns)
    has_forfeit = any(seat.forfeit in ("silent", "declined") for seat in table.all_seats)
    if is_for_two(table.title) and has_faults and (has_forfeit or result):
        return {seat.id: 1 for seat in seats}
    if not (is_begun or table.row.status == "finished"):
        return {}
    if result is None:
        return {seat.id: 1 for seat in seats} if table.row.out_of_time else {}
    merit = {
        seat.id: (seat.colour in result.winners, result.scores[str(seat.colour)]) for seat in seats
    }
    return ranked(merit)


def ranked(merit: dict[str, tuple[bool, int]]) -> dict[str, int]:
    return {key: 1 + sum(other > own for other in merit.values()) for key, own in merit.items()}
