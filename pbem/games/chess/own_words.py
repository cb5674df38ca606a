"""Reads a move that is written out, as in `knight to f3` or `beru jezdcem na e5`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import chess

from pbem.folding import fold
from pbem.games.chess.notation import Wish, wishes_in
from pbem.mail.reading.phrasebook import Phrasebook
from pbem.mail.reading.wording import FILLERS, Word

PHRASES = Phrasebook(Path(__file__).with_name("locales") / "replies")
MEANINGS = {
    **dict.fromkeys(FILLERS, "filler"),
    **PHRASES.meanings("words"),
    **PHRASES.meanings("pieces"),
    **PHRASES.meanings("with_piece"),
}
_WITH_PIECE = PHRASES.meanings("with_piece")
_PIECES = {chess.piece_name(each): each for each in chess.PIECE_TYPES}


def tokens_of(words: Sequence[Word]) -> list[str]:
    """The server cuts the digit off `Na3`, and this puts it back."""
    tokens: list[str] = []
    for word in words:
        tokens.append(tokens.pop() + word.written if word.is_suffix and tokens else word.written)
    return tokens


def meaning(token: str) -> str:
    return MEANINGS.get(fold(token), "")


def wishes_of(tokens: Sequence[str]) -> list[Wish]:
    """Gives the readings of a clause in which every word is understood, or else none."""
    if wishes := wishes_in(" ".join(tokens)):
        return wishes
    items = list(_items(tokens))
    telling = [each for each in items if each not in ("filler", "check")]
    telling = telling[telling[:1] == ["then"] :]
    if len(telling) == 1 and isinstance(telling[0], list):
        return telling[0]
    if "" in items:
        return []
    wish = _special(telling) if {"castle", "claim"} & set(map(str, items)) else _ordinary(telling)
    return [wish] if wish else []


def _items(tokens: Sequence[str]) -> Iterator[str | list[Wish]]:
    """Yields each word's meaning and each piece of notation. What is neither is empty."""
    for is_word, run in groupby(tokens, lambda each: bool(meaning(each))):
        if is_word:
            for token in run:
                if fold(token) in _WITH_PIECE:
                    yield "with"
                yield meaning(token)
        elif wishes := wishes_in(" ".join(rest := list(run))):
            yield wishes
        else:
            yield from (wishes_in(each) or "" for each in rest)


def _special(items: list[str | list[Wish]]) -> Wish | None:
    said = set(map(str, items)) - {"with"}
    if said == {"claim", "draw"}:
        return Wish(special="claim")
    if said - {"castle"} <= {"short", "king"}:
        return Wish(special="short" if "short" in said else "castling")
    return Wish(special="long") if said == {"castle", "long"} else None


def _ordinary(items: list[str | list[Wish]]) -> Wish | None:
    """Whatever is said twice makes it more than one move."""
    said: list[tuple[str, Any]] = []
    before: object = ""
    squares = sum(isinstance(each, list) for each in items)
    for item in items:
        known = dict(said)
        if isinstance(item, list):
            is_first_of_two = squares > 1 and "from" not in items and "file" not in known
            if not (facts := _facts(item[0], is_origin=before == "from" or is_first_of_two)):
                return None
            said += facts
        elif item in _PIECES:
            said.append((_part_of_piece(before, known), _PIECES[item]))
        elif item == "takes":
            said.append(("takes", True))
        elif item not in ("with", "from", "promote"):
            return None
        before = item
    known = dict(said)
    if len(known) < len(said) or not ("to" in known or (len(known) > 1 and "takes" in known)):
        return None
    if not known.keys() & {"piece", "rank", "takes"}:
        known["piece"] = chess.PAWN
    return Wish(**known)


def _part_of_piece(before: object, known: dict[str, Any]) -> str:
    """A piece is the mover, the victim or the promotion, by where it stands."""
    if before == "promote" or ("to" in known and before not in ("with", "takes")):
        return "promotion"
    return "taken" if "takes" in known and before != "with" else "piece"


def _facts(wish: Wish, is_origin: bool) -> list[tuple[str, Any]]:
    """Among words, notation may only name a square, or two."""
    if wish.to is None or wish.piece not in (None, chess.PAWN) or wish.takes or wish.promotion:
        return []
    if is_origin:
        origin = [("file", chess.square_file(wish.to)), ("rank", chess.square_rank(wish.to))]
        return origin if wish.file is None else []
    named = (("file", wish.file), ("rank", wish.rank), ("to", wish.to))
    return [each for each in named if each[1] is not None]
