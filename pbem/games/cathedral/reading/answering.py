"""This module reads the answer to our question, which may add to a move or mend it."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from pbem.games.cathedral.reading.candidates import LegalSteps, result_of
from pbem.games.cathedral.reading.clauses import all_mentions
from pbem.games.cathedral.reading.matching import MOST_MENTIONS
from pbem.games.cathedral.reading.mentions import Mention
from pbem.games.cathedral.reading.ranking import Ranked, facts_of_move, ranked
from pbem.games.cathedral.reading.spelling import said_steps
from pbem.games.cathedral.reading.verdict import Certain, Likely, Verdict, judge
from pbem.games.cathedral.text.totals import sums
from pbem.games.values import Offer
from pbem.mail.reading.move_words import Clause
from pbem.mail.reading.reply import Passage, Reply
from pbem.mail.reading.work import TooMuchWork
from pbem.notation.moves import Move, attempt
from pbem.rules.state import Game

_EARLIER = 0.3  # how far what we asked about still counts
_MOST_OTHERS = 2
# To name one of a group anew takes back what we had of that group.
_GROUPS = ({"space", "number", "choice"}, {"section", "tower", "floor"}, {"colour"}, {"face"})


def judge_answer(
    reply: Reply, game: Game, listed: Sequence[Offer], asked: Sequence[str]
) -> Verdict:
    moves = [move for each in asked if isinstance(move := attempt(game, each), Move)]
    alone = judge(Reply(_about_a_move(reply)), game, listed)
    whole = attempt(game, alone.text) if isinstance(alone, Certain) else None
    is_same = isinstance(whole, Move) and [result_of(whole)] == [result_of(each) for each in moves]
    if reply.says("yes") and len(moves) == 1 and not is_same:
        start = Passage("", (Clause("", (Mention("choice", count=1),)),), is_clear=False)
        longer = replace(reply, passages=(start, *reply.passages))
        if isinstance(verdict := judge(longer, game, [Offer(asked[0], "")]), Likely):
            return verdict
    try:
        mended = None if whole else _mended(reply, game, moves)
    except TooMuchWork:
        mended = None
    return mended or judge(reply, game, listed)


def _about_a_move(reply: Reply) -> tuple[Passage, ...]:
    kept = (tuple(c for c in each.clauses if c.mentions) for each in reply.passages)
    return tuple(
        replace(each, clauses=clauses, is_clear=all(c.is_clear for c in clauses))
        for each, clauses in zip(reply.passages, kept, strict=True)
        if clauses
    )


def _mended(reply: Reply, game: Game, asked: Sequence[Move]) -> Likely | None:
    """Finds the move that fits the reply best, and of those the one most like what was asked."""
    said = [mention for each in reply.passages for mention in all_mentions(each.text)]
    kinds = {each.kind for each in said}
    if not asked or kinds <= {"choice", "number"}:  # a number alone is one from a list
        return None
    legal = LegalSteps(game)
    replaced = set[str]().union(*(group for group in _GROUPS if group & kinds))
    earlier = [fact for each in asked for fact in facts_of_move(legal, said_steps(each))]
    evidence = [(each, 1.0) for each in said]
    evidence += [(each, _EARLIER) for each in dict.fromkeys(earlier) if each.kind not in replaced]
    found = ranked(legal, evidence[:MOST_MENTIONS], {s for each in asked for s in each.steps})
    if len(asked) == 1 and not reply.says("yes"):
        found = [each for each in found if result_of(each.move) != result_of(asked[0])]

    def likeness(each: Ranked) -> tuple[float, bool, int, bool]:
        shape, own = list(map(type, each.move.steps)), Counter(each.move.steps)
        return (
            round(sum(each.agreement[: len(said)])),
            any(shape == list(map(type, move.steps)) for move in asked),
            max((own & Counter(move.steps)).total() for move in asked),
            any(sums(each.move.effects)[0] == sums(move.effects)[0] for move in asked),
        )

    best = [each.move for each in sorted(found, key=likeness, reverse=True) if likeness(each)[0]]
    return Likely(best[0], tuple(best[1 : 1 + _MOST_OTHERS])) if best else None
