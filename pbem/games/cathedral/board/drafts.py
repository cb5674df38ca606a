"""What a half-made move means: the steps written so far, and what Play would make of them."""

import re
from collections.abc import Iterable

from msgspec import Struct

from pbem.notation.moves import Move, attempt, draft
from pbem.notation.refusals import Refusal, WorkshopNotChosen
from pbem.notation.writing import write_move
from pbem.present.links import with_move
from pbem.rules import steps
from pbem.rules.state import Game
from pbem.rules.steps import Step

_BREAK = re.compile(r"[;,\n]")
_MOST_BREAKS = 60  # bounds the search for the good part of a long, bad text


class Draft(Struct, frozen=True):
    game: Game
    written: Move  # the steps as they stand in the address
    settled: Move  # the same with the defaults that Play would add, and without `end`
    played: Move | Refusal
    refusal: Refusal | None  # of the text itself, of which `written` is then the good part

    @property
    def defaults(self) -> tuple[Step, ...]:
        return tuple(step for step in self.settled.steps if step not in self.written.steps)


def href(move: Iterable[Step]) -> str:
    return with_move("", write_move(move))


def is_closed(move: Move) -> bool:
    """Whether nothing but `end` could still follow."""
    return any(isinstance(step, steps.Reroll | steps.End) for step in move.steps)


def read_draft(game: Game, text: str) -> Draft:
    try:
        written, refusal = _understood(game, text), None
    except Refusal as refused:
        written, refusal = _good_part(game, text), refused
    played = attempt(game, written.notation or "end")
    return Draft(game, written, settle(game, written), played, refusal)


def _understood(game: Game, text: str) -> Move:
    """The text as a draft that Play would treat just as it treats the text."""
    played = attempt(game, text)
    try:
        written = draft(game, text)
    except Refusal:
        if isinstance(played, Refusal):
            raise played from None
        return _without_end(game, played.steps)  # it relies on a default
    again = attempt(game, written.notation)
    if isinstance(played, Move):
        return written if again == played else _without_end(game, played.steps)
    if isinstance(again, Move) or steps.End() in written.steps:
        raise played
    return written


def _good_part(game: Game, text: str) -> Move:
    breaks = [found.start() for found in _BREAK.finditer(text)][:_MOST_BREAKS]
    for end in reversed(breaks):
        try:
            return _understood(game, text[:end])
        except Refusal:
            continue
    return draft(game, "")


def settle(game: Game, written: Move) -> Move:
    """The draft with as many of Play's defaults as can be known."""
    played = attempt(game, written.notation or "end")
    if isinstance(played, Move):
        return _without_end(game, played.steps)
    if isinstance(played.reason, WorkshopNotChosen):
        neither = steps.UseWorkshop(None)
        played = attempt(game, write_move((*written.steps, neither)))
        if isinstance(played, Move):
            return _without_end(game, (step for step in played.steps if step != neither))
    return written


def _without_end(game: Game, move: Iterable[Step]) -> Move:
    return draft(game, write_move(step for step in move if step != steps.End()))
