"""This module lists the legal steps after any others, with what each comes to."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from pbem.games.cathedral.text.totals import sums
from pbem.mail.reading.work import Work
from pbem.notation.moves import Move, attempt, draft, with_defaults
from pbem.notation.refusals import Refusal, WorkshopNotChosen
from pbem.notation.writing import write_move
from pbem.rules import steps
from pbem.rules.goods import Goods, plus
from pbem.rules.options import next_steps
from pbem.rules.state import Game
from pbem.rules.steps import Step
from pbem.rules.turn import decide, objection

_MOST_REPEATS = 10
_WORK_OF_A_STEP = 100  # of playing it by the rules


class Candidate(Struct, frozen=True):
    """A legal step, perhaps repeated, with what it comes to."""

    game: Game  # before it
    step: Step
    paid: Goods
    gained: Goods
    times: int = 1
    token: Goods = {}  # of a die: the part of `gained` that is taken from the space
    follows: Step | None = None


def result_of(move: Move) -> tuple[Game, list[Step]]:
    """Two moves are the same if this is. A reroll leaves no trace until its dice are rolled."""
    return move.after, [step for step in move.steps if isinstance(step, steps.Reroll)]


def distinct(moves: Sequence[Move]) -> list[Move]:
    results = [result_of(each) for each in moves]
    return [each for at, each in enumerate(moves) if results[at] not in results[:at]]


class LegalSteps:
    """This raises `TooMuchWork` once all that was asked of it has taken too much."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.work = Work()
        self._candidates: dict[tuple[Step, ...], list[Candidate]] = {}

    def whole_moves(self, chosen: tuple[Step, ...]) -> list[Move]:
        self.work.spend(_WORK_OF_A_STEP * (len(chosen) + 2))
        result = attempt(self.game, write_move(chosen))
        if isinstance(result, Move):
            return [result]
        if not isinstance(result.reason, WorkshopNotChosen):
            return []
        at = 1 + max(
            (n for n, s in enumerate(chosen) if isinstance(s, _BEFORE_WORKSHOP)), default=-1
        )
        tries = ((*chosen[:at], step, *chosen[at:]) for step in result.instead[:-1])
        return [move for each in tries for move in self.whole_moves(each)]

    def after(self, chosen: tuple[Step, ...]) -> list[Candidate]:
        if chosen not in self._candidates:
            found = list(self._candidates_after(chosen))
            self.work.spend(_WORK_OF_A_STEP * (len(found) + 3 * len(chosen)))
            self._candidates[chosen] = sorted(found, key=lambda each: type(each.step).__name__)
        return self._candidates[chosen]

    def _candidates_after(self, chosen: tuple[Step, ...]) -> Iterator[Candidate]:
        """Those that are legal once the defaults are played, and those that replace a default."""
        last = chosen[-1] if chosen else None
        if isinstance(last, steps.End):
            return
        if isinstance(last, steps.Reroll):
            yield Candidate(self.game, steps.End(), {}, {})
            return
        seen: set[Step] = set()
        for game in self._positions(chosen):
            for step in next_steps(game):
                if step not in seen:
                    seen.add(step)
                    yield from _candidates(game, step, last)

    def _positions(self, chosen: tuple[Step, ...]) -> Iterator[Game]:
        for written in dict.fromkeys((with_defaults(self.game, chosen), chosen)):
            try:
                yield draft(self.game, write_move(written)).after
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
