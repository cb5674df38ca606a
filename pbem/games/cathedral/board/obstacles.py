"""Why something that a player may reach for is not on offer."""

from collections.abc import Iterator

from pbem.games.cathedral.narrator import Narrator
from pbem.games.cathedral.text.refusals import reason_in_words
from pbem.rules import steps
from pbem.rules.goods import DICE, SLOTS, minus, spread, tally
from pbem.rules.options import guild_uses
from pbem.rules.scoring import score
from pbem.rules.state import Game, Section
from pbem.rules.steps import Step
from pbem.rules.turn import objection, prestige_to_spend


def _why_not(words: Narrator, game: Game, step: Step) -> str:
    reason = objection(game, step)
    return reason_in_words(words, reason) if reason else ""


def blocked_dice(words: Narrator, game: Game) -> Iterator[str]:
    for die in DICE:
        if reason := _why_not(words, game, steps.MoveDie(die)):
            yield words._("You cannot move {die}. {reason}", die=words.die(die), reason=reason)


def no_prestige_to_spend(words: Narrator, game: Game) -> list[str]:
    """The first crown counts in the score, so a player may well expect to spend it."""
    if prestige_to_spend(game) or not score(game).scores[game.to_move].track:
        return []
    return [words._("You have no prestige to spend: there is no crown behind your marker.")]


def blocked_guild_action(words: Narrator, game: Game, letter: str) -> str:
    def lacking(use: steps.UseGuild) -> int:
        return sum(max(0, n) for n in minus(tally(use.pay), game.mover.inventory).values())

    uses = guild_uses(game, letter)
    nearest = min(uses, key=lacking)
    if lacking(nearest) and any(use.pay != nearest.pay for use in uses):
        return words._("You lack the materials for this.")
    return _why_not(words, game, nearest)


def dear_workshops(words: Narrator, game: Game) -> str:
    player, prices = game.mover, game.components.workshops
    dear = [slot for slot in SLOTS if slot not in player.workshops and prices[slot] > player.rubles]
    if not dear:
        return ""
    slots = words.all_of(map(words.slot, dear))
    return words._("You have too few rubles for a face-up tile here: {slots}.", slots=slots)


def blocked_section(words: Narrator, game: Game, section: Section) -> str:
    if section.complete:
        return _why_not(words, game, steps.Decorate(section.name))
    if section.owner is None:
        slot = min(SLOTS, key=lambda slot: slot in game.mover.workshops)
        return _why_not(words, game, steps.Claim(section.name, slot, face_up=False))
    handiest = max(spread(game.needs(section)), key=lambda kind: kind in game.mover.inventory)
    return _why_not(words, game, steps.Build(section.name, (handiest,)))
