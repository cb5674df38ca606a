"""This module says why a reply fits no move, and which moves come near to it."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from pbem.games.cathedral.reading.candidates import distinct
from pbem.games.cathedral.reading.finding import Finder
from pbem.games.cathedral.reading.spelling import as_notation, spelt
from pbem.mail.reading.move_words import Clause
from pbem.mail.reading.reply import Passage
from pbem.notation.moves import Move, attempt
from pbem.notation.refusals import NoSuchChoice, NoSuchMove, Refusal, SecondThoughts, Unreadable
from pbem.notation.vocabulary import tokens
from pbem.notation.writing import write_step
from pbem.rules.state import Game

MOST_READINGS = 8


class Unplayable(Struct, frozen=True):
    refusal: Refusal
    readings: tuple[Move, ...] = ()


def refusal_of(
    finder: Finder, strict: Refusal | None, spoken: Sequence[Passage], clauses: Sequence[Clause]
) -> Unplayable:
    """`strict` is what the rules have against the reply as notation, if it is notation."""
    firm = [each for each in clauses if each.is_firm]
    alone = distinct([m.move for each in firm[:MOST_READINGS] for m in finder.matches([each])])
    telling = [each for each in firm or clauses if each.mentions]
    mentions = [each for clause in telling for each in clause.mentions]
    if not strict and [each.kind for each in mentions] in (["choice"], ["number"]):
        return Unplayable(Refusal(NoSuchChoice(len(finder.listed)), spoken[0].text))
    refusal = strict or _nearest_refusal(finder.game, telling)
    if refusal is None:
        text = "; ".join(each.text for each in spoken)
        refusal = Refusal(SecondThoughts() if len(alone) > 1 else NoSuchMove(), text)
    readings = alone if len(alone) > 1 else distinct(list(_mendings(finder.game, refusal, spoken)))
    return Unplayable(refusal, tuple(readings[:MOST_READINGS]))


def _nearest_refusal(game: Game, clauses: Sequence[Clause]) -> Refusal | None:
    """What the rules have against the same words as notation, if they make notation."""
    result = attempt(game, "".join(spelt([each for c in clauses for each in c.mentions])))
    if isinstance(result, Move) or isinstance(result.reason, Unreadable):
        return None
    # The player never wrote that notation, and may not read English.
    result.step = "; ".join(filter(None, (each.text for each in clauses)))
    return result


def _mendings(game: Game, refusal: Refusal, spoken: Sequence[Passage]) -> Iterator[Move]:
    """The move with each step that would work in place of the refused one."""
    text = as_notation(spoken)
    before, refused, after = text.rpartition(refusal.step or "\0")
    for step in map(write_step, refusal.instead[:MOST_READINGS]):
        is_alike = tokens(step)[:1] == tokens(refused)[:1]
        if is_alike and isinstance(move := attempt(game, before + step + after), Move):
            yield move
