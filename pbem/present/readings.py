"""A move that is only proposed, in words."""

from pbem.notation.moves import Move, attempt
from pbem.present.totals import sums
from pbem.present.words import Words
from pbem.rules.state import Game


def reading_label(words: Words, game: Game, text: str) -> str:
    """What a move comes to, for a numbered list that also shows its notation."""
    move = attempt(game, text)
    paid, gained = sums(move.effects) if isinstance(move, Move) else ({}, {})
    if not paid:
        return words._("You get {gained}", gained=words.goods(gained))
    return words._(
        "You pay {paid} and get {gained}", paid=words.goods(paid), gained=words.goods(gained)
    )
