"""Reads an xlsx file in a child process, whose time and memory can be limited.

A few kilobytes can describe a billion cells, and no check made beforehand knows every such way.
"""

import json
import re
import subprocess
import sys
from contextlib import suppress
from io import BytesIO
from itertools import islice
from typing import Any, TypeAlias
from zipfile import ZipFile

MAX_UNPACKED = 20_000_000  # bytes, of the file's parts and again of its cells' text
MAX_COLUMNS = 200  # later ones are not read
MAX_SECONDS = 20
_MAX_MEMORY = 500_000_000
# Reading costs time for each XML element, and far more for one that is not part of a cell.
_MAX_ELEMENTS = {
    rb"<[A-Za-z]": 1_000_000,
    rb"<(?!(?:\w++:)?(?:row|c|v|f|is|si|t)[\s/>])[A-Za-z]": 100_000,
}
_LAST_ROW = 2**20  # of Excel
_TOO_LARGE = 3  # the child's exit code

Row: TypeAlias = tuple[int, list[str]]  # its number as the spreadsheet shows it, and its cells


class TooLarge(Exception):
    pass


def visible_sheets(data: bytes) -> list[list[Row]]:
    """Return the filled rows of each visible sheet, the open one first. A non-workbook has none."""
    command = [sys.executable, "-P", "-m", __name__]
    try:
        child = subprocess.run(command, input=data, capture_output=True, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise TooLarge from None
    if child.returncode == _TOO_LARGE:
        raise TooLarge
    sheets = json.loads(child.stdout) if child.returncode == 0 else []
    return [[(number, cells) for number, cells in rows] for rows in sheets]


def _check_size(archive: ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
        raise TooLarge
    unpacked = b"".join(map(archive.read, archive.infolist()))
    for element, limit in _MAX_ELEMENTS.items():
        if any(islice(re.finditer(element, unpacked), limit, None)):
            raise TooLarge


def _read(file: BytesIO) -> list[list[Row]]:
    from openpyxl import load_workbook  # only the child needs it

    _check_size(ZipFile(file))
    book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    in_order = sorted(book.worksheets, key=lambda sheet: sheet is not book.active)
    sheets = [_filled_rows(sheet) for sheet in in_order if sheet.sheet_state == "visible"]
    # The file holds a text once, however many cells show it.
    if sum(len(cell) + 1 for rows in sheets for _, row in rows for cell in row) > MAX_UNPACKED:
        raise TooLarge
    return sheets


def _filled_rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # or each row would be as wide as a stray cell makes the sheet
    rows = zip(range(1, _LAST_ROW + 1), sheet.iter_rows(values_only=True), strict=False)
    return [
        (number, ["" if cell is None else str(cell) for cell in row[:MAX_COLUMNS]])
        for number, row in rows
        if any(row[:MAX_COLUMNS])
    ]


def _limit_memory() -> None:
    if sys.platform == "linux":  # the others have no such limit, or do not enforce it
        import resource

        with suppress(ValueError):  # a lower one is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, _MAX_MEMORY))


if __name__ == "__main__":
    _limit_memory()
    try:
        json.dump(_read(BytesIO(sys.stdin.buffer.read())), sys.stdout)
    except (TooLarge, MemoryError):
        sys.exit(_TOO_LARGE)
