"""The Red Cathedral. This adapts `pbem.rules`, `pbem.notation` and `pbem.bot` to the server."""

from pbem.games.cathedral.title import Cathedral

TITLE = Cathedral
