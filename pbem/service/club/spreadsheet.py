"""The club's list of members, as people save it from a spreadsheet or an address book."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from io import StringIO
from itertools import dropwhile

from msgspec import Struct
from msgspec.structs import replace

from pbem.service.club.workbook import MAX_COLUMNS, MAX_UNPACKED, Row, TooLarge, visible_sheets
from pbem.service.games.seats import Guest, cleaned
from pbem.service.inputs import clean_language, comparable
from pbem.service.problems import Problem, require
from pbem.textfiles import UnreadableFile, decode_text

MAX_BYTES = 2_000_000
MAX_ROWS = 5000
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how an xlsx and an xls file begin
_HEADER_WITHIN = 30  # rows
_LONGEST_CELL = 400  # characters; more than any name or address may have

_ADDRESS = re.compile(r"[^\s,;@]+@[^\s,;@]+")
# Windows-1252 has vowels in the places of č, ď, ň and ř, so its names seldom read like this.
_CZECH_SPELLING = re.compile(r"[šťýž]|[čďňř][aeiouáéěí]|[čň]k|[aáí][čďňř]\b|[ěů]\w|[knv]á\b|jméno")

COLUMNS = ("name", "surname", "email", "language")  # that the host can pick
_HEADINGS = {
    "name": "name, player, member, jmeno, hrac, clen",
    "full": "full name, display name, cele jmeno, jmeno a prijmeni, prijmeni a jmeno, "
    "zobrazovane jmeno",
    "given": "first name, firstname, given name, krestni jmeno, krestni",
    "surname": "surname, last name, lastname, family name, prijmeni",
    "email": "email, e mail, mail, email address, e mail address, mail address, primary email, "
    "e mailova adresa, emailova adresa, hlavni e mail, e mail 1 value",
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
    unknown_language: str = ""  # what the list says, if the server does not speak it


class BadRows(Exception):
    def __init__(self, problems: list[tuple[int, Problem]]) -> None:
        super().__init__(problems)
        self.problems = problems


class NoHeading(Problem):
    """The file has addresses, so the host can say what its columns hold."""

    def __init__(self, rows: list[Row], were_picked: bool) -> None:
        super().__init__("columns-unclear" if were_picked else "no-header")
        self.rows = rows


def read_members(data: bytes, columns: Sequence[str] = ()) -> list[MemberRow]:
    """Read a list. This raises `Problem` for the file, and `BadRows` with every row at fault.

    With `columns`, headings are not looked for, and the list begins at its first address.
    """
    _require_small(len(data) <= MAX_BYTES)
    require(data.strip(), "list-empty")
    require(not data.startswith(_OLD_EXCEL), "list-format")
    sheets = _sheets_of(data) if data.startswith(_ZIP) else list(_readings_of(_decoded(data)))
    for rows in () if columns else sheets:
        for index, (number, cells) in enumerate(rows[:_HEADER_WITHIN]):
            if number <= _HEADER_WITHIN and (headed := _columns_of(cells)):
                return _members(headed, rows[index + 1 :])
    rows = max(sheets, key=_count_addresses, default=[])
    require(_count_addresses(rows), "no-header")
    picked = [each for each in columns if each]
    is_clear = len(set(picked)) == len(picked) and {"name", "email"} <= set(picked) <= set(COLUMNS)
    if not is_clear:
        raise NoHeading(rows, bool(columns))
    return _members(columns, from_first_address(rows))


def guess_columns(samples: Sequence[Sequence[str]]) -> list[str]:
    """For the host to correct: the first column of addresses, and the first of words."""
    guesses: list[str] = []
    for cells in samples:
        has_words = any(letter.isalpha() for cell in cells for letter in cell)
        guess = "email" if any(map(_is_address, cells)) else "name" if has_words else ""
        guesses.append("" if guess in guesses else guess)
    return guesses


def _is_address(cell: str) -> bool:
    return bool(_ADDRESS.fullmatch(cell.strip()))


def _count_addresses(rows: list[Row]) -> int:
    return sum(any(map(_is_address, cells)) for _, cells in rows)


def from_first_address(rows: list[Row]) -> list[Row]:
    return list(dropwhile(lambda row: not any("@" in cell for cell in row[1]), rows))


def _require_small(condition: bool) -> None:
    if not condition:
        raise too_large()


def too_large() -> Problem:
    return Problem("list-too-large", rows=MAX_ROWS, megabytes=MAX_BYTES // 10**6)


def _sheets_of(workbook: bytes) -> list[list[Row]]:
    try:
        return [[(number, _cut(row)) for number, row in rows] for rows in visible_sheets(workbook)]
    except TooLarge:
        raise Problem("workbook-too-large", megabytes=MAX_UNPACKED // 10**6) from None


def _cut(row: list[str]) -> list[str]:
    return [cell.strip()[:_LONGEST_CELL] for cell in row[:MAX_COLUMNS]]


def _readings_of(text: str) -> Iterator[list[Row]]:
    """Yield an address book's cards, or the text's filled rows as each delimiter splits them."""
    if text.lstrip()[:11].upper() == "BEGIN:VCARD":
        yield [(0, ["name", "email"]), *enumerate(map(_cut, _cards_of(text)), 1)]
        return
    for delimiter in ",;\t":
        rows = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        with suppress(csv.Error):  # it is not text
            yield [(number, _cut(row)) for number, row in enumerate(rows, 1) if any(row)]


def _cards_of(text: str) -> list[list[str]]:
    import vobject  # seldom needed

    try:
        cards = list(vobject.readComponents(text, allowQP=True))
    except (vobject.base.VObjectError, ValueError, LookupError):
        raise Problem("list-cards") from None
    return [
        [
            str(card.getChildValue("fn") or card.getChildValue("n", "")),
            card.getChildValue("email", ""),
        ]
        for card in cards
    ]


def _decoded(data: bytes) -> str:
    """Decode Unicode, or else Windows-1250, in which Czech Excel saves.

    Nothing in a file tells that from Western Excel's Windows-1252. So a list that reads as other
    letters in that is refused, unless its letters and its spelling are Czech in ours.
    """
    if data.count(0) > len(data) // 4 and json.detect_encoding(data) == "utf-8":
        return data.decode("utf-16-le", "replace")  # with no mark, and an accent in first place
    with suppress(UnreadableFile):
        return decode_text(data)
    present = bytes(set(data))
    letters = zip(*(present.decode(page, "replace") for page in ("cp1250", "cp1252")), strict=True)
    differing = [(ours, western) for ours, western in letters if ours != western]
    text = data.decode("cp1250", "replace")
    doubtful = {ours.lower() for ours, _ in differing if ours.isalpha()}
    if doubtful and all(western.isalpha() for _, western in differing):
        is_czech = doubtful <= set("čďěňřťů") and _CZECH_SPELLING.search(text.lower())
        require(is_czech, "list-encoding")
    return text


def _columns_of(cells: list[str]) -> list[str] | None:
    """Return what each column holds, or None if this is not the heading row."""
    columns = [_COLUMN_OF.get(comparable(cell), "") for cell in cells]
    if not ("email" in columns and {"name", "full", "given", "surname"} & set(columns)):
        return None
    headed = zip(cells, columns, strict=True)
    twice = [cell for cell, column in headed if column and columns.count(column) > 1]
    require(not twice, "column-twice", names=", ".join(twice))
    return columns


def _members(columns: Sequence[str], rows: list[Row]) -> list[MemberRow]:
    headed = ((number, dict(zip(columns, row, strict=False))) for number, row in rows)
    filled = [(number, cells) for number, cells in headed if any(map(cells.get, _HEADINGS))]
    require(filled, "list-empty")
    _require_small(len(filled) <= MAX_ROWS)
    members, problems = [], []
    for number, cells in filled:
        try:
            members.append(_member(number, cells, has_given="given" in columns))
        except Problem as problem:
            problems.append((number, problem))
    members, twice = once_each(members, lambda row: row.guest.email)
    if problems or twice:
        raise BadRows(sorted(problems + twice, key=lambda each: each[0]))
    return members


def _member(number: int, cells: dict[str, str], has_given: bool) -> MemberRow:
    """Beside a given name, `Name` is the whole one, which serves where the parts are empty."""
    parts = [cells.get("given" if has_given else "name", ""), cells.get("surname", "")]
    whole = cells.get("full") or (cells.get("name", "") if has_given else "")
    name = " ".join(parts) if all(parts) or not whole else whole
    email = cells.get("email", "").partition(":::")[0]  # Google joins a contact's several so
    typed, language = cells.get("language", ""), None
    with suppress(Problem):
        word = comparable(typed).partition(" ")[0]
        language = clean_language(_LANGUAGE_NAMES.get(word, word))
    return MemberRow(number, cleaned(Guest(name, email, language)), "" if language else typed[:40])


def once_each(
    rows: Sequence[MemberRow], who: Callable[[MemberRow], str]
) -> tuple[list[MemberRow], list[tuple[int, Problem]]]:
    """Gives each person's first row, and the later ones that say something else of them."""
    first: dict[str, MemberRow] = {}
    problems = []
    for row in rows:
        earlier = first.setdefault(who(row), row)
        if replace(earlier.guest, email="") != replace(row.guest, email=""):
            problem = Problem("row-twice", email=row.guest.email, row=earlier.number)
            problems.append((row.number, problem))
    return list(first.values()), problems
