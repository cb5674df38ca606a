"""Where a game stands: who is awaited, until when, and the final scores."""

from msgspec import Struct

from pbem.games.interface import AnyTitle
from pbem.games.titles import titles
from pbem.games.values import Result, ScorePart
from pbem.present.chronicle import decision_in_words, ending_in_words
from pbem.present.names import game_name, name_of, names_at
from pbem.present.proposals import proposal_in_words
from pbem.service.games.table import Table
from pbem.service.games.timetable import awaited, timetable_of
from pbem.store.games import Pace
from pbem.store.seats import Seat
from pbem.translator import Translator


class ScoreLine(Struct, frozen=True):
    colour: str
    name: str
    colour_label: str
    parts: list[ScorePart]
    total: int
    won: bool


def damage_in_words(words: Translator, table: Table) -> str:
    """Says why a game cannot be opened."""
    if title := table.missing_title:
        return words._(
            "The game “{title}” is not installed on this server. Nothing is lost: "
            "this table opens again once the host installs it and restarts the server.",
            title=title,
        )
    if not table.running:
        return words._("This game's record is damaged, and the game is closed.")
    return words._("This game's record is damaged, so it cannot go on.")


def status_line(words: Translator, table: Table, zone: str, reader: Seat | None = None) -> str:
    if table.row.damaged:
        return damage_in_words(words, table)
    if table.row.status == "ended":
        return _ending(words, table)
    if table.row.status == "finished":
        return verdict(words, table)
    if seat := awaited(table):
        return _deadline_line(words, table, seat, zone, bool(reader and reader.id == seat.id))
    if (seat := table.to_move) and seat.person is None:
        return words._("{name} is thinking.", name=name_of(words, seat))
    invited, declined = (
        words.all_of(name_of(words, seat) for seat in table.seats if seat.status == status)
        for status in ("invited", "declined")
    )
    lines = [words._("Yet to accept: {names}.", names=invited)] if invited else []
    lines += [words._("Declined: {names}.", names=declined)] if declined else []
    return " ".join(lines)


def _ending(words: Translator, table: Table) -> str:
    if table.aggregate.scored:
        return f"{words._('The game is scored as it stood.')} {verdict(words, table)}"
    if table.row.rematch and table.aggregate.game is None:
        return words._("This table goes on as the game {game}.", game=game_name(table.row.rematch))
    return ending_in_words(words, table.aggregate.ending)


def _deadline_line(words: Translator, table: Table, seat: Seat, zone: str, is_reader: bool) -> str:
    times = timetable_of(table)
    facts = {"name": name_of(words, seat), "time": words.moment(times.deadline, zone), "zone": zone}
    if times.deadline <= table.services.now():
        own, other = (
            words._("Your move is past its deadline."),
            words._("{name} is to move, and is past the deadline.", **facts),
        )
    else:
        own = words._("Deadline for your move: {time} ({zone}).", **facts)
        other = words._("{name} is to move. Deadline: {time} ({zone}).", **facts)
    lines = [own if is_reader else other]
    if table.is_away(seat):
        lines.append(_absence(words, table, seat, zone, is_reader))
    if is_reader and table.row.clock.snoozed_until and times.reminder:
        lines.append(words._("No reminder before {time}.", time=words.moment(times.reminder, zone)))
    if times.bot:
        lines.append(
            words._("The bot may play this turn from {time}.", time=words.moment(times.bot, zone))
        )
    return " ".join(lines)


def _absence(words: Translator, table: Table, seat: Seat, zone: str, is_reader: bool) -> str:
    back = words.moment(table.away_until(seat), zone)
    if is_reader:
        return words._("Your days away end: {time}.", time=back)
    return words._("{name} is away. Back: {time}.", name=name_of(words, seat), time=back)


def absence_lines(words: Translator, table: Table, zone: str, reader: Seat | None) -> list[str]:
    """Of all but the player to move, whose absence is in the status line."""
    away = [
        s for s in table.players if table.running and table.is_away(s) and s is not awaited(table)
    ]
    return [_absence(words, table, s, zone, bool(reader and reader.id == s.id)) for s in away]


def table_lines(words: Translator, table: Table, zone: str, reader: Seat) -> list[str]:
    """Who sits where, who is away and what is proposed. Every mail of a running game has them."""
    seats = [
        name_of(words, seat)
        + (f" ({table.title.colour_label(words, seat.colour)})" if seat.colour else "")
        for seat in table.seats
        if seat.status != "declined"
    ]
    proposal = table.row.proposal
    return [
        words._("At the table: {names}.", names=words.all_of(seats)),
        *absence_lines(words, table, zone, reader),
        *(proposal_in_words(words, table, proposal, zone, reader) if proposal else ()),
    ]


def bot_time(table: Table, reader: Seat) -> int | None:
    """What the status line tells this reader of the bot and their own turn."""
    return timetable_of(table).bot if table.prompt_of(reader) else None


def _result(table: Table) -> Result:
    result = table.result
    assert result
    return result


def verdict(words: Translator, table: Table) -> str:
    result, names = _result(table), names_at(words, table)
    winners = words.all_of(names[colour] for colour in result.winners)
    points = result.scores[result.winners[0]]
    if table.title.is_duel:
        is_draw = len(result.winners) > 1
        won = words._("The game is a draw.") if is_draw else words._("{name} wins.", name=winners)
    elif len(result.winners) > 1:
        won = words.ngettext(
            "{names} share the win with {n} point.",
            "{names} share the win with {n} points.",
            points,
            names=winners,
        )
    else:
        won = words.ngettext(
            "{name} wins with {n} point.", "{name} wins with {n} points.", points, name=winners
        )
    if decided := table.aggregate.decided:
        return f"{won} {decision_in_words(words, names, decided)}"
    return f"{won} {table.title.tie_break(words, table.aggregate.position)}".rstrip()


def score_lines(words: Translator, table: Table) -> list[ScoreLine]:
    if table.title.is_duel:
        return []
    result, names, title = _result(table), names_at(words, table), table.title
    parts = title.score_parts(words, table.aggregate.position)
    lines = [
        ScoreLine(
            colour,
            names[colour],
            title.colour_label(words, colour),
            parts.get(colour, []),
            total,
            won=colour in result.winners,
        )
        for colour, total in result.scores.items()
    ]
    return sorted(lines, key=lambda line: (-line.total, not line.won))


def game_in_words(words: Translator, title: AnyTitle, rules: str) -> str:
    """Names the rules, and the title too where there is more than one."""
    label = f"{words.lookup(title.label)}." if len(titles()) > 1 else ""
    return f"{label} {title.rules_label(words, rules)}".strip()


def terms_line(words: Translator, title: AnyTitle, rules: str, pace: Pace) -> str:
    kind = game_in_words(words, title, rules)
    time = words.ngettext(
        "A turn may take {n} hour.", "A turn may take {n} hours.", pace.turn_hours
    )
    if pace.on_timeout == "bot":
        return f"{kind} {time} {words._('After that, the bot plays it.')}"
    return f"{kind} {time} {words._('After that, the game keeps waiting.')}"
