"""The history as a transcript and as a spreadsheet."""

import csv
from io import StringIO

from pbem.log.chain import iso_time
from pbem.present.chronicle import Stage, history, via_in_words
from pbem.present.names import FENCES, full_title, names_at
from pbem.present.status import score_lines, score_notes, status_line
from pbem.present.words import Translator
from pbem.service.games.table import Table

EXTENSIONS = {"log": "jsonl", "transcript": "txt", "csv": "csv"}
MEDIA_TYPES = {"log": "application/jsonl", "transcript": "text/plain", "csv": "text/csv"}
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def export(words: Translator, table: Table, form: str, zone: str) -> bytes:
    if form == "transcript":
        return _transcript(words, table, zone).encode()
    # Without the byte-order mark, Excel misreads every letter outside ASCII.
    return _spreadsheet(words, table).encode("utf-8-sig") if form == "csv" else table.log()


def file_name(game: str, form: str) -> str:
    return f"cathedral-{game}.{EXTENSIONS[form]}"


def _transcript(words: Translator, table: Table, zone: str) -> str:
    lines = [f"{words._('The Red Cathedral')}: {full_title(table)}"]
    lines += [f"{words.colour(colour)}: {name}" for colour, name in names_at(words, table).items()]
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
    lines = [
        words._(
            "{name}: {total} (prestige {track}, leftovers {leftovers}, towers {towers})",
            name=line.name,
            total=line.total,
            track=line.track,
            leftovers=line.leftovers,
            towers=sum(line.towers.values()),
        )
        for line in score_lines(words, table)
    ]
    return [f"    {line}" for line in (*lines, *score_notes(words, table))]


def _spreadsheet(words: Translator, table: Table) -> str:
    """Times are in UTC and the headings in English, so that scripts can rely on them."""
    colours = list(table.aggregate.game.players) if table.aggregate.game else []
    file = StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    headings = [
        "move",
        "time",
        "colour",
        "name",
        "via",
        "notation",
        "rolls",
        "recognition",
        "prestige",
    ]
    writer.writerow([*headings, *(f"score_{colour}" for colour in colours), "description", "hash"])
    for stage in history(words, table):
        if stage.item.move:
            writer.writerow(map(as_text, _cells(stage, colours)))
    return file.getvalue()


def _cells(stage: Stage, colours: list[str]) -> list[str | int]:
    item, move = stage.item, stage.item.move
    assert move
    return [
        *(
            stage.aggregate.moves,
            iso_time(item.entry.at),
            move.player,
            item.name,
            move.via,
            move.move,
        ),
        ", ".join(f"{die} {pips}" for die, pips in item.rolls),
        *(item.points.get(kind, 0) for kind in ("recognition", "prestige")),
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
