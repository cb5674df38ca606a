"""Chess, on the `chess` library. The server finds it by its entry point, like any plug-in."""

from pbem.games.chess.title import Chess

__all__ = ["Chess"]
