"""A game in Portable Game Notation."""

import chess.pgn

from pbem.games.chess.rules import COLOURS, Position
from pbem.games.extras import Exporter, Record

_RESULTS = {("white",): "1-0", ("black",): "0-1", COLOURS: "1/2-1/2"}


class Pgn(Exporter):
    label = "PGN"
    media_type = "application/x-chess-pgn"

    def write(self, record: Record) -> str:
        game = chess.pgn.Game.from_board((record.position or Position()).board())
        game.headers.update(
            Event=_quoted(record.name),
            Date=f"{record.day:%Y.%m.%d}",
            Round="-",
            Result=_RESULTS.get(record.winners, "*"),
            **{colour.title(): _quoted(name) for colour, name in record.names.items()},
        )
        return game.accept(chess.pgn.StringExporter()) + "\n"


def _quoted(text: str) -> str:
    """The library writes a header's value as it is given."""
    return text.replace("\\", "\\\\").replace('"', '\\"')
