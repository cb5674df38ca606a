"""A move that is only proposed, in words."""

from collections.abc import Sequence

from pbem.games.cathedral.narrator import Narrator
from pbem.games.cathedral.text.ready_moves import claim_label, ready_moves, with_terms
from pbem.games.cathedral.text.totals import sums
from pbem.games.values import Offer
from pbem.notation.moves import Move, attempt
from pbem.rules.state import Game
from pbem.rules.steps import Claim


def labelled(words: Narrator, game: Game, moves: Sequence[str]) -> list[Offer]:
    """As a turn mail would call each, or else by what it comes to."""
    known = {each.move: each.label for each in ready_moves(words, game)} if moves else {}
    return [Offer(move, known.get(move) or _terms(words, game, move)) for move in moves]


def _terms(words: Narrator, game: Game, text: str) -> str:
    move = attempt(game, text)
    paid, gained = sums(move.effects) if isinstance(move, Move) else ({}, {})
    for step in move.steps if isinstance(move, Move) else ():
        if isinstance(step, Claim):  # a section is none of the goods
            return with_terms(words, Offer(text, claim_label(words, step)), paid, gained).label
    if not gained:
        return (
            words._("You pay {paid}", paid=words.goods(paid))
            if paid
            else words._("You get nothing")
        )
    if not paid:
        return words._("You get {gained}", gained=words.goods(gained))
    return words._(
        "You pay {paid} and get {gained}", paid=words.goods(paid), gained=words.goods(gained)
    )
