"""What `pbem verify` knows of this game. Its log lists no draws, as the effects show each roll."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from pbem.games.auditing import Auditor, Drawn, Fault, RecordedDice, Roll, check_roll, outcome
from pbem.games.values import Dice, Result, Setup
from pbem.resources import SHIPPED_COMPONENTS
from pbem.rules.component_checks import components_from
from pbem.rules.components import Components
from pbem.rules.effects import DiceRolled, Effect, GameScored
from pbem.rules.goods import DICE, GUILDS, SPACES, TOKENS
from pbem.rules.rulesets import rules_named
from pbem.rules.setup import Deal, kinds_in_tower
from pbem.rules.state import Game
from pbem.textfiles import UnreadableFile, read_toml
from pbem.validation import Invalid

SIDES = 6


class CathedralAuditor(Auditor):
    logs_draws = False
    dice = DICE

    def check_components(self, components: Components) -> None:
        try:
            components_from(msgspec.to_builtins(components))
        except Invalid as error:
            raise Fault(f"the components cannot make a game: {error}") from None

    def about_components(self, components: Components) -> list[str]:
        return [_components(components)]

    def check_deal(
        self, setup: Setup, dealt: Deal, drawn: Drawn, deal: Callable[[Setup, Dice], Any]
    ) -> int:
        _check_market(dealt)
        _check_guilds(setup.components, dealt.guilds)
        _check_towers(setup.components, setup.players, dealt)
        # Every deal shuffles the same decks whole, so any one shows how many draws it takes.
        deal(setup, dice := RecordedDice())
        return len(dice.drawn)

    def compare_deals(self, logged: Deal, due: Deal) -> None:
        for part in Deal.__struct_fields__:
            if getattr(logged, part) != getattr(due, part):
                raise Fault(f"the {part} in the deal are not those that the revealed secret gives")

    def rolls_of_deal(self, dealt: Deal, drawn: Drawn) -> list[Roll]:
        return [Roll(name, SIDES, die.pips) for name, die in dealt.dice.items()]

    def rolls_of_move(self, effects: Sequence[Effect], drawn: Drawn) -> list[Roll]:
        rolled = (each.pips for each in effects if isinstance(each, DiceRolled))
        return [Roll(die, SIDES, pips[die]) for pips in rolled for die in DICE if die in pips]

    def under_version(self, position: Game, version: int) -> Game | None:
        try:
            return replace(position, rules=rules_named(position.rules.name, version))
        except LookupError:
            return None

    def difference(self, logged: Effect | None, due: Effect | None) -> str:
        if not (isinstance(logged, GameScored) and isinstance(due, GameScored)):
            return ""
        totals = {colour: score.total for colour, score in due.result.scores.items()}
        counted = outcome(Result(totals, due.result.winners))
        return f"the scores are not those that the rules count, which are {counted}"


def _components(components: Components) -> str:
    try:
        shipped = components_from(read_toml(SHIPPED_COMPONENTS))
    except (UnreadableFile, Invalid) as error:
        return f"The components could not be compared with the set that ships with pbem: {error}."
    if components == shipped:
        return "The components are the set that ships with pbem."
    parts = Components.__struct_fields__
    changed = [part for part in parts if getattr(components, part) != getattr(shipped, part)]
    return f"The components are not the set that ships with pbem: see {', '.join(changed)}."


def _check_market(dealt: Deal) -> None:
    if sorted(dealt.tokens) != sorted(TOKENS):
        raise Fault("the deal does not have each market token once")
    first = dealt.tokens.index("recognition")
    spaces = {(first + offset) % len(SPACES) + 1 for offset in range(len(DICE))}
    if dealt.dice.keys() != set(DICE) or {die.space for die in dealt.dice.values()} != spaces:
        raise Fault("the deal does not put the five dice in a row from the recognition token")
    for name, die in dealt.dice.items():
        check_roll(Roll(name, SIDES, die.pips))


def _check_guilds(components: Components, cards: Sequence[str]) -> None:
    shares = [sum(card in components.guilds[guild] for card in cards) for guild in GUILDS]
    if len(cards) != len(GUILDS) or set(shares) != {1}:
        raise Fault("the deal does not have one card of each guild")


def _check_towers(components: Components, players: int, dealt: Deal) -> None:
    if tuple(map(len, dealt.towers)) not in components.plans[str(players)]:
        raise Fault(f"the towers follow none of the plans for {players} players")
    sites = [site for tower in dealt.towers for site in tower]
    kinds = [kind for tower in dealt.towers for kind in kinds_in_tower(len(tower))]
    for kind, deck in components.cards.items():
        cards = [site.card for site, its in zip(sites, kinds, strict=True) if its == kind]
        _check_drawn_from(deck, cards, f"{kind} card")
    _check_drawn_from(components.tiles_for(players), [site.tile for site in sites], "tile")


def _check_drawn_from(deck: Collection[str], drawn: Sequence[str], what: str) -> None:
    for name in drawn:
        if name not in deck:
            raise Fault(f"the deal has {name!r}, which is no {what} of this game")
        if drawn.count(name) > 1:
            raise Fault(f"the deal has the {what} {name!r} twice")
