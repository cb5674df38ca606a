"""The league's rules in words, and what each of its games says of its season."""

from msgspec import Struct

from pbem.games.titles import titles
from pbem.present.names import game_name, name_of, sanitize_name
from pbem.service.club.forfeits import holding_up, is_for_two
from pbem.service.club.organising import last_day_of
from pbem.service.club.results import Fault, entrants, results_at
from pbem.service.games.loading import running_tables
from pbem.service.games.table import Table
from pbem.service.games.timetable import answer_by, awaited, timetable_of
from pbem.service.services import Services
from pbem.store.club import Season
from pbem.store.people import Person
from pbem.translator import Translator


class PlayerLine(Struct, frozen=True):
    name: str
    figure: int | None  # the score while the game runs, and then the points that it gave
    note: str = ""


def rules_in_words(words: Translator, season: Season) -> list[str]:
    title = titles().get(season.title)
    if title and is_for_two(title):
        points = words._("A win gives 2 points, a draw 1 and a bye 2.")
    else:
        points = words._(
            "A win, also a shared one, gives 3 points, second place 2 and third 1. "
            "The last gets none."
        )
    rules = [
        f"{points} {words._('Ties go by wins, then by scores, and then the place is shared.')}",
        words._(
            "Whoever does not answer the invitation or make a first move in time gets nothing, "
            "and sits out until they ask to play again. The others play on, or win."
        ),
        words._("Whoever leaves a game, or lets the bot play most of their moves, gets nothing."),
    ]
    if season.days:
        rules += [
            unfinished_in_words(words, bool(title and title.scores_unfinished)),
            words._(
                "Whoever has held that game up gets nothing: their turn has outlasted its time, "
                "or the table has waited for them twice as long as for the others. "
                "Days away count too."
            ),
        ]
    return rules


def unfinished_in_words(words: Translator, is_scored: bool) -> str:
    if is_scored:
        return words._("A game that is not over on the last day is scored as it stands.")
    return words._("A game that is not over on the last day is a draw.")


def round_in_words(words: Translator, season: Season, number: int | None) -> str:
    return words._("Round {round} of {rounds}", round=number, rounds=season.rounds)


def progress_in_words(words: Translator, services: Services, season: Season, zone: str) -> str:
    if season.is_over:
        return f"{words._('The season is over')}."
    last_day = last_day_of(services, season.id)
    ends = _ending(words, last_day, zone) if last_day else ""
    return f"{round_in_words(words, season, season.round)}. {ends}".rstrip()


def _ending(words: Translator, last_day: int, zone: str) -> str:
    return words._("The round ends: {time}.", time=words.moment(last_day, zone))


def league_lines(words: Translator, table: Table, zone: str) -> list[str]:
    """The first names the season and the round. A game outside the league has none."""
    row = table.row
    season = table.services.store.seasons.get(row.season) if row.season else None
    if season is None:
        return []
    first = words._(
        "League {season}, round {round} of {rounds}.",
        season=sanitize_name(season.name),
        round=row.round,
        rounds=season.rounds,
    )
    if row.damaged:
        return [first]
    if table.running:
        ends = _ending(words, row.closes_at, zone) if row.closes_at else ""
        return [f"{first} {ends}".rstrip(), *warnings_at(words, table, zone)]
    given = ", ".join(
        f"{each.name} {each.figure}" + (f" ({each.note})" if each.note else "")
        for each in outcome_at(words, table)
        if each.figure is not None
    )
    points = words._("League points: {points}.", points=given) if given else no_points(words)
    return [first, points, *rulings_at(words, table, zone)[-1:]]


def no_points(words: Translator) -> str:
    return words._("This table gives no league points.")


def warnings_at(words: Translator, table: Table, zone: str) -> list[str]:
    """What the league's rules are about to do at a running table."""
    row, lines = table.row, []
    for seat in (each for each in table.seats if each.status == "invited"):
        facts = {"name": name_of(words, seat), "time": words.moment(answer_by(table, seat), zone)}
        lines.append(words._("{name} must accept by {time}, or loses the seat.", **facts))
    if (mover := awaited(table)) and (at := timetable_of(table).forfeit):
        facts = {"name": name_of(words, mover), "time": words.moment(at, zone)}
        lines.append(
            words._("{name} must make a first move by {time}, or loses the seat.", **facts)
        )
    if row.closes_at:
        lines += [
            words._("{name} is away beyond the round's end, which does not wait.", name=name)
            for name in (
                name_of(words, s) for s in table.seats if table.away_until(s) > row.closes_at
            )
        ]
    if row.closes_at and row.last_day_told:
        lines += [
            words._(
                "If nobody moves again, {name} gets no points, for holding the game up.",
                name=name_of(words, seat),
            )
            for seat in holding_up(table, row.closes_at)
        ]
    return lines


def rounds_missed(
    words: Translator, services: Services, person: Person, until: int, since: int = 0
) -> list[str]:
    """Warns of each round that ends while this person is away."""
    return [
        words._(
            "The league's round does not wait: {game} ends on {time}, "
            "and you get no points if you have held it up.",
            game=game_name(table.row.id),
            time=words.moment(table.row.closes_at, services.timezone_of(person)),
        )
        for table, _ in running_tables(services, person)
        if table.row.closes_at and since < table.row.closes_at < until
    ]


def fault_in_words(words: Translator, fault: Fault | None) -> str:
    return {
        None: "",
        "silent": words._("no answer"),
        "declined": words._("invitation declined"),
        "stalled": words._("holding the game up"),
        "left": words._("out of the game"),
        "idle": words._("most moves by the bot"),
    }[fault]


def outcome_at(words: Translator, table: Table) -> list[PlayerLine]:
    return [
        PlayerLine(name_of(words, each.seat), each.points, fault_in_words(words, each.fault))
        for each in results_at(table)
    ] or [
        PlayerLine(name_of(words, seat), None, fault_in_words(words, seat.forfeit))
        for seat in entrants(table)
    ]


def rulings_at(words: Translator, table: Table, zone: str) -> list[str]:
    lines = []
    for ruling in table.services.store.rulings.of_game(table.row.id):
        facts = {"date": words.day(ruling.at, zone), "reason": sanitize_name(ruling.reason)}
        lines.append(
            words._("Corrected by the organiser on {date}: {reason}", **facts)
            if ruling.ranks
            else words._("Voided by the organiser on {date}: {reason}", **facts)
        )
    return lines
