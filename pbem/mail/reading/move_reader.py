"""What a reply comes to in a position. A game may replace this, to understand its own words."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from pbem.games.interface import AnyTitle
from pbem.games.values import IllegalMove, Offer
from pbem.mail.reading.exact import exact_spellings
from pbem.mail.reading.move_words import MoveWords
from pbem.mail.reading.quoting import UNREAD
from pbem.mail.reading.reply import Passage, Reply
from pbem.mail.reading.wording import plain_words
from pbem.translator import Translator


class Reading(Struct, frozen=True):
    """A move, or else the reason why there is none and the moves that may have been meant."""

    move: str = ""
    is_certain: bool = False  # every word is understood; otherwise the player is asked first
    refusal: str = ""
    candidates: tuple[str, ...] = ()  # beside a move, those that are next likeliest


class MoveReader:
    """This default knows each offered move by its number, its notation and its label.

    `position` is None unless the reply may move. `listed` are the moves that the answered mail
    numbered, spelt as it spelt them.
    """

    def __init__(
        self, words: Translator, title: AnyTitle, position: Any | None, listed: Sequence[Offer]
    ) -> None:
        self.words, self.title, self.position, self.listed = words, title, position, listed

    def _known(self) -> list[Offer]:
        offers = [] if self.position is None else self.title.offers(self.words, self.position)
        return [*self.listed, *(each for each in offers if each not in self.listed)]

    def move_words(self) -> MoveWords:
        """Gives what tells the words of a move from the rest of a reply."""
        return MoveWords((each.move, each.label) for each in self._known())

    def read(self, reply: Reply) -> Reading:
        clauses = [clause for each in reply.passages for clause in each.clauses if clause.mentions]
        clauses = [each for each in clauses if each.is_clear] or clauses
        numbers, known = sorted({n for clause in clauses for n in clause.mentions}), self._known()
        moves = tuple(dict.fromkeys(known[number - 1].move for number in numbers))
        if len(moves) > 1 or len(clauses) > 1:
            return Reading(refusal=self.words._("Reply with one move."), candidates=moves)
        if not moves:
            return self.read_nothing(reply)
        # A number that the mail did not list is only a guess at its list.
        is_named = numbers[0] <= len(self.listed) or plain_words(clauses[0].text) == plain_words(
            moves[0]
        )
        is_doubtful = reply.doubts or reply.is_hesitant
        return Reading(moves[0], is_certain=is_named and not is_doubtful)

    def read_answer(self, reply: Reply, asked: Sequence[str]) -> Reading:
        """Reads the answer to our question about these moves, which may add to one or mend it."""
        return self.read(reply)

    def read_nothing(self, reply: Reply) -> Reading:
        """Says why a reply that names no move plays none."""
        offered = tuple(each.move for each in self.title.offers(self.words, self.position))
        refusal = self.words._("There is no move here.")
        if len(reply.passages) == 1:  # the game may know it as a move that it does not offer
            try:
                offered = (self.title.preview(self.position, reply.passages[0].text).notation,)
                refusal = self.words._("Reply with one of these moves.")
            except IllegalMove as illegal:
                refusal = illegal.explain(self.words)
        return Reading(refusal=refusal, candidates=offered)

    def is_exact(self, reply: Reply, move: str) -> bool:
        """Says whether the reply spells this move in the closed grammar. Do not override it."""
        return any(self.is_same(each, move) for each in exact_spellings(reply, self.listed))

    def is_same(self, one: str, other: str) -> bool:
        try:
            return self.title.preview(self.position, one) == self.title.preview(
                self.position, other
            )
        except IllegalMove:
            return False

    def odd_lines(self, reply: Reply) -> list[str]:
        """Lists the lines that are not understood, and that the reply could do without."""
        return [each.text for each in odd_passages(reply) if not each.has_mentions]


def odd_passages(reply: Reply) -> list[Passage]:
    return [e for e in reply.passages if not (e.is_clear or e.has_request or e.text == UNREAD)]


def reader_of(
    words: Translator, title: AnyTitle, position: Any | None, listed: Sequence[Offer] = ()
) -> MoveReader:
    kind: type[MoveReader] = title.reader or MoveReader
    return kind(words, title, position, listed)
