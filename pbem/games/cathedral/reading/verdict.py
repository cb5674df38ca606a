"""This module judges a reply in a position: a move to play, one to ask about, or a refusal."""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pbem.games.cathedral.reading.candidates import LegalSteps, distinct, result_of
from pbem.games.cathedral.reading.finding import Finder
from pbem.games.cathedral.reading.mentions import Mention, tag
from pbem.games.cathedral.reading.ranking import (
    CLOSE,
    Ranked,
    evidence_of,
    is_outranked,
    near_the_best,
    ranked,
)
from pbem.games.cathedral.reading.refusing import MOST_READINGS, Unplayable, refusal_of
from pbem.games.cathedral.reading.spelling import as_notation, as_written, said_steps
from pbem.games.values import Offer
from pbem.mail.reading.move_reader import odd_passages
from pbem.mail.reading.move_words import Clause
from pbem.mail.reading.quoting import UNREAD
from pbem.mail.reading.reply import Passage, Reply
from pbem.mail.reading.work import TooMuchWork
from pbem.notation.moves import Move, attempt
from pbem.notation.reading import MAX_CHARACTERS, MAX_STEPS
from pbem.notation.refusals import (
    Ambiguous,
    EmptyMove,
    Refusal,
    SecondThoughts,
    TooInvolved,
    TooLong,
)
from pbem.rules.state import Game
from pbem.rules.steps import End

# No reading may leave one of these out of a clause that is understood.
_TELLING = {"section", "tower", "colour", "ornament", "guild", "goods", "buy", "sell", "reroll"}


class Certain(Struct, frozen=True):
    text: str  # in notation, and without the defaults that the player left unsaid


class Likely(Struct, frozen=True):
    move: Move
    others: tuple[Move, ...] = ()  # that the words come near to


Verdict: TypeAlias = Certain | Likely | Unplayable


def judge(reply: Reply, game: Game, listed: Sequence[Offer] = ()) -> Verdict:
    verdict = _Judge(game, listed).verdict(reply)
    if isinstance(verdict, Certain) and reply.is_hesitant:
        move = attempt(game, verdict.text)
        return Likely(move) if isinstance(move, Move) else Unplayable(move)
    return verdict


def odd_lines(reply: Reply, game: Game | None, listed: Sequence[Offer] = ()) -> list[str]:
    """The lines that are not understood, and without which the reply would come to the same."""
    odd = odd_passages(reply)
    wordless = [each for each in odd if not each.has_mentions]
    if game and odd != wordless:
        rest = replace(reply, passages=tuple(e for e in reply.passages if e not in odd))
        whole, plain = judge(reply, game, listed), judge(rest, game, listed)
        move = attempt(game, plain.text) if isinstance(plain, Certain) else None
        if (
            isinstance(whole, Likely)
            and isinstance(move, Move)
            and result_of(move) == result_of(whole.move)
        ):
            return [each.text for each in odd if not any(c.is_mended for c in each.clauses)]
    return [each.text for each in wordless]


class _Judge:
    def __init__(self, game: Game, listed: Sequence[Offer]) -> None:
        self.game, self.finder = game, Finder(game, listed)

    def verdict(self, reply: Reply) -> Verdict:
        spoken = [each for each in reply.passages if each.has_mentions]
        if chosen := self.finder.by_label(reply.passages):
            return Certain(as_written(chosen))
        if chosen := self.finder.by_label(spoken):
            return Likely(chosen)
        if not spoken:
            is_cut = UNREAD in reply.doubts
            return Unplayable(
                Refusal(TooLong(MAX_STEPS, MAX_CHARACTERS) if is_cut else EmptyMove())
            )
        text = as_notation(spoken)
        strict = attempt(self.game, text) if text else None
        if isinstance(strict, Move):
            return Likely(strict) if reply.doubts else Certain(text)
        if strict and isinstance(strict.reason, TooLong):
            return Unplayable(strict)
        try:
            return self._search(reply, spoken, strict)
        except TooMuchWork:
            return Unplayable(strict or Refusal(TooInvolved()))

    def _search(self, reply: Reply, spoken: Sequence[Passage], strict: Refusal | None) -> Verdict:
        """`strict` is what the rules have against the reply as notation, if it is notation."""
        clauses = _clauses(reply.passages)
        is_choice = self.finder.begins_with_choice(clauses)
        matches = self.finder.matches(clauses)
        is_understood = all(c.is_plain for c in clauses if c.mentions)
        if corrected := self.finder.corrected(clauses):
            moves = distinct(corrected + [e.move for e in matches if not e.cost.left_out])
        elif matches and (is_choice or (is_understood and not matches[0].cost.left_out)):
            moves = [each.move for each in matches]
        elif strict:
            moves = []
        else:
            return self._by_rank(spoken, clauses)
        if len(moves) == 1:
            # Notation means what it says, so another reading of it is only ever a guess.
            found = () if corrected or is_choice else self._ranked(clauses)
            if is_outranked(moves[0], found):
                return _best_of(found)
            # The list settles a slot that notation leaves open, as in `claim C2 free`.
            is_allowed = not strict or isinstance(strict.reason, Ambiguous)
            if matches and matches[0].is_sure and is_allowed:
                return Likely(moves[0]) if reply.doubts else Certain(as_written(moves[0]))
            return Likely(moves[0], tuple(distinct([*moves, *near_the_best(found)])[1:]))
        if moves:
            is_apt = strict and isinstance(strict.reason, Ambiguous)
            refusal = strict if strict and is_apt else Refusal(Ambiguous())
            return Unplayable(refusal, tuple(moves[:MOST_READINGS]))
        return refusal_of(self.finder, strict, spoken, clauses)

    def _ranked(self, clauses: Sequence[Clause]) -> list[Ranked]:
        return ranked(LegalSteps(self.game), evidence_of(clauses), self.finder.usual)

    def _by_rank(self, spoken: Sequence[Passage], clauses: Sequence[Clause]) -> Verdict:
        """Words of the game in a clause that is not understood may be mere talk."""
        found, firm = self._ranked(clauses), [each for each in clauses if each.is_firm]
        telling = {m for each in firm for m in each.mentions if tag(m) in _TELLING}
        parts = zip(evidence_of(clauses), found[0].agreement, strict=True) if found else ()
        plain = self.finder.matches([each for each in clauses if each.is_clear])
        if len(plain) == 1 and plain[0].is_sure:
            return _beside_the_plain(found, plain[0].move)
        if found and all(part for (mention, _), part in parts if mention in telling):
            return _best_of(found)
        refused = refusal_of(self.finder, None, spoken, clauses)
        if isinstance(refused.refusal.reason, SecondThoughts):
            return refused
        return replace(refused, readings=near_the_best(found) or refused.readings)


def _best_of(found: Sequence[Ranked]) -> Verdict:
    best, *others = near_the_best(found)
    if others and found[1].score > found[0].score - CLOSE:
        return Unplayable(Refusal(Ambiguous()), (best, *others))
    return Likely(best, tuple(others))


def _beside_the_plain(found: Sequence[Ranked], plain: Move) -> Verdict:
    """What is not understood may add to the move that the rest names, but hardly replaces it."""
    adds = found and set(said_steps(plain)) - {End()} <= set(found[0].move.steps)
    near = near_the_best(found)
    best, *others = distinct([*near, plain] if adds else [plain, *near])
    return Likely(best, tuple(others))


def _clauses(passages: Sequence[Passage]) -> list[Clause]:
    """A lone line that begins with a number may be a choice; several are a list of steps."""
    numbers = [each.number for each in passages if each.number]
    clauses = [Clause("", (Mention("choice", count=numbers[0]),))] if len(numbers) == 1 else []
    for passage in passages:
        # A later line with `sorry` anywhere in it corrects from its start.
        corrects = any(c.mentions for c in clauses) and any(c.corrects for c in passage.clauses)
        clauses += [replace(each, corrects=each.corrects or corrects) for each in passage.clauses]
    return _without_first(clauses)


def _without_first(clauses: list[Clause]) -> list[Clause]:
    """`Cash 1 first, then …` names no choice."""
    for at, clause in enumerate(clauses):
        if clause.mentions:
            *said, last = clause.mentions
            if (last.kind, last.count) == ("choice", 1) and clause.text.lower().endswith(" first"):
                clauses[at] = replace(clause, mentions=tuple(said)) if clause.is_firm else clause
            break
    return clauses
