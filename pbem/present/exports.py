"""The history as a transcript and as a spreadsheet."""

import csv
from io import StringIO

from pbem.games.extras import Record
from pbem.games.interface import AnyTitle
from pbem.log.chain import iso_time
from pbem.log.events import MoveTakenBack
from pbem.present.chronicle import Stage, history, via_in_words
from pbem.present.names import FENCES, full_name, names_at
from pbem.present.status import score_lines, status_line
from pbem.service.games.table import Table
from pbem.service.notifications.quiet import local
from pbem.service.problems import require
from pbem.translator import Translator

_EXTENSIONS = {"log": "jsonl", "transcript": "txt", "csv": "csv"}
_MEDIA_TYPES = {"log": "application/jsonl", "transcript": "text/plain", "csv": "text/csv"}
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def forms_of(*titles: AnyTitle) -> dict[str, str]:
    """Gives the media type of each form in which these can be exported."""
    own = {form: e.media_type for title in titles for form, e in title.exporters.items()}
    return _MEDIA_TYPES | own


def export(words: Translator, table: Table, form: str, zone: str) -> bytes:
    require(form in forms_of(table.title), "no-such-format", known=", ".join(forms_of(table.title)))
    if exporter := table.title.exporters.get(form):
        return exporter.write(_record(words, table, zone)).encode()
    if form == "transcript":
        return _transcript(words, table, zone).encode()
    # Without the byte-order mark, Excel misreads every letter outside ASCII.
    return _spreadsheet(words, table).encode("utf-8-sig") if form == "csv" else table.log()


def file_name(table: Table, form: str) -> str:
    return f"{table.title.name}-{table.row.id}.{_EXTENSIONS.get(form, form)}"


def _record(words: Translator, table: Table, zone: str) -> Record:
    day = local(table.entries(upto=1)[0].at, zone).date()
    winners = table.result.winners if table.result else ()
    return Record(full_name(table), day, names_at(words, table), table.aggregate.game, winners)


def _transcript(words: Translator, table: Table, zone: str) -> str:
    title, names = table.title, names_at(words, table)
    lines = [f"{words.lookup(title.label)}: {full_name(table)}"]
    lines += [f"{title.colour_label(words, colour)}: {name}" for colour, name in names.items()]
    lines.append(words._("Time zone: {zone}", zone=zone))
    for stage in history(words, table):
        item, heading = stage.item, words.moment(stage.item.entry.at, zone)
        if move := item.move:
            heading = (
                f"{stage.aggregate.moves}. {heading}, {via_in_words(words, move.via)}: {move.move}"
            )
        lines += ["", heading, *(f"    {sentence}" for sentence in item.sentences)]
    lines += ["", status_line(words, table, zone), *(_scores(words, table) if table.result else ())]
    lines.append(f"{words._('Latest hash')}: {table.row.head}")
    return "\n".join(lines) + "\n"


def _scores(words: Translator, table: Table) -> list[str]:
    lines = []
    for line in score_lines(words, table):
        parts = ", ".join(f"{each.heading.lower()} {each.points}" for each in line.parts)
        lines.append(f"{line.name}: {line.total}" + (f" ({parts})" if parts else ""))
    lines += table.title.score_notes(words, table.aggregate.position)
    return [f"    {line}" for line in lines]


def _spreadsheet(words: Translator, table: Table) -> str:
    """Times are in UTC and the headings in English, so that scripts can rely on them."""
    colours = table.aggregate.colours if table.aggregate.has_begun else ()
    file = StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    headings = ["move", "time", "colour", "name", "via", "notation", *table.title.columns(())]
    writer.writerow([*headings, *(f"score_{colour}" for colour in colours), "description", "hash"])
    for stage in history(words, table):
        if stage.item.move:
            writer.writerow(map(as_text, _cells(stage, colours)))
        elif isinstance(event := stage.item.entry.event, MoveTakenBack):
            writer.writerow(map(as_text, _cells(stage, colours, event.player)))
    return file.getvalue()


def _cells(stage: Stage, colours: tuple[str, ...], undoer: str = "") -> list[str | int]:
    """A row that takes a move back has no number, and the notation `undo`."""
    item, move = stage.item, stage.item.move
    colour = move.player if move else undoer
    return [
        stage.aggregate.moves if move else "",
        iso_time(item.entry.at),
        colour,
        item.names[colour],
        *((move.via, move.move) if move else ("", "undo")),
        *stage.aggregate.title.columns(item.effects).values(),
        *(stage.scores[colour] for colour in colours),
        " ".join(item.sentences),
        item.entry.hash,
    ]


def as_text(cell: str | int) -> str | int:
    """Where the list separator is a semicolon, a spreadsheet also starts a cell after one."""
    if isinstance(cell, int):
        return cell
    pieces = cell.translate(dict.fromkeys(map(ord, FENCES))).split(";")
    return ";".join(
        f"'{each}" if each.lstrip(' "').startswith(_FORMULA_STARTS) else each for each in pieces
    )
