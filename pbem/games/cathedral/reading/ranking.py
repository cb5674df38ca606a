"""This module ranks whole legal moves by how well their facts agree with a text.

It needs no order of words and no word to be understood, so it only ever chooses what we ask about.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from operator import ge, mul
from typing import TypeAlias

from msgspec import Struct

from pbem.games.cathedral.reading.candidates import Candidate, LegalSteps, result_of
from pbem.games.cathedral.reading.facts import choices_of, facts_of
from pbem.games.cathedral.reading.matching import MOST_MENTIONS
from pbem.games.cathedral.reading.mentions import Mention, tag
from pbem.mail.reading.move_words import Clause
from pbem.mail.reading.work import TooMuchWork
from pbem.notation.moves import Move
from pbem.rules import steps
from pbem.rules.steps import Step

Evidence: TypeAlias = Sequence[tuple[Mention, float]]  # each with how much it is to be trusted

CLOSE, _NEAR = 0.05, 1.3  # how far behind the best a move is as likely, and worth offering
_MOST_RANKED, _MOST_CLAUSES = 5, 8
_BEAM = 8
_MOST_STEPS = 5
_WORK_OF_A_MENTION = 2
# What it is worth that a move accounts for a mention, by its tag.
_WORTH = {
    "section": 2.0,
    **dict.fromkeys(("colour", "tower", "guild", "reroll", "ornament", "claim"), 1.5),
    **dict.fromkeys(("goods", "space", "extra", "face", "slot", "cash", "times"), 1.2),
    **dict.fromkeys(("build", "complete", "decorate", "sell", "floor", "price", "letter"), 0.8),
}
_SMALL_WORTH = 0.5
_TOGETHER = 0.4  # more, where words that stand together are about the same step
# Such a step is not tried unless one of these is mentioned.
_NEEDS: dict[type, set[str]] = {
    steps.Reroll: {"reroll"},
    steps.Cash: {"cash", "prestige"},
    steps.Claim: {"claim", "section", "tower"},
    steps.Build: {"build", "complete", "finish", "section", "tower", "teamsters"},
    steps.Decorate: {"decorate", "ornament", "gem"},
}
_A_STEP, _A_PAYMENT, _UNNAMED, _UNUSUAL = 0.25, 0.15, 0.3, 0.1  # what each takes off a score


class Ranked(Struct, frozen=True):
    move: Move
    score: float
    cost: float
    agreement: tuple[float, ...]  # with each mention, from 0 to 1


class _Way(Struct, frozen=True):
    steps: tuple[Step, ...]
    agreement: tuple[float, ...]
    by_phrase: list[float]  # the most of each phrase that one step accounts for
    cost: float = 0
    score: float = 0


def ranked(legal: LegalSteps, evidence: Evidence, usual: Collection[Step]) -> list[Ranked]:
    """Gives the best moves first. Past the bound on work, it gives those found until then."""
    found: list[Ranked] = []
    ways = [_Way((), (0.0,) * len(evidence), [0.0] * (len(evidence) + 1))]
    with suppress(TooMuchWork):
        for _ in range(_MOST_STEPS):
            longer = (each for way in ways for each in _extensions(legal, way, evidence, usual))
            ways = sorted(longer, key=lambda way: -way.score)[:_BEAM]
            for way in ways:
                for move in legal.whole_moves(way.steps) if way.score > 0 else ():
                    found.append(Ranked(move, way.score, way.cost, way.agreement))
    found.sort(key=lambda each: -each.score)
    return [e for at, e in enumerate(found) if not any(_outdoes(b, e) for b in found[:at])]


def evidence_of(clauses: Sequence[Clause]) -> Evidence:
    """Of a long letter, only the clauses that are most about the game count."""
    spoken = [each for each in clauses if each.mentions]
    most = sorted(spoken, key=_trust, reverse=True)[:_MOST_CLAUSES]
    found = [(m, _trust(each)) for each in spoken if each in most for m in each.mentions]
    return found[:MOST_MENTIONS]


def _trust(clause: Clause) -> float:
    """The fewer of its words are about the game, the likelier a clause is mere talk."""
    if clause.is_clear or clause.is_mended:
        return 1
    return min(0.9, 0.3 + len(clause.mentions) / len(clause.text.split()))


def near_the_best(found: Sequence[Ranked]) -> tuple[Move, ...]:
    return tuple(e.move for e in found[:_MOST_RANKED] if e.score > found[0].score - _NEAR)


def is_outranked(move: Move, found: Sequence[Ranked]) -> bool:
    """The two ways of reading check each other, so that an odd split of words is never held."""
    own = (each.score for each in found if result_of(each.move) == result_of(move))
    return any(score < found[0].score - CLOSE for score in own)


def _outdoes(better: Ranked, worse: Ranked) -> bool:
    """The worse is the same move, or does more than the better and accounts for no more."""
    says_as_much = all(map(ge, better.agreement, worse.agreement))
    is_simpler = round(worse.cost - better.cost, 3) >= _A_STEP
    return result_of(better.move) == result_of(worse.move) or (says_as_much and is_simpler)


def facts_of_move(legal: LegalSteps, chosen: Sequence[Step]) -> list[Mention]:
    facts: list[Mention] = []
    for at, step in enumerate(chosen):
        for each in legal.after(tuple(chosen[:at])):
            facts += facts_of(each) if (each.step, each.times) == (step, 1) else ()
    return list(dict.fromkeys(facts))


def _extensions(
    legal: LegalSteps, way: _Way, evidence: Evidence, usual: Collection[Step]
) -> Iterator[_Way]:
    """Yields each next step that accounts for more, or that gives deliveries which may."""
    named = {name for each, _ in evidence for name in (tag(each), each.value)}
    worths = [trust * _WORTH.get(tag(each), _SMALL_WORTH) for each, trust in evidence]
    phrases = list(accumulate(bool(each.pause) for each, _ in evidence))
    repeats = list(_repeats(evidence, way))
    for candidate in legal.after(way.steps):
        if named.isdisjoint(_NEEDS.get(type(candidate.step), named)):
            continue
        legal.work.spend(_WORK_OF_A_MENTION * len(evidence))
        facts: dict[str, list[Mention]] = {}
        for fact in facts_of(candidate):
            facts.setdefault(tag(fact), []).append(fact)
        here = [_agreement(mention, times, facts) for mention, times in repeats]
        agreement = tuple(map(max, way.agreement, here))
        by_phrase = [0.0] * len(way.by_phrase)
        for phrase, part, worth in zip(phrases, here, worths, strict=True):
            by_phrase[phrase] += part * worth
        by_phrase = list(map(max, way.by_phrase, by_phrase))
        cost = way.cost + _cost(candidate, named, usual)
        score = sum(map(mul, agreement, worths)) + _TOGETHER * sum(by_phrase) - cost
        if score > way.score or "deliveries" in candidate.gained:
            chosen = (*way.steps, *[candidate.step] * candidate.times)
            yield _Way(chosen, agreement, by_phrase, cost, score)


def _repeats(evidence: Evidence, way: _Way) -> Iterator[tuple[Mention, range]]:
    """Gives each mention with how many times over the next step must have it.

    `A brick and a brick` is two bricks, so a step accounts for the second only if it has both, or
    if an earlier step has had the first. `Bricks, bricks` and mere talk repeat themselves idly.
    """
    goods = [
        (each.value, each.count, each.side)
        if each.kind == "goods" and trust == 1 and (each.count or not each.plural)
        else at
        for at, (each, trust) in enumerate(evidence)
    ]
    waiting: Counter[object] = Counter()
    for (mention, _), key, part in zip(evidence, goods, way.agreement, strict=True):
        yield mention, range(waiting[key] + 1, goods.count(key) + 1)
        waiting[key] += part < 1


def _is_amount(mention: Mention, times: range, fact: Mention) -> bool:
    if mention.count is None:
        return (fact.count or 1) >= times.start
    return any(mention.count * each == fact.count for each in times)


def _agreement(mention: Mention, times: range, facts: dict[str, list[Mention]]) -> float:
    if mention.kind == "guild" and Mention("near", mention.value) in facts.get("near", ()):
        return 0.4  # the die has only come to that guild
    best = 0.0
    for fact in (each for each in facts.get(tag(mention), ()) if each.value == mention.value):
        is_amount = _is_amount(mention, times, fact)
        if mention.kind == "goods":
            is_side = not (mention.side and fact.side) or mention.side == fact.side
            best = max(best, (1 if is_amount else 0.6) * (1 if is_side else 0.5))
        elif is_amount:
            return 1
    return best


def _cost(candidate: Candidate, named: set[str], usual: Collection[Step]) -> float:
    step = candidate.step
    unnamed = sum(named.isdisjoint(names) for names in choices_of(step))
    is_unusual = isinstance(step, steps.Claim) and step not in usual
    payments = candidate.paid.get("rubles", 0) if isinstance(step, steps.MoveDie) else 0
    payments += candidate.times if candidate.paid and isinstance(step, steps.UseGuild) else 0
    return _A_STEP + _A_PAYMENT * payments + _UNNAMED * unnamed + _UNUSUAL * is_unusual
