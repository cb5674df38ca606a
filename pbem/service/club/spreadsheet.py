"""The club's list of members, as people save it from a spreadsheet."""

import csv
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import StringIO
from itertools import takewhile

from msgspec import Struct

from pbem.service.club.workbook import MAX_COLUMNS, MAX_UNPACKED, Row, TooLarge, visible_sheets
from pbem.service.games.seats import Guest, cleaned
from pbem.service.inputs import comparable
from pbem.service.problems import Problem, require
from pbem.textfiles import UnreadableFile, decode_text

MAX_BYTES = 2_000_000
MAX_ROWS = 5000
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how an xlsx and an xls file begin
_HEADER_WITHIN = 30  # rows
_LONGEST_CELL = 400  # characters; more than any name or address may have

_HEADINGS = {
    "name": "name, first name, firstname, given name, full name, player, member, jmeno, "
    "krestni jmeno, krestni, cele jmeno, jmeno a prijmeni, prijmeni a jmeno, hrac, clen",
    "surname": "surname, last name, lastname, family name, prijmeni",
    "email": "email, e mail, mail, email address, e mail address, mail address, "
    "e mailova adresa, emailova adresa, e mail 1 value",
    "language": "language, lang, jazyk",
}
_COLUMN_OF = {text: column for column, texts in _HEADINGS.items() for text in texts.split(", ")}
_LANGUAGE_NAMES = {
    **dict.fromkeys(("cz", "cze", "czech", "cesky", "cestina", "cj"), "cs"),
    **dict.fromkeys(("eng", "english", "anglicky", "anglictina", "aj"), "en"),
}


class MemberRow(Struct, frozen=True):
    number: int  # as the spreadsheet shows it
    guest: Guest


class BadRows(Exception):
    def __init__(self, problems: list[tuple[int, Problem]]) -> None:
        super().__init__(problems)
        self.problems = problems


def read_members(data: bytes) -> list[MemberRow]:
    """Read a list. This raises `Problem` for the file, and `BadRows` with every row at fault."""
    _require_small(len(data) <= MAX_BYTES)
    require(not data.startswith(_OLD_EXCEL), "list-format")
    sheets = _sheets_of(data) if data.startswith(_ZIP) else _splittings_of(data)
    try:
        for rows in map(iter, sheets):
            for _, cells in takewhile(lambda row: row[0] <= _HEADER_WITHIN, rows):
                if columns := _columns_of(cells[:MAX_COLUMNS]):
                    return _members(columns, rows)
    except csv.Error:
        pass  # it is not text, so it has no heading either
    raise Problem("no-header")


def _require_small(condition: bool) -> None:
    require(condition, "list-too-large", rows=MAX_ROWS, megabytes=MAX_BYTES // 10**6)


def _sheets_of(workbook: bytes) -> list[Iterable[Row]]:
    try:
        return list(visible_sheets(workbook))
    except TooLarge:
        raise Problem("workbook-too-large", megabytes=MAX_UNPACKED // 10**6) from None


def _splittings_of(data: bytes) -> Iterator[Iterable[Row]]:
    """Yield the text's rows as each delimiter would split them."""
    text = _decoded(data)
    for delimiter in ",;\t":
        lines = StringIO(text, newline="")
        yield enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1)


def _decoded(data: bytes) -> str:
    """Decode Unicode, or else Windows-1250, in which Czech Excel saves.

    Nothing in a file tells that from Western Excel's Windows-1252, so a list is refused if it
    reads as letters in both, and as letters that are not Czech in ours.
    """
    if b"\0" in data and json.detect_encoding(data) == "utf-8":
        return data.decode("utf-16-le", "replace")  # with no mark, and an accent in first place
    with suppress(UnreadableFile):
        return decode_text(data)
    present = bytes(set(data))
    letters = zip(*(present.decode(page, "replace") for page in ("cp1250", "cp1252")), strict=True)
    differing = [(ours, western) for ours, western in letters if ours != western]
    could_be_western = all(western.isalpha() for _, western in differing)
    is_czech = all(ours.lower() in "čďěňřťů" for ours, _ in differing if ours.isalpha())
    require(is_czech or not could_be_western, "list-encoding")
    return data.decode("cp1250", "replace")


def _columns_of(cells: list[str]) -> list[str | None] | None:
    """Return what each column holds, or None if this is not the heading row."""
    columns = [_COLUMN_OF.get(comparable(cell[:_LONGEST_CELL])) for cell in cells]
    if not ("email" in columns and {"name", "surname"} & set(columns)):
        return None
    headed = zip(cells, columns, strict=True)
    twice = [cell for cell, column in headed if column and columns.count(column) > 1]
    require(not twice, "column-twice", names=", ".join(twice))
    return columns


def _members(columns: list[str | None], rows: Iterable[Row]) -> list[MemberRow]:
    filled = []
    for number, row in rows:
        headed = zip(columns, row, strict=False)
        cells = {column: cell.strip()[:_LONGEST_CELL] for column, cell in headed if column}
        if any(cells.values()):
            filled.append((number, cells))
            _require_small(len(filled) <= MAX_ROWS)
    members, problems = [], []
    for number, cells in filled:
        name = f"{cells.get('name', '')} {cells.get('surname', '')}"
        language = _LANGUAGE_NAMES.get(comparable(cells.get("language", "")), cells.get("language"))
        try:
            members.append(
                MemberRow(number, cleaned(Guest(name, cells.get("email", ""), language)))
            )
        except Problem as problem:
            problems.append((number, problem))
    if problems:
        raise BadRows(problems)
    return members
