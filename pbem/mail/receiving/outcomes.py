"""What became of an incoming mail."""

from typing import Literal, TypeAlias

Outcome: TypeAlias = Literal[
    "played",
    "held",
    "done",
    "asked",
    "refused",
    "too-late",
    "answered",
    "unknown-sender",
    "unsubscribed",
    "no-token",
    "bounce",
    "duplicate",
    "automatic",
    "stranger",
    "set-aside",
]
