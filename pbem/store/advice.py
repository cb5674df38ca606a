"""What the bot is asked to think about besides its own moves."""

from typing import Any

from msgspec import Struct

from pbem.store.rows import Rows


class HintRow(Struct):
    id: str  # the seat and the prompt
    game: str
    prompt: str
    expires: int
    by_mail: bool = False
    move: str | None = None


class Hints(Rows[HintRow]):
    name = "hints"
    backed_up = False

    def unanswered(self) -> list[HintRow]:
        return self.where("move IS NULL ORDER BY expires LIMIT 10")


class ReviewRow(Struct):
    id: str  # the game's
    ended: int
    turns: dict[str, Any]  # what the game's reviewer has worked out
    is_done: bool = False


class Reviews(Rows[ReviewRow]):
    name = "reviews"
    indexes = {"reviews_to_do": "(ended) WHERE NOT is_done"}

    def newest_undone(self) -> list[str]:
        return self.ids("NOT is_done ORDER BY ended DESC LIMIT 10")
