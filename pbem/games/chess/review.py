"""The engine's look back at a game that is over: the moves that lost most, and better ones."""

from typing import Any

from msgspec import Struct

from pbem.games.chess.engine import opinions
from pbem.games.chess.notation import spelling
from pbem.games.chess.rules import CLAIM, Position
from pbem.games.chess.text import numbered
from pbem.games.extras import Reviewer
from pbem.present.chronicle import item_at
from pbem.service.games.review import moves_of
from pbem.translator import Translator

# The least that each loses of its player's chances, in per cent.
_INACCURACY, _MISTAKE, _BLUNDER = 5, 10, 15


class Remark(Struct, frozen=True):
    step: int  # of the replay
    name: str
    move: str
    verdict: str
    better: str
    before: int  # the player's chances
    after: int


class Review(Struct, frozen=True):
    is_judged: bool  # False if the engine failed
    remarks: list[Remark]


class EngineReviewer(Reviewer):
    def work_out(self, moves: list[tuple[Position, str]]) -> dict[str, Any]:
        boards = [position.board() for position, _ in moves + moves[-1:]]
        if moves and moves[-1][1] != CLAIM:
            boards[-1].push_san(moves[-1][1])
        found = opinions(boards)
        return {"best": [e.best for e in found], "chances": [round(100 * e.chances) for e in found]}

    def view(self, words: Translator, table: Any, worked_out: dict[str, Any]) -> Review:
        remarks = []
        chances, best = worked_out.get("chances", []), worked_out.get("best", [])
        for at, move in enumerate(moves_of(table) if chances else ()):
            colour, (played,) = move.event.player, table.title.effects_from(move.event.effects)
            before, after = (e if colour == "white" else 100 - e for e in chances[at : at + 2])
            if before - after >= _INACCURACY and played.san != best[at]:
                told = numbered(words, colour, played), _verdict(words, before - after)
                name, better = item_at(words, table, move.seq).name, spelling(words, best[at])
                remarks.append(Remark(move.number, name, *told, better, before, after))
        return Review(bool(chances), remarks)


def _verdict(words: Translator, loss: int) -> str:
    if loss >= _BLUNDER:
        return words._("a blunder")
    return words._("a mistake") if loss >= _MISTAKE else words._("an inaccuracy")
