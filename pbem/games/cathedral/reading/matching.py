"""This module finds the moves that some mentions can mean, by trying the legal steps."""

from collections.abc import Collection, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, groupby

from msgspec import Struct

from pbem.games.cathedral.reading.fitting import VOCABULARY, Candidate, Fit, fit, tag
from pbem.games.cathedral.reading.mentions import CLAUSE_PAUSE, Mention
from pbem.games.cathedral.text.totals import sums
from pbem.mail.reading.work import Work
from pbem.notation.moves import Move, attempt, draft, with_defaults
from pbem.notation.refusals import Refusal, WorkshopNotChosen
from pbem.notation.writing import write_move
from pbem.rules import steps
from pbem.rules.goods import plus
from pbem.rules.options import next_steps
from pbem.rules.state import Game
from pbem.rules.steps import Step
from pbem.rules.turn import decide, objection

MOST_MENTIONS = 80
_LONGEST_PHRASE = 16
_MOST_REPEATS = 10
_BEAM = 8  # how many ways of reading the mentions so far are kept
_WORK_OF_A_FIT = 30
_WORK_OF_A_STEP = 100  # of playing it by the rules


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
    """A matcher raises `TooMuchWork` once all its searches together have taken too much."""

    def __init__(self, game: Game, offered: Collection[Step]) -> None:
        """Where a claim's slot is not named, it is the one that the mail `offered`."""
        self._game = game
        self._offered = offered
        self._work = Work()
        self._candidates: dict[tuple[Step, ...], list[Candidate]] = {}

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
                for move in self._whole_moves(way.steps):
                    if all(move.after != each.move.after for each in matches):
                        matches.append(Match(move, way.cost))
            elif len(tried[at]) <= _BEAM:
                skips = [(at + 1, _Way(way.steps, _add(way.cost, left_out=1)))]
                extensions = self._extensions(way, mentions, at)
                for end, longer in (*(skips if at in optional else ()), *extensions):
                    least_cost = _add(longer.cost, odd_splits=_oddness(longer, mentions, end))
                    heappush(queue, (least_cost, end, at, next(order), longer))
        return matches

    def _whole_moves(self, chosen: tuple[Step, ...]) -> list[Move]:
        self._work.spend(_WORK_OF_A_STEP * (len(chosen) + 2))
        result = attempt(self._game, write_move(chosen))
        if isinstance(result, Move):
            return [result]
        if not isinstance(result.reason, WorkshopNotChosen):
            return []
        at = 1 + max(
            (n for n, s in enumerate(chosen) if isinstance(s, _BEFORE_WORKSHOP)), default=-1
        )
        tries = ((*chosen[:at], step, *chosen[at:]) for step in result.instead[:-1])
        return [move for each in tries for move in self._whole_moves(each)]

    def _extensions(
        self, way: _Way, mentions: Sequence[Mention], start: int
    ) -> Iterator[tuple[int, _Way]]:
        odd = _oddness(way, mentions, start)
        for kind, group in groupby(self._after(way.steps), key=lambda each: type(each.step)):
            alike = list(group)
            for end in range(start + 1, min(len(mentions), start + _LONGEST_PHRASE) + 1):
                if tag(mentions[end - 1]) not in VOCABULARY[kind]:
                    break
                phrase = mentions[start:end]
                self._work.spend(_WORK_OF_A_FIT * len(alike))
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
                    not face_up or tags & {"goods", "open"}
                )
                same = [(usual, how if as_offered else Fit.GUESS)]
            narrowed += same
        # With the face unsaid, neither is likelier for having fewer slots to choose from.
        return narrowed if len(narrowed) < 2 else [(each, Fit.GUESS) for each, _ in narrowed]

    def _unusualness(self, claim: Step) -> tuple[bool, int]:
        assert isinstance(claim, steps.Claim)
        price = self._game.components.workshops[claim.slot]
        return claim not in self._offered, price if claim.face_up else -price

    def _after(self, chosen: tuple[Step, ...]) -> list[Candidate]:
        if chosen not in self._candidates:
            found = list(self._candidates_after(chosen))
            self._work.spend(_WORK_OF_A_STEP * (len(found) + 3 * len(chosen)))
            self._candidates[chosen] = sorted(found, key=lambda each: type(each.step).__name__)
        return self._candidates[chosen]

    def _candidates_after(self, chosen: tuple[Step, ...]) -> Iterator[Candidate]:
        """Those that are legal once the defaults are played, and those that replace a default."""
        last = chosen[-1] if chosen else None
        if isinstance(last, steps.End):
            return
        if isinstance(last, steps.Reroll):
            yield Candidate(self._game, steps.End(), {}, {})
            return
        seen: set[Step] = set()
        for game in self._positions(chosen):
            for step in next_steps(game):
                if step not in seen:
                    seen.add(step)
                    yield from _candidates(game, step, last)

    def _positions(self, chosen: tuple[Step, ...]) -> Iterator[Game]:
        for written in dict.fromkeys((with_defaults(self._game, chosen), chosen)):
            try:
                yield draft(self._game, write_move(written)).after
            except Refusal:
                continue


_BEFORE_WORKSHOP = (steps.MoveDie, steps.Take)


def _candidates(game: Game, step: Step, follows: Step | None) -> Iterator[Candidate]:
    if isinstance(step, steps.End):
        yield Candidate(game, step, {}, {})
        return
    after, effects = decide(game, step)
    paid, gained = sums(effects)
    if isinstance(step, steps.MoveDie):
        token = sums(decide(after, steps.Take())[1])[1]
        for default in with_defaults(after, ()):
            after, effects = decide(after, default)
            gained = plus(gained, sums(effects)[1])
        yield Candidate(game, step, paid, gained, token=token)
        return
    yield Candidate(game, step, paid, gained, follows=follows)
    for times in range(2, _MOST_REPEATS + 1) if isinstance(step, steps.UseGuild) else ():
        if objection(after, step):
            return
        after = decide(after, step)[0]
        yield Candidate(
            game, step, plus({}, paid, times), plus({}, gained, times), times, {}, follows
        )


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
