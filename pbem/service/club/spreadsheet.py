"""The club's list of members, as people save it from a spreadsheet."""

import csv
from collections.abc import Iterator
from io import BytesIO, StringIO

from msgspec import Struct

from pbem.service.games.seats import Guest, cleaned
from pbem.service.inputs import comparable
from pbem.service.problems import Problem, require

MAX_BYTES = 2_000_000
MAX_ROWS = 5000
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1250"]
_HEADER_WITHIN = 30  # rows

_HEADINGS = {
    "name": "name, first name, firstname, given name, full name, player, member, jmeno, "
    "krestni jmeno, krestni, cele jmeno, jmeno a prijmeni, prijmeni a jmeno, hrac, clen",
    "surname": "surname, last name, lastname, family name, prijmeni",
    "email": "email, e mail, mail, email address, e mail address, mail address, "
    "e mailova adresa, emailova adresa",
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
    """Raises `Problem` for the file as a whole, and `BadRows` with every row that is at fault."""
    require(len(data) <= MAX_BYTES, "list-too-large", rows=MAX_ROWS, megabytes=MAX_BYTES // 10**6)
    for rows in _readings(data):
        for number, cells in enumerate(rows[:_HEADER_WITHIN], 1):
            columns = [_COLUMN_OF.get(comparable(cell)) for cell in cells]
            if "email" in columns and {"name", "surname"} & set(columns):
                twice = [
                    c
                    for c, kind in zip(cells, columns, strict=True)
                    if kind and columns.count(kind) > 1
                ]
                require(not twice, "column-twice", names=", ".join(twice))
                return _members(columns, rows[number:], number + 1)
    raise Problem("no-header")


def _readings(data: bytes) -> Iterator[list[list[str]]]:
    """Each sheet of a workbook, or the text as each delimiter would split it."""
    from charset_normalizer import from_bytes
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(b"PK\x03\x04"):
            book = CalamineWorkbook.from_filelike(BytesIO(data))
            for name in book.sheet_names:
                sheet = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
                yield [[str(cell) for cell in row] for row in sheet]
        else:
            text = str(from_bytes(data, cp_isolation=_ENCODINGS, threshold=1).best() or "")
            for delimiter in ",;\t":
                lines = StringIO(text.removeprefix("\ufeff"), newline="")
                yield list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except (CalamineError, csv.Error):
        raise Problem("no-header") from None


def _members(columns: list[str | None], rows: list[list[str]], first: int) -> list[MemberRow]:
    filled = [(number, row) for number, row in enumerate(rows, first) if "".join(row).strip()]
    require(len(filled) <= MAX_ROWS, "list-too-large", rows=MAX_ROWS, megabytes=MAX_BYTES // 10**6)
    members, problems = [], []
    for number, row in filled:
        cells = {column: cell.strip() for column, cell in zip(columns, row, strict=False) if column}
        name = f"{cells.get('name', '')} {cells.get('surname', '')}"
        language = _LANGUAGE_NAMES.get(comparable(cells.get("language", "")), cells.get("language"))
        try:
            if any(cells.values()):
                members.append(
                    MemberRow(number, cleaned(Guest(name, cells.get("email", ""), language)))
                )
        except Problem as problem:
            problems.append((number, problem))
    if problems:
        raise BadRows(problems)
    return members
