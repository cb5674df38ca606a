"""Where a game stands: who is awaited, until when, and the final scores."""

from msgspec import Struct
from msgspec.structs import asdict

from pbem.present.chronicle import ending_in_words
from pbem.present.names import name_of, names_at
from pbem.present.words import Words
from pbem.rules.state import Result
from pbem.service.games.table import Table
from pbem.service.games.timetable import awaited, deadline
from pbem.store.games import Pace
from pbem.store.seats import Seat


class ScoreLine(Struct, frozen=True):
    colour: str
    name: str
    track: int
    leftovers: int
    towers: dict[str, int]
    total: int
    won: bool


def status_line(words: Words, table: Table, zone: str, reader: Seat | None = None) -> str:
    if table.row.damaged:
        return words._("This game's record is damaged, so it cannot go on.")
    if table.row.status == "ended":
        return ending_in_words(words, table.aggregate.ending)
    if table.row.status == "finished":
        return verdict(words, table)
    if seat := awaited(table):
        return _deadline_line(words, table, seat, zone, bool(reader and reader.id == seat.id))
    if (seat := table.to_move) and seat.person is None:
        return words._("{name} is thinking.", name=name_of(words, seat))
    missing = [name_of(words, each) for each in table.seats if each.status != "seated"]
    return words._("Yet to accept: {names}.", names=words.all_of(missing))


def _deadline_line(words: Words, table: Table, seat: Seat, zone: str, is_reader: bool) -> str:
    name, time = name_of(words, seat), words.moment(deadline(table.row), zone)
    if is_reader:
        line = words._("Deadline for your move: {time} ({zone}).", time=time, zone=zone)
    else:
        facts = {"name": name, "time": time, "zone": zone}
        line = words._("{name} is to move. Deadline: {time} ({zone}).", **facts)
    if (until := table.away_until(seat)) > table.services.now():
        back = words.moment(until, zone)
        if is_reader:
            line += " " + words._("Your days away end: {time}.", time=back)
        else:
            line += " " + words._("{name} is away. Back: {time}.", name=name, time=back)
    if table.row.pace.on_timeout == "bot":
        line += " " + words._("After the deadline, the bot plays this turn.")
    return line


def _result(table: Table) -> Result:
    result = table.aggregate.position.result
    assert result
    return result


def verdict(words: Words, table: Table) -> str:
    result, names = _result(table), names_at(words, table)
    winners = words.all_of(names[colour] for colour in result.winners)
    points = result.scores[result.winners[0]].total
    if len(result.winners) > 1:
        return words.ngettext(
            "{names} share the win with {n} point.",
            "{names} share the win with {n} points.",
            points,
            names=winners,
        )
    return words.ngettext(
        "{name} wins with {n} point.", "{name} wins with {n} points.", points, name=winners
    )


def score_lines(words: Words, table: Table) -> list[ScoreLine]:
    result, names = _result(table), names_at(words, table)
    lines = [
        ScoreLine(colour, names[colour], **asdict(s), won=colour in result.winners)
        for colour, s in result.scores.items()
    ]
    return sorted(lines, key=lambda line: (-line.total, not line.won))


def terms_line(words: Words, rules: str, pace: Pace) -> str:
    kind = words._("Simple rules.") if rules == "simple" else words._("Standard rules.")
    time = words.ngettext(
        "A turn may take {n} hour.", "A turn may take {n} hours.", pace.turn_hours
    )
    if pace.on_timeout == "bot":
        return f"{kind} {time} {words._('After that, the bot plays it.')}"
    return f"{kind} {time} {words._('After that, the game keeps waiting.')}"
