"""The closed grammar of a reply that is played at once. No guess can widen it.

    reply    = any order of: move, courtesy, known line, quotation, `say` line
    move     = the game's notation | a number that the mail listed | a label that it listed
    courtesy = a listed greeting, sign-off, remark or `please`, or a name at the table
    known    = a stock footer, or a line that this sender has taught us

`read_reply` takes off all but the move, and keeps anything else as a doubt. This module asks that
what is left be one of the three forms of a move, whole.
"""

from collections.abc import Iterator, Sequence

from pbem.games.values import Offer
from pbem.mail.reading.reply import Reply
from pbem.mail.reading.wording import PLEASE, plain_words


def exact_spellings(reply: Reply, listed: Sequence[Offer]) -> Iterator[str]:
    """Yields what the reply may be, word for word. The game's notation has yet to accept it."""
    if reply.doubts or reply.asks or reply.from_html:
        return
    clauses = [_without_please(each) for each in reply.written]
    typed = plain_words(" ".join(clauses))
    for number, offer in enumerate(listed, 1):
        label = plain_words(offer.label)
        short = plain_words(offer.label.partition(":")[0])
        if typed in ([str(number)], label, short, label + plain_words(offer.move)):
            yield offer.move
    yield "; ".join(clauses)
    yield " ".join(clauses)  # a mail program may have wrapped a step


def _without_please(clause: str) -> str:
    return " ".join(word for word in clause.split() if PLEASE.isdisjoint(plain_words(word)))
