"""This module finds the moves that some mentions can mean, by trying the legal steps."""

from collections.abc import Collection, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, groupby

from msgspec import Struct

from pbem.games.cathedral.reading.candidates import Candidate, LegalSteps, result_of
from pbem.games.cathedral.reading.fitting import VOCABULARY, Fit, fit
from pbem.games.cathedral.reading.mentions import CLAUSE_PAUSE, Mention, tag
from pbem.notation.moves import Move
from pbem.rules import steps
from pbem.rules.steps import Step

MOST_MENTIONS = 80
_LONGEST_PHRASE = 16
_BEAM = 8  # how many ways of reading the mentions so far are kept
_WORK_OF_A_FIT = 30


class Cost(Struct, frozen=True, order=True):
    """The best reading leaves out least, guesses least, and splits least."""

    left_out: int = 0
    guesses: int = 0
    odd_splits: int = 0
    phrases: int = 0


class Match(Struct, frozen=True):
    move: Move
    cost: Cost

    @property
    def is_sure(self) -> bool:
        return not (self.cost.left_out or self.cost.guesses)


class _Way(Struct, frozen=True):
    steps: tuple[Step, ...]
    cost: Cost


class Matcher:
    def __init__(self, legal: LegalSteps, offered: Collection[Step]) -> None:
        """Where a claim's slot is not named, it is the one that the mail `offered`."""
        self._legal = legal
        self._offered = offered

    def best(
        self,
        mentions: Sequence[Mention],
        optional: Collection[int] = (),
        begun: tuple[Step, ...] = (),
    ) -> list[Match]:
        """This finds the best moves after the steps `begun`, and may skip `optional` mentions."""
        if len(mentions) > MOST_MENTIONS:
            return []
        matches: list[Match] = []
        # The cheapest way goes on first, so a plain reading is found before any other is tried.
        queue, order = [(Cost(), 0, 0, 0, _Way(begun, Cost()))], count()
        tried: list[set[tuple[Step, ...]]] = [set() for _ in range(len(mentions) + 1)]
        while queue:
            least_cost, at, _, _, way = heappop(queue)
            if matches and least_cost > matches[0].cost:
                break
            if way.steps in tried[at]:
                continue
            tried[at].add(way.steps)
            if at == len(mentions):
                for move in self._legal.whole_moves(way.steps):
                    if all(result_of(move) != result_of(each.move) for each in matches):
                        matches.append(Match(move, way.cost))
            elif len(tried[at]) <= _BEAM:
                skips = [(at + 1, _Way(way.steps, _add(way.cost, left_out=1)))]
                extensions = self._extensions(way, mentions, at)
                for end, longer in (*(skips if at in optional else ()), *extensions):
                    least_cost = _add(longer.cost, odd_splits=_oddness(longer, mentions, end))
                    heappush(queue, (least_cost, end, at, next(order), longer))
        return matches

    def _extensions(
        self, way: _Way, mentions: Sequence[Mention], start: int
    ) -> Iterator[tuple[int, _Way]]:
        odd = _oddness(way, mentions, start)
        for kind, group in groupby(self._legal.after(way.steps), key=lambda each: type(each.step)):
            alike = list(group)
            for end in range(start + 1, min(len(mentions), start + _LONGEST_PHRASE) + 1):
                if tag(mentions[end - 1]) not in VOCABULARY[kind]:
                    break
                phrase = mentions[start:end]
                self._legal.work.spend(_WORK_OF_A_FIT * len(alike))
                fits = [(each, how) for each in alike if (how := fit(each, phrase))]
                for each, how in self._narrowed(fits, phrase):
                    cost = _add(way.cost, guesses=how is Fit.GUESS, odd_splits=odd, phrases=1)
                    yield end, _Way((*way.steps, *[each.step] * each.times), cost)

    def _narrowed(
        self, fits: list[tuple[Candidate, Fit]], phrase: Sequence[Mention]
    ) -> list[tuple[Candidate, Fit]]:
        """Of the claims that differ only in their slot, the usual one; of `all`, the most."""
        tags = set(map(tag, phrase))
        if "all" in tags and fits:
            most = max(sum(each.paid.values()) for each, _ in fits)
            return [pair for pair in fits if sum(pair[0].paid.values()) == most]
        if not (fits and isinstance(fits[0][0].step, steps.Claim)):
            return fits
        narrowed = []
        for face_up in (True, False):
            same = [
                (c, how)
                for c, how in fits
                if isinstance(c.step, steps.Claim) and c.step.face_up == face_up
            ]
            if len(same) > 1:
                usual, how = min(same, key=lambda pair: self._unusualness(pair[0].step))
                as_offered = usual.step in self._offered and (
                    not face_up or tags & {"goods", "open", "price"}
                )
                same = [(usual, how if as_offered else Fit.GUESS)]
            narrowed += same
        # With the face unsaid, neither is likelier for having fewer slots to choose from.
        return narrowed if len(narrowed) < 2 else [(each, Fit.GUESS) for each, _ in narrowed]

    def _unusualness(self, claim: Step) -> tuple[bool, int]:
        assert isinstance(claim, steps.Claim)
        price = self._legal.game.components.workshops[claim.slot]
        return claim not in self._offered, price if claim.face_up else -price


def _add(
    cost: Cost, left_out: int = 0, guesses: int = 0, odd_splits: int = 0, phrases: int = 0
) -> Cost:
    return Cost(
        cost.left_out + left_out,
        cost.guesses + guesses,
        cost.odd_splits + odd_splits,
        cost.phrases + phrases,
    )


def _oddness(way: _Way, mentions: Sequence[Mention], at: int) -> int:
    """This says how odd it would be for a new step to begin at that mention."""
    return CLAUSE_PAUSE - mentions[at].pause if way.steps and at < len(mentions) else 0
