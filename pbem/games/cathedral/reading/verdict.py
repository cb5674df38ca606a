"""This module judges a reply in a position: a move to play, one to ask about, or a refusal."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pbem.games.cathedral.reading.candidates import LegalSteps, result_of
from pbem.games.cathedral.reading.clauses import is_firm
from pbem.games.cathedral.reading.lexicon import SENSES
from pbem.games.cathedral.reading.matching import MOST_MENTIONS, Cost, Match, Matcher
from pbem.games.cathedral.reading.mentions import Mention, tag
from pbem.games.cathedral.reading.ranking import Evidence, Ranked, ranked
from pbem.games.values import Offer
from pbem.mail.reading.move_reader import odd_passages
from pbem.mail.reading.move_words import Clause
from pbem.mail.reading.phrasebook import PHRASES
from pbem.mail.reading.quoting import UNREAD
from pbem.mail.reading.reply import Passage, Reply
from pbem.mail.reading.wording import plain_words
from pbem.mail.reading.work import TooMuchWork
from pbem.notation.moves import Move, attempt
from pbem.notation.reading import MAX_CHARACTERS, MAX_STEPS, read_move
from pbem.notation.refusals import (
    Ambiguous,
    EmptyMove,
    NoSuchChoice,
    NoSuchMove,
    Refusal,
    SecondThoughts,
    TooInvolved,
    TooLong,
    Unreadable,
)
from pbem.notation.vocabulary import VERBS, tokens
from pbem.notation.writing import write_move, write_step
from pbem.rules.state import Game
from pbem.rules.steps import End, Reroll, Step, UseGuild

MOST_READINGS = 8
_MOST_RANKED, _MOST_CLAUSES = 5, 8
_CLOSE, _NEAR = 0.05, 1.3  # how far behind the best a move is as likely, and worth offering
# No reading may leave one of these out of a clause that is understood.
_TELLING = {"section", "tower", "colour", "ornament", "guild", "goods", "buy", "sell", "reroll"}
_PLEASE = PHRASES.words("small_words.please")


class Certain(Struct, frozen=True):
    text: str  # in notation, and without the defaults that the player left unsaid


class Likely(Struct, frozen=True):
    move: Move
    others: tuple[Move, ...] = ()  # that the words come near to


class Unplayable(Struct, frozen=True):
    refusal: Refusal
    readings: tuple[Move, ...] = ()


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
        self.game = game
        moves = [attempt(game, each.move) for each in listed]
        self.listed = [move if isinstance(move, Move) else None for move in moves]
        self.printed = listed
        self.usual = {step for move in self.listed if move for step in move.steps}
        self.matcher = Matcher(LegalSteps(game), self.usual)

    def verdict(self, reply: Reply) -> Verdict:
        spoken = [each for each in reply.passages if any(c.mentions for c in each.clauses)]
        if chosen := self._by_label(reply.passages):
            return Certain(as_written(chosen))
        if chosen := self._by_label(spoken):
            return Likely(chosen)
        if not spoken:
            is_cut = UNREAD in reply.doubts
            return Unplayable(
                Refusal(TooLong(MAX_STEPS, MAX_CHARACTERS) if is_cut else EmptyMove())
            )
        text = _as_notation(spoken)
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
        matches = self._matches(clauses)
        is_understood = all(c.is_clear or c.is_mended for c in clauses if c.mentions)
        if corrected := self._corrected(clauses):
            moves = distinct(corrected + [e.move for e in matches if not e.cost.left_out])
        elif matches and (
            self._chosen(clauses) or (is_understood and not matches[0].cost.left_out)
        ):
            moves = [each.move for each in matches]
        elif strict:
            moves = []
        else:
            return self._by_rank(spoken, clauses)
        if len(moves) == 1:
            # Notation means what it says, so another reading of it is only ever a guess.
            found = () if corrected or self._chosen(clauses) else self._ranked(clauses)
            if _is_outranked(moves[0], found):
                return _best_of(found)
            # The list settles a slot that notation leaves open, as in `claim C2 free`.
            is_allowed = not strict or isinstance(strict.reason, Ambiguous)
            if matches and matches[0].is_sure and is_allowed:
                return Likely(moves[0]) if reply.doubts else Certain(as_written(moves[0]))
            return Likely(moves[0], tuple(distinct([*moves, *_near(found)])[1:]))
        if moves:
            is_apt = strict and isinstance(strict.reason, Ambiguous)
            refusal = strict if strict and is_apt else Refusal(Ambiguous())
            return Unplayable(refusal, tuple(moves[:MOST_READINGS]))
        return self._refusal(strict, spoken, clauses)

    def _chosen(self, clauses: Sequence[Clause]) -> bool:
        """Says whether the first thing mentioned is a listed number, in a clause of its own."""
        first = next(each for each in clauses if each.mentions)
        is_choice = first.is_clear or first.mentions[0].kind == "choice"
        return is_choice and len(first.mentions) == 1 and bool(self._choice(first.mentions))

    def _ranked(self, clauses: Sequence[Clause]) -> list[Ranked]:
        return ranked(LegalSteps(self.game), _evidence(clauses), self.usual)

    def _by_rank(self, spoken: Sequence[Passage], clauses: Sequence[Clause]) -> Verdict:
        """Words of the game in a clause that is not understood may be mere talk."""
        found, firm = self._ranked(clauses), [each for each in clauses if each.is_firm]
        telling = {m for each in firm for m in each.mentions if tag(m) in _TELLING}
        parts = zip(_evidence(clauses), found[0].agreement, strict=True) if found else ()
        plain = self._matches([each for each in clauses if each.is_clear])
        if len(plain) == 1 and plain[0].is_sure:
            return _beside_the_plain(found, plain[0].move)
        if found and all(part for (mention, _), part in parts if mention in telling):
            return _best_of(found)
        refused = self._refusal(None, spoken, clauses)
        if isinstance(refused.refusal.reason, SecondThoughts):
            return refused
        return replace(refused, readings=_near(found) or refused.readings)

    def _by_label(self, passages: Sequence[Passage]) -> Move | None:
        """A listed move whose label was typed back, whole or up to its colon."""
        typed = _gist(" ".join(each.text for each in passages))
        numbers = {each.number for each in passages} - {None}
        found = [
            move
            for number, (printed, move) in enumerate(zip(self.printed, self.listed, strict=True), 1)
            if move and printed.label and numbers <= {number}
            for form in {printed.label, printed.label.partition(":")[0]}
            if typed in (_gist(form), _gist(f"{form} {printed.move}"))
        ]
        return found[0] if len(distinct(found)) == 1 else None

    def _matches(self, clauses: Sequence[Clause]) -> list[Match]:
        mentions = [each for clause in clauses for each in clause.mentions]
        firm = [clause.is_firm for clause in clauses for _ in clause.mentions]
        optional = {at for at, is_needed in enumerate(firm) if not is_needed}
        if not mentions:
            return []
        if (chosen := self._choice(mentions)) is None:
            if counted := self._counted_trades(clauses, mentions):
                return counted
            return self.matcher.best(mentions, optional) or self._taken_choice(mentions)
        rest, optional = mentions[1:], {at - 1 for at in optional}
        begun = tuple(s for s in chosen.steps if s not in chosen.defaults and s != End())
        described = [m for m in self.matcher.best(rest) if set(begun) <= set(m.move.steps)]
        if not rest:
            return [Match(chosen, Cost())]
        return (
            described
            or self.matcher.best(rest, optional, begun)
            or [Match(each.move, Cost(left_out=1)) for each in self.matcher.best(rest, optional)]
        )

    def _counted_trades(self, clauses: Sequence[Clause], mentions: list[Mention]) -> list[Match]:
        """`I trade twice: wood for a brick and wood for a stone` is two trades in all."""
        bare = (c for c in clauses if all(each.kind != "goods" for each in c.mentions))
        times = next((m for c in bare for m in c.mentions if m.kind == "times"), None)
        found = self.matcher.best([each for each in mentions if each != times]) if times else []
        return [
            Match(each.move, Cost(guesses=1))
            for each in found
            if times
            and 1 < len({s for s in each.move.steps if isinstance(s, UseGuild)}) == times.count
        ]

    def _choice(self, mentions: Sequence[Mention]) -> Move | None:
        first = mentions[0]
        if first.kind in ("choice", "number") and 0 < (first.count or 0) <= len(self.listed):
            return self.listed[(first.count or 0) - 1]
        return None

    def _taken_choice(self, mentions: Sequence[Mention]) -> list[Match]:
        """`I'll take 3`, where there is nothing yet to take."""
        named = len(mentions) == 2 and mentions[0].value in ("take", "move")
        chosen = self._choice(mentions[1:]) if named else None
        return [Match(chosen, Cost(guesses=1))] if chosen else []

    def _corrected(self, clauses: Sequence[Clause]) -> list[Move]:
        """After `sorry, I meant`: the earlier words with the later put in, or the later alone."""
        first = next((at for at, each in enumerate(clauses) if each.mentions), 0)
        at = next((at for at, each in enumerate(clauses) if each.corrects and at > first), None)
        earlier = [each for clause in clauses[:at] for each in clause.mentions]
        later = [each for clause in clauses[at:] for each in clause.mentions]
        if not (at and earlier and later):
            return []
        for version in (_with_replacements(earlier, later), later):
            found = self._matches([Clause("", tuple(version), is_firm=is_firm(version))])
            if found and not found[0].cost.left_out:
                return [each.move for each in found]
        return []

    def _refusal(
        self, strict: Refusal | None, spoken: Sequence[Passage], clauses: Sequence[Clause]
    ) -> Unplayable:
        firm = [each for each in clauses if each.is_firm]
        alone = distinct([m.move for each in firm[:MOST_READINGS] for m in self._matches([each])])
        mentions = [each for clause in firm or clauses for each in clause.mentions]
        if not strict and [each.kind for each in mentions] in (["choice"], ["number"]):
            return Unplayable(Refusal(NoSuchChoice(len(self.listed)), spoken[0].text))
        refusal = strict or self._nearest_refusal(mentions)
        if refusal is None:
            text = "; ".join(each.text for each in spoken)
            refusal = Refusal(SecondThoughts() if len(alone) > 1 else NoSuchMove(), text)
        readings = alone if len(alone) > 1 else distinct(list(self._mendings(refusal, spoken)))
        return Unplayable(refusal, tuple(readings[:MOST_READINGS]))

    def _nearest_refusal(self, mentions: Sequence[Mention]) -> Refusal | None:
        """What the rules have against the same words as notation, if they make notation."""
        result = attempt(self.game, "".join(_spelt(mentions)))
        is_apt = isinstance(result, Refusal) and not isinstance(result.reason, Unreadable)
        return result if isinstance(result, Refusal) and is_apt else None

    def _mendings(self, refusal: Refusal, spoken: Sequence[Passage]) -> Iterator[Move]:
        """The move with each step that would work in place of the refused one."""
        text = _as_notation(spoken)
        before, refused, after = text.rpartition(refusal.step or "\0")
        for step in map(write_step, refusal.instead[:MOST_READINGS]):
            is_alike = tokens(step)[:1] == tokens(refused)[:1]
            if is_alike and isinstance(move := attempt(self.game, before + step + after), Move):
                yield move


def _evidence(clauses: Sequence[Clause]) -> Evidence:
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


def _near(found: Sequence[Ranked]) -> tuple[Move, ...]:
    return tuple(e.move for e in found[:_MOST_RANKED] if e.score > found[0].score - _NEAR)


def _is_outranked(move: Move, found: Sequence[Ranked]) -> bool:
    """The two ways of reading check each other, so that an odd split of words is never held."""
    own = (each.score for each in found if result_of(each.move) == result_of(move))
    return any(score < found[0].score - _CLOSE for score in own)


def _best_of(found: Sequence[Ranked]) -> Verdict:
    best, *others = _near(found)
    if others and found[1].score > found[0].score - _CLOSE:
        return Unplayable(Refusal(Ambiguous()), (best, *others))
    return Likely(best, tuple(others))


def _beside_the_plain(found: Sequence[Ranked], plain: Move) -> Verdict:
    """What is not understood may add to the move that the rest names, but hardly replaces it."""
    adds = found and set(said_steps(plain)) - {End()} <= set(found[0].move.steps)
    best, *others = distinct([*_near(found), plain] if adds else [plain, *_near(found)])
    return Likely(best, tuple(others))


def said_steps(move: Move) -> list[Step]:
    return [step for step in move.steps if step not in move.defaults]


def as_written(move: Move) -> str:
    """The move as a player would write it, if playing that adds the rest again."""
    said = said_steps(move)
    is_implied = len(said) > 1 and said[-1] == End() and not isinstance(said[-2], Reroll)
    return write_move(said[:-1] if is_implied else said)


def _gist(text: str) -> list[str]:
    return [word for word in plain_words(text) if word not in _PLEASE]


def distinct(moves: Sequence[Move]) -> list[Move]:
    return [
        m
        for at, m in enumerate(moves)
        if all(result_of(m) != result_of(each) for each in moves[:at])
    ]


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


def _as_notation(passages: Sequence[Passage]) -> str:
    """The lines, joined where a client wrapped a step, if they are notation and nothing else."""
    text = ""
    for passage in passages:
        line = "; ".join(clause.text for clause in passage.clauses if clause.mentions)
        for piece in line.split("; "):
            text += ("\n" if next(iter(tokens(piece)), "") in VERBS else " ") + piece
    try:
        read_move(text)
    except Refusal as refusal:
        return text if isinstance(refusal.reason, TooLong) else ""
    return text.strip()


def _with_replacements(earlier: list[Mention], later: list[Mention]) -> list[Mention]:
    version = list(earlier)
    for index, new in enumerate(later):
        places = [at for at, old in enumerate(version) if old.kind == new.kind]
        if new.kind in ("act", "die") and any(version[at].value == new.value for at in places):
            continue
        if not places or new.kind == "act":
            return version + later[index:] if index else []
        version[places[-1]] = replace(new, side=new.side or version[places[-1]].side)
    return version


def _spelt(mentions: Sequence[Mention]) -> Iterator[str]:
    if mentions and mentions[0].kind == "colour":
        yield "move"
    for each in (each for each in mentions if each.kind != "die"):
        word = "guild" if each.kind == "guild" else "move" if each.value == "push" else each.value
        count = f"+{each.count or 1}" if each.kind == "extra" else each.count or ""
        yield f"{';' if SENSES.get(word) in VERBS else ''} {count} {word}"
