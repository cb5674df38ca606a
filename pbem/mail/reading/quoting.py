"""Takes `>` lines and our own marked mails out of a reply."""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto

from msgspec import Struct

from pbem.mail.reading.marks import FOOT_MARK, TOP_MARK, split_at_marks

UNREAD = "[…]"  # stands for what lies past a limit, and is never understood

_MOST_LINES = 10_000
_INDENT = " \t\u00a0\u200b\ufeff"
_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*+\n){2,}+")
_LONG_WORD = re.compile(r"\S{18,}$")
_SENTENCE_END = tuple('.:!?"”“')


class LineKind(Enum):
    TEXT = auto()
    QUOTE = auto()  # a `>` line stood here
    FOOT = auto()  # a mail of ours ended here
    LONE_FOOT = auto()  # one ended here that had no `>` and whose top is cut off


class MailLine(Struct, frozen=True):
    kind: LineKind
    text: str = ""
    apart: bool = True  # no text stands directly above it
    may_be_ours: bool = False  # it touches a `>` line of our mail, and might be that line's end


class _Piece(Struct, frozen=True):
    text: str
    quoted: bool


def unquoted_lines(text: str, is_order: Callable[[str], bool]) -> list[MailLine]:
    """The lines that are not blank, with a placeholder where a quotation was."""
    pieces = list(_pieces(text))
    kinds = list(_kinds(pieces))
    wrapped = _wrapped_ends(pieces, [at for at, (_, tail) in enumerate(kinds) if tail], is_order)
    lines, apart = [], True
    for at, (piece, (kind, is_tail)) in enumerate(zip(pieces, kinds, strict=True)):
        is_own = kind is LineKind.TEXT and at not in wrapped and piece.text not in ("", TOP_MARK)
        if is_own:
            lines.append(MailLine(LineKind.TEXT, piece.text, apart, is_tail))
        elif kind not in (None, LineKind.TEXT):
            lines.append(MailLine(kind))
        apart = not is_own
    return lines


def _pieces(text: str) -> Iterator[_Piece]:
    lines = _BLANK_LINES.sub("\n\n", text).splitlines()
    is_cut = any(line[:1] not in ("", ">") for line in lines[_MOST_LINES:])
    for line in lines[:_MOST_LINES] + (["", UNREAD] if is_cut else []):
        quoted = line.lstrip(_INDENT).startswith(">")
        pieces = [piece.strip(_INDENT).strip() for piece in split_at_marks(line)]
        for piece in [each for each in pieces if each] or [""]:
            yield _Piece(piece, quoted)


def _kinds(pieces: list[_Piece]) -> Iterator[tuple[LineKind | None, bool]]:
    """`None` within a mail of ours that has no `>`; and whether text hangs under our `>` line."""
    first_mark = next((each for each in pieces if each.text in (TOP_MARK, FOOT_MARK)), None)
    top = first_mark if first_mark == _Piece(FOOT_MARK, quoted=True) else None
    hanging = under_angle = False
    for piece in pieces:
        if piece.text == FOOT_MARK:
            yield (LineKind.FOOT if top or piece.quoted else LineKind.LONE_FOOT), False
            top, hanging = None, False
        elif top and not top.quoted:
            yield None, False
        elif piece.quoted or piece.text == TOP_MARK:
            top = piece if piece.text == TOP_MARK else top
            hanging = bool(top and piece.text.strip("> "))
            yield (LineKind.QUOTE if piece.quoted else None), False
        else:
            # A link that is too long for any line is wrapped away from its `>`.
            hanging = (
                hanging or (under_angle and _LONG_WORD.match(piece.text) is not None)
            ) and bool(piece.text)
            yield LineKind.TEXT, hanging
        under_angle = bool(top) and piece.quoted


def _wrapped_ends(
    pieces: list[_Piece], tails: list[int], is_order: Callable[[str], bool]
) -> set[int]:
    """The lines under a `>` line that a client's wrapping put there, not the sender.

    Wrapping breaks only a full line, and it does not break a whole mail just between our
    sentences and something that is none of them.
    """
    width = max((len(each.text) for each in pieces if _is_breakable(each)), default=0)
    full = [
        at
        for at in tails
        if len(pieces[at - 1].text) + len(pieces[at].text.split()[0]) >= width * 0.75
    ]
    after_sentences = all(pieces[at - 1].text.endswith(_SENTENCE_END) for at in full)
    texts = [pieces[at].text for at in full]
    if any(map(_LONG_WORD.match, texts)):
        return set(full)
    by_hand = len(full) < 5 and all(is_order(e) or not e.endswith(_SENTENCE_END) for e in texts)
    return set() if by_hand and after_sentences else set(full)


def _is_breakable(piece: _Piece) -> bool:
    return piece.quoted and " " in piece.text.lstrip("> ")
