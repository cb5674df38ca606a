"""Gives the server what `verdict` makes of a reply."""

from collections.abc import Sequence

from pbem.games.cathedral.narrator import narrator
from pbem.games.cathedral.reading.answering import judge_answer
from pbem.games.cathedral.reading.candidates import result_of
from pbem.games.cathedral.reading.clauses import CathedralWords
from pbem.games.cathedral.reading.refusing import Unplayable
from pbem.games.cathedral.reading.spelling import as_written
from pbem.games.cathedral.reading.verdict import Certain, Likely, Verdict, judge, odd_lines
from pbem.games.cathedral.text.refusals import explain
from pbem.mail.reading.move_reader import MoveReader, Reading
from pbem.mail.reading.reply import Reply
from pbem.notation.moves import Move, attempt
from pbem.notation.refusals import Ambiguous, EmptyMove, Refusal
from pbem.rules.state import Game


class CathedralReader(MoveReader):
    position: Game

    def move_words(self) -> CathedralWords:
        return CathedralWords()

    def read(self, reply: Reply) -> Reading:
        return self._reading(judge(reply, self.position, self.listed))

    def read_answer(self, reply: Reply, asked: Sequence[str]) -> Reading:
        return self._reading(judge_answer(reply, self.position, self.listed, asked))

    def read_nothing(self, reply: Reply) -> Reading:
        verdict = judge(reply, self.position)
        is_refused = isinstance(verdict, Unplayable)
        return self._reading(verdict if is_refused else Unplayable(Refusal(EmptyMove())))

    def is_same(self, one: str, other: str) -> bool:
        first, second = attempt(self.position, one), attempt(self.position, other)
        return (
            isinstance(first, Move)
            and isinstance(second, Move)
            and result_of(first) == result_of(second)
        )

    def odd_lines(self, reply: Reply) -> list[str]:
        return odd_lines(reply, self.position, self.listed)

    def _reading(self, verdict: Verdict) -> Reading:
        if isinstance(verdict, Certain):
            return Reading(verdict.text, is_certain=True)
        if isinstance(verdict, Likely):
            others = tuple(map(as_written, verdict.others))
            return Reading(as_written(verdict.move), candidates=others)
        refusal, candidates = verdict.refusal, tuple(map(as_written, verdict.readings))
        if isinstance(refusal.reason, Ambiguous) and 0 < len(candidates) < len(refusal.instead):
            refusal.instead = ()  # the numbered few say it better
        return Reading(refusal=explain(narrator(self.words), refusal), candidates=candidates)
