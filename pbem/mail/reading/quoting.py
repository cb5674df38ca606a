"""Takes `>` lines and our own marked mails out of a reply."""

from collections.abc import Iterator
from enum import Enum, auto

from msgspec import Struct

from pbem.mail.reading.marks import FOOT_MARK, TOP_MARK, split_at_marks

_INDENT = " \t\u00a0\u200b\ufeff"


class Kind(Enum):
    TEXT = auto()
    QUOTE = auto()  # a `>` line stood here
    FOOT = auto()  # a mail of ours ended here
    LONE_FOOT = auto()  # one ended here that had no `>` and whose top is cut off


class Line(Struct, frozen=True):
    kind: Kind
    text: str = ""
    apart: bool = True  # no text stands directly above it


class _Piece(Struct, frozen=True):
    text: str
    quoted: bool


def unquoted_lines(text: str) -> list[Line]:
    """The lines that are not blank, with a placeholder where a quotation was."""
    lines, apart = [], True
    for kind, content in _outside_our_mail(list(_pieces(text))):
        if content or kind is not Kind.TEXT:
            lines.append(Line(kind, content, apart))
        apart = not content
    return lines


def _pieces(text: str) -> Iterator[_Piece]:
    for line in text.splitlines():
        quoted = line.lstrip(_INDENT).startswith(">")
        pieces = [piece.strip(_INDENT).strip() for piece in split_at_marks(line)]
        for piece in [each for each in pieces if each] or [""]:
            yield _Piece(piece, quoted)


def _outside_our_mail(pieces: list[_Piece]) -> Iterator[tuple[Kind, str]]:
    first_mark = next((each for each in pieces if each.text in (TOP_MARK, FOOT_MARK)), None)
    top = first_mark if first_mark == _Piece(FOOT_MARK, quoted=True) else None
    # A client that wraps `>` lines may leave their tails without one.
    in_tail = may_have_tail = False
    for piece in pieces:
        if piece.text == FOOT_MARK:
            yield (Kind.FOOT if top or piece.quoted else Kind.LONE_FOOT), ""
            top, in_tail, may_have_tail = None, False, False
        elif top and not top.quoted:
            continue
        elif piece.quoted or piece.text == TOP_MARK:
            top = piece if piece.text == TOP_MARK else top
            in_tail, may_have_tail = False, bool(top and piece.text.strip("> "))
            yield (Kind.QUOTE if piece.quoted else Kind.TEXT), ""
        else:
            in_tail, may_have_tail = in_tail or (may_have_tail and bool(piece.text)), False
            yield Kind.TEXT, "" if in_tail else piece.text
