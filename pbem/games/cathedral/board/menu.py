"""The legal next steps, sorted so that the common ones come first and the rare ones fold away."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from msgspec import Struct

from pbem.games.cathedral.board.choices import Choice, choice
from pbem.games.cathedral.board.drafts import Draft, is_closed
from pbem.games.cathedral.board.obstacles import (
    blocked_dice,
    blocked_guild_action,
    no_prestige_to_spend,
)
from pbem.games.cathedral.narrator import Narrator
from pbem.games.cathedral.text.cards import action_in_words
from pbem.notation.moves import continuations
from pbem.rules import steps
from pbem.rules.cathedral import completes, deliveries_left
from pbem.rules.goods import tally
from pbem.rules.market import visited_space, working_slots
from pbem.rules.state import Game

_MOST_UNFOLDED = 4


class Group(Struct, frozen=True):
    title: str
    choices: list[Choice] = []
    hint: str = ""
    obstacles: list[str] = []
    sections: list[str] = []  # whose own sheets hold the choices
    groups: "list[Group]" = []
    folded: bool = False
    topic: Literal["", "guild", "workshop"] = ""  # for those that are also shown on the board

    def __bool__(self) -> bool:
        return bool(self.choices or self.obstacles or self.sections or any(self.groups))


class Menu:
    """Play puts its defaults straight after `move`, and the board shows them. So a guild visit
    normally goes on from the settled draft, and one that comes before `take` is asked for."""

    def __init__(self, words: Narrator, draft: Draft) -> None:
        self._words = words
        self._draft = draft
        game, written = draft.game, draft.written
        self._plain = [choice(words, game, written, s) for s in continuations(game, written)]
        self._visiting = written.after.turn.guild_action is not None
        self._closed = is_closed(written)
        self.choices = self._with_settled() if draft.defaults and not self._closed else self._plain

    def _with_settled(self) -> list[Choice]:
        draft = self._draft
        kept = [each for each in self._plain if not self._visits_early(each)]
        known = {each.step for each in kept}
        return kept + [
            choice(self._words, draft.game, draft.settled, step)
            for step in continuations(draft.game, draft.settled)
            if step not in known
        ]

    def _visits_early(self, option: Choice) -> bool:
        begins_visit = isinstance(option.step, steps.UseGuild) and not self._visiting
        return begins_visit and bool(self._draft.defaults)

    def _of(self, *kinds: type) -> list[Choice]:
        return [each for each in self.choices if isinstance(each.step, kinds)]

    def for_section(self, name: str) -> list[Choice]:
        return [each for each in self.choices if getattr(each.step, "section", None) == name]

    def end(self) -> Choice | None:
        """Only after a reroll does `end` differ from Play, and there it has its own group."""
        return None if self._closed else next(iter(self._of(steps.End)), None)

    def groups(self) -> list[Group]:
        game = self._draft.settled.after
        found = [self._dice(game), self._owed(game), self._deliveries(game), self._claims()]
        found += [self._guild(game), self._order(game), *self._optional()]
        return [group for group in found if group]

    def _dice(self, game: Game) -> Group:
        words, moves = self._words, self._of(steps.MoveDie)
        pushes = [each for each in moves if getattr(each.step, "extra", 0)]
        full = words._("Your inventory is full. To make room, build, or sell to the merchants.")
        return Group(
            words._("Go to market"),
            [each for each in moves if each not in pushes],
            full if moves and not game.mover.room else "",
            obstacles=list(blocked_dice(words, game)) if moves else [],
            groups=[Group(words._("Pay to push a die further"), pushes, folded=True)],
        )

    def _deliveries(self, game: Game) -> Group:
        words, options = self._words, self._of(steps.Build, steps.Decorate)
        if not options:
            return self._waiting_sections(game)
        left = deliveries_left(self._draft.written.after)
        return Group(
            words._("Build or decorate"),
            [
                each
                for each in options
                if isinstance(each.step, steps.Build) and completes(game, each.step)
            ],
            words.ngettext("You have {n} delivery.", "You have {n} deliveries.", left),
            sections=_sections(options),
        )

    def _waiting_sections(self, game: Game) -> Group:
        """With nothing to deliver, still show what the player is collecting for."""
        if self._closed or not deliveries_left(game):
            return Group("")
        own = [each for each in game.sections.values() if each.owner == game.to_move]
        return Group(
            self._words._("Build or decorate"),
            hint=self._words._("You hold nothing that your sections need."),
            sections=[each.name for each in own if not each.complete],
        )

    def _claims(self) -> Group:
        return Group(self._words._("Claim a section"), sections=_sections(self._of(steps.Claim)))

    def _must_choose_workshop(self, game: Game) -> bool:
        turn = game.turn
        return not turn.workshop_used and len(working_slots(game, turn.die or "")) > 1

    def _owed(self, game: Game) -> Group:
        """Market steps that the defaults cannot be trusted with."""
        words = self._words
        if self._visiting:
            hint = words._(
                "Press one to collect after the guild visit, which ends it. "
                "Otherwise Play collects as listed above."
            )
            return Group(words._("Collect"), self._collecting(), hint)
        if self._must_choose_workshop(game):
            return Group(
                words._("Choose a workshop"), self._of(steps.UseWorkshop), topic="workshop"
            )
        return Group("")

    def _collecting(self) -> list[Choice]:
        return [
            each
            for each in self._of(steps.Take, steps.UseWorkshop)
            if each.step == steps.Take() or getattr(each.step, "slot", None)
        ]

    def _guild(self, game: Game) -> Group:
        if game.turn.die is None or self._closed:
            return Group("")
        guild = game.guild_kind_at(visited_space(game))
        return Group(
            self._words._("Visit the guild: {guild}", guild=self._words.guild(guild)),
            groups=list(self._actions(game, self._of(steps.UseGuild), explain=not self._visiting)),
            topic="guild",
        )

    def may_still_visit(self) -> bool:
        """Whether Play would pass up a guild that has something to offer."""
        return not self._visiting and bool(self._of(steps.UseGuild))

    def _actions(self, game: Game, uses: list[Choice], explain: bool) -> Iterator[Group]:
        words = self._words
        for letter in "ab":
            ways = [each for each in uses if getattr(each.step, "action", None) == letter]
            title = action_in_words(words, game.guild_card_at(visited_space(game)).action(letter))
            if len(ways) > _MOST_UNFOLDED:
                yield _by_payment(words, title, ways)
            elif ways:
                yield Group(title if len(ways) > 1 else "", ways)
            elif explain:
                yield Group(title, obstacles=[blocked_guild_action(words, game, letter)])

    def _order(self, game: Game) -> Group:
        words, shown = self._words, self._owed(game).choices
        options = [each for each in self._of(steps.Take, steps.UseWorkshop) if each not in shown]
        early = [each for each in self._plain if self._visits_early(each)]
        visit = list(self._actions(game, early, explain=False)) if early else []
        return Group(
            words._("Take less, or change the order"),
            options,
            words._("Steps happen in the order in which you press them."),
            groups=[Group(words._("Visit the guild first"), groups=visit, folded=True)],
            folded=True,
        )

    def _optional(self) -> Iterator[Group]:
        words = self._words
        cash, reroll = self._of(steps.Cash), self._of(steps.Reroll)
        why = [] if cash or reroll else no_prestige_to_spend(words, self._draft.settled.after)
        yield Group(words._("Cash prestige for rubles"), cash, obstacles=why, folded=True)
        yield Group(words._("Spend prestige to reroll"), reroll, obstacles=why, folded=True)
        if self._closed:
            hint = words._("Play shows you the new dice and lets you go on. Or finish now:")
            yield Group(words._("After the reroll"), self._of(steps.End), hint)


def _sections(options: list[Choice]) -> list[str]:
    return list(dict.fromkeys(getattr(each.step, "section", "") for each in options))


def _by_payment(words: Narrator, title: str, ways: list[Choice]) -> Group:
    payments = [
        Group(words._("Pay {goods}", goods=words.goods(tally(pay))), list(alike), folded=True)
        for pay, alike in groupby(ways, key=lambda each: getattr(each.step, "pay", ()))
    ]
    if 1 < len(payments) < len(ways):
        return Group(title, groups=payments, folded=True)
    return Group(title, ways, folded=True)
