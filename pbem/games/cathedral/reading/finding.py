"""This module finds the moves that a reply's clauses can mean, given those that the mail listed."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbem.games.cathedral.reading.candidates import LegalSteps, distinct
from pbem.games.cathedral.reading.clauses import is_firm
from pbem.games.cathedral.reading.matching import Cost, Match, Matcher
from pbem.games.cathedral.reading.mentions import Mention
from pbem.games.values import Offer
from pbem.mail.reading.move_words import Clause
from pbem.mail.reading.reply import Passage
from pbem.mail.reading.wording import PLEASE, plain_words
from pbem.notation.moves import Move, attempt
from pbem.rules.state import Game
from pbem.rules.steps import End, UseGuild


class Finder:
    def __init__(self, game: Game, listed: Sequence[Offer]) -> None:
        self.game = game
        moves = [attempt(game, each.move) for each in listed]
        self.listed = [move if isinstance(move, Move) else None for move in moves]
        self.printed = listed
        self.usual = {step for move in self.listed if move for step in move.steps}
        self.matcher = Matcher(LegalSteps(game), self.usual)

    def begins_with_choice(self, clauses: Sequence[Clause]) -> bool:
        """Says whether the first thing mentioned is a listed number, in a clause of its own."""
        first = next(each for each in clauses if each.mentions)
        is_choice = first.is_clear or first.mentions[0].kind == "choice"
        return is_choice and len(first.mentions) == 1 and bool(self._choice(first.mentions))

    def by_label(self, passages: Sequence[Passage]) -> Move | None:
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

    def matches(self, clauses: Sequence[Clause]) -> list[Match]:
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

    def corrected(self, clauses: Sequence[Clause]) -> list[Move]:
        """After `sorry, I meant`: the earlier words with the later put in, or the later alone."""
        first = next((at for at, each in enumerate(clauses) if each.mentions), 0)
        at = next((at for at, each in enumerate(clauses) if each.corrects and at > first), None)
        earlier = [each for clause in clauses[:at] for each in clause.mentions]
        later = [each for clause in clauses[at:] for each in clause.mentions]
        if not (at and earlier and later):
            return []
        for version in (_with_replacements(earlier, later), later):
            found = self.matches([Clause("", tuple(version), is_firm=is_firm(version))])
            if found and not found[0].cost.left_out:
                return [each.move for each in found]
        return []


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


def _gist(text: str) -> list[str]:
    return [word for word in plain_words(text) if word not in PLEASE]
