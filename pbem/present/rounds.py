"""A round's tables, as the season's page, its mail and the command line show them."""

from msgspec import Struct

from pbem.present.league import (
    PlayerLine,
    fault_in_words,
    no_points,
    outcome_at,
    rulings_at,
    warnings_at,
)
from pbem.present.names import game_name, name_of, sanitize_name
from pbem.present.status import status_line
from pbem.service.club.contacts import known_name, label_of
from pbem.service.club.results import entrants
from pbem.service.games.table import Table
from pbem.service.games.timetable import awaited, timetable_of
from pbem.service.services import Services
from pbem.store.application import DamagedGame
from pbem.store.club import Season
from pbem.store.seats import Seat
from pbem.translator import Translator


class TableReport(Struct, frozen=True):
    game: str
    name: str
    is_running: bool
    state: str
    players: list[PlayerLine]
    troubles: list[str]  # who is stuck, and what comes of it
    rulings: list[str]


class RoundReport(Struct, frozen=True):
    number: int
    tables: list[TableReport]
    count: int  # of all its tables
    byes: str


def _troubles(words: Translator, table: Table, zone: str) -> list[str]:
    unreached = (s for s in table.seats if (person := table.person(s)) and person.blocked)
    lines = [words._("{name} is not getting our mail.", name=name_of(words, s)) for s in unreached]
    if (mover := awaited(table)) and timetable_of(table).deadline <= table.services.now():
        lines.append(words._("The table is stuck at {name}.", name=name_of(words, mover)))
    return lines + warnings_at(words, table, zone)


def _playing(words: Translator, table: Table) -> list[PlayerLine]:
    shows_scores = table.aggregate.has_begun and table.title.scores_unfinished
    scores = table.aggregate.standing.scores if shows_scores else {}

    def line(seat: Seat) -> PlayerLine:
        colour = table.title.colour_label(words, seat.colour) if seat.colour else ""
        return PlayerLine(name_of(words, seat), scores.get(str(seat.colour)), colour)

    gone = (seat for seat in entrants(table) if seat.status == "left")
    return [line(seat) for seat in table.seats] + [
        PlayerLine(name_of(words, seat), None, fault_in_words(words, seat.forfeit or "left"))
        for seat in gone
    ]


def table_report(words: Translator, table: Table, zone: str) -> TableReport:
    players, troubles = [PlayerLine(name_of(words, seat), None) for seat in table.seats], []
    try:
        turn = table.aggregate.turn_number
    except DamagedGame:
        table.row.damaged = True  # only for this view; the scheduler reports it
    if table.row.damaged:
        state = status_line(words, table, zone)
    elif table.running:
        state = words._("Turn {n}.", n=turn) + " " if table.aggregate.has_begun else ""
        state += status_line(words, table, zone)
        players, troubles = _playing(words, table), _troubles(words, table, zone)
    else:
        players = outcome_at(words, table)
        is_counted = any(each.figure is not None for each in players)
        state = _how_it_ended(words, table, zone) if is_counted else no_points(words)
    game, rulings = table.row.id, rulings_at(words, table, zone)
    return TableReport(game, game_name(game), table.running, state, players, troubles, rulings)


def _how_it_ended(words: Translator, table: Table, zone: str) -> str:
    if table.row.out_of_time:
        return words._("The round's last day ended it.")
    return status_line(words, table, zone) if table.result else ""


def round_report(
    words: Translator,
    services: Services,
    season: Season,
    number: int,
    zone: str,
    shown: slice,
    reader: str | None = None,
) -> RoundReport:
    """The reader's own table comes first, then those that have waited longest."""
    store = services.store
    own = {seat.game for seat in store.seats.of_person(reader)} if reader else set()
    tables = [Table(services, row) for row in store.games.of_round(season.id, number)]
    tables.sort(key=lambda e: (e.row.id not in own, not e.running, e.row.clock.started))
    resting = words.all_of(
        sanitize_name(label_of(services, bye.person, known_name(services, bye.person)))
        for bye in store.byes.of_season(season.id)
        if bye.round == number
    )
    byes = words._("A bye: {names}.", names=resting) if resting else ""
    reports = [table_report(words, table, zone) for table in tables[shown]]
    return RoundReport(number, reports, len(tables), byes)


def table_in_words(words: Translator, report: TableReport) -> str:
    players = ", ".join(
        " ".join(filter(None, (each.name, _figure(each), each.note and f"({each.note})")))
        for each in report.players
    )
    is_counted = not report.is_running and any(map(_figure, report.players))
    players = words._("League points: {points}.", points=players) if is_counted else f"{players}."
    parts = (f"{report.name}:", players, report.state, *report.troubles, *report.rulings)
    return " ".join(filter(None, parts))


def _figure(line: PlayerLine) -> str:
    return "" if line.figure is None else str(line.figure)
