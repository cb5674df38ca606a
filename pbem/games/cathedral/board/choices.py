"""A step as something to press: what it is, and what it costs and yields."""

from collections.abc import Iterator

from msgspec import Struct

from pbem.games.cathedral.art.pieces import slot_icon
from pbem.games.cathedral.board.drafts import href, settle
from pbem.games.cathedral.narrator import Narrator
from pbem.games.cathedral.text.totals import missed, sums
from pbem.notation.moves import Move, draft
from pbem.notation.writing import write_move, write_step
from pbem.rules import effects as fx
from pbem.rules import steps
from pbem.rules.cathedral import ORNAMENT_FOR, completes
from pbem.rules.goods import Goods, tally
from pbem.rules.market import landing, visited_space
from pbem.rules.state import Game
from pbem.rules.steps import Step
from pbem.rules.turn import decide


class Choice(Struct, frozen=True):
    step: Step
    notation: str
    href: str
    icon: str
    label: str
    notes: list[str]
    paid: Goods
    gained: Goods


def choice(words: Narrator, game: Game, base: Move, step: Step) -> Choice:
    """The link from the draft `base`, which began in `game`, on to one more step."""
    effects = _effects(game, base, step)
    paid, gained = sums(effects)
    icon, label = _name(words, base.after, step)
    notes = list(_notes(words, base.after, step, effects))
    link = href((*base.steps, step))
    return Choice(
        step=step,
        notation=write_step(step),
        href=link,
        icon=icon,
        label=label,
        notes=notes,
        paid=paid,
        gained=gained,
    )


def _effects(game: Game, base: Move, step: Step) -> tuple[fx.Effect, ...]:
    if isinstance(step, steps.MoveDie):  # a die is chosen for what the defaults then bring
        moved = draft(game, write_move((*base.steps, step)))
        return settle(game, moved).effects[len(base.effects) :]
    return () if isinstance(step, steps.End) else tuple(decide(base.after, step)[1])


def _name(words: Narrator, game: Game, step: Step) -> tuple[str, str]:
    match step:
        case steps.MoveDie(die):
            return f"die-{die}-{game.dice[die].pips}", _die_move(words, game, step)
        case steps.Claim(slot=slot, face_up=True):
            return slot_icon(slot), words._("Face up ({slot})", slot=words.slot(slot))
        case steps.Claim(slot=slot):
            return slot_icon(slot), words._("Face down ({slot})", slot=words.slot(slot))
        case steps.Build():
            return f"banner-{game.to_move}", _delivery(words, game, step)
        case steps.Decorate(section, gems):
            kind = ORNAMENT_FOR[game.sections[section].kind]
            facts = {"ornament": words.ornament(kind), "section": section}
            if gems:
                facts["gems"] = words.goods(tally(gems))
                return kind, words._("Put {ornament} on {section}, and set {gems}", **facts)
            return kind, words._("Put {ornament} on {section}", **facts)
        case steps.Take():
            return game.token_at(visited_space(game)), _take(words, game, step)
        case steps.UseWorkshop(str(slot)):
            return slot_icon(slot), words._(
                "Use the workshop ({slot})", slot=words.slot_as_object(slot)
            )
        case steps.UseWorkshop():
            return "tile-back", words._("Use no workshop")
        case steps.UseGuild():
            return game.guild_kind_at(visited_space(game)), _trade(words, game, step)
        case steps.Cash(prestige):
            return "rubles", words._("Cash {goods}", goods=words.amount("prestige", prestige))
        case steps.Reroll(space):
            die = game.dice_at(space)[0]
            return f"die-{die}-{game.dice[die].pips}", words._("Reroll space {space}", space=space)
    return f"emblem-{game.to_move}", words._("End the turn after this")


def _die_move(words: Narrator, game: Game, step: steps.MoveDie) -> str:
    facts = {"die": words.die(step.die), "space": landing(game, step)}
    if step.extra:
        return words._("Push {die} +{extra} to space {space}", extra=step.extra, **facts)
    return words._("Move {die} to space {space}", **facts)


def _delivery(words: Narrator, game: Game, step: steps.Build) -> str:
    if completes(game, step):
        return words._("Complete {section}", section=step.section)
    materials = words.goods(tally(step.materials))
    return words._("Deliver {goods} to {section}", goods=materials, section=step.section)


def _take(words: Narrator, game: Game, step: steps.Take) -> str:
    if step.amount is None:
        return words._("Take all you can")
    amount = {game.token_at(visited_space(game)): step.amount}
    return words._("Take {goods}", goods=words.goods(amount))


def _trade(words: Narrator, game: Game, step: steps.UseGuild) -> str:
    paid, gained = sums(decide(game, step)[1])
    if not paid:
        return words._("Get {reward}", reward=words.goods(gained))
    return words._("Pay {price}, get {reward}", price=words.goods(paid), reward=words.goods(gained))


def _repeats(game: Game, step: steps.UseGuild) -> bool:
    return game.guild_card_at(visited_space(game)).action(step.action).repeat


def _notes(
    words: Narrator, game: Game, step: Step, effects: tuple[fx.Effect, ...]
) -> Iterator[str]:
    if isinstance(step, steps.MoveDie):
        guild = game.guild_kind_at(landing(game, step))
        yield words._("Guild: {guild}.", guild=words.guild(guild))
    if isinstance(step, steps.UseGuild) and not (step.pay or step.get) and _repeats(game, step):
        yield words._("You may repeat this.")
    if isinstance(step, steps.Reroll):
        yield words._("Dice here: {dice}.", dice=words.dice(game.pips_at(step.space)))
    if lost := missed(effects):
        yield words._("No room or supply for {goods}.", goods=words.goods(lost))
    if any(isinstance(effect, fx.EndTriggered) for effect in effects):
        yield words._("This triggers the end.")
