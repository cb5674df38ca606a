"""A move's effects, told in sentences."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from pbem.games.cathedral.narrator import Narrator
from pbem.rules import effects as fx
from pbem.rules.goods import plus

_DEEDS_A_SENTENCE = 3


def tell(
    words: Narrator, names: Mapping[str, str], mover: str, effects: Iterable[fx.Effect]
) -> list[str]:
    """`names` and `mover` are by colour. The mover's deeds share sentences, a few to each."""
    sentences: list[str] = []
    deeds: list[str] = []
    for effect in _with_repeats_joined(effects):
        if isinstance(effect, fx.Exchange) and (deed := _deed(words, effect)):
            deeds.append(deed)
        aside = _aside(words, names, effect)
        if deeds and (aside or len(deeds) == _DEEDS_A_SENTENCE):
            sentences.append(_sentence(words, names[mover], deeds))
            deeds = []
        if aside:
            sentences.append(aside)
    return [*sentences, _sentence(words, names[mover], deeds)] if deeds else sentences


def _sentence(words: Narrator, name: str, deeds: list[str]) -> str:
    if len(deeds) == 1:
        return words._("{name} {deed}.", name=name, deed=deeds[0])
    return words._(
        "{name} {deeds}, then {deed}.", name=name, deeds=", ".join(deeds[:-1]), deed=deeds[-1]
    )


def _with_repeats_joined(effects: Iterable[fx.Effect]) -> list[fx.Effect]:
    joined: list[fx.Effect] = []
    for effect in effects:
        match joined[-1:], effect:
            case _, fx.MarkerMoved():
                pass
            case [fx.Delivered() as last], fx.Delivered() if last.section == effect.section:
                joined[-1] = replace(last, paid=plus(last.paid, effect.paid))
            case [fx.GuildUsed() as use], fx.GuildUsed():
                joined[-1] = replace(
                    use, paid=plus(use.paid, effect.paid), gained=plus(use.gained, effect.gained)
                )
            case _:
                joined.append(effect)
    return joined


def _aside(words: Narrator, names: Mapping[str, str], effect: fx.Effect) -> str | None:
    match effect:
        case fx.EndTriggered():
            return words._("Everyone else has one last turn.")
        case fx.Exchange() if effect.missed:
            return words._("No room or supply for {goods}.", goods=words.goods(effect.missed))
        case fx.Penalised():
            return words._(
                "{name} loses {goods}, as {section} is still unfinished.",
                name=names[effect.player],
                goods=words.amount("recognition", effect.recognition),
                section=effect.section,
            )
        case fx.DiceRolled():
            rolls = words.dice(effect.pips)
            return words._("Rolled on space {space}: {rolls}.", space=effect.space, rolls=rolls)
        case fx.GameScored():
            return words._("That is the last turn of the game.")
    return None


def _deed(words: Narrator, effect: fx.Exchange) -> str | None:
    """A predicate, to follow a player's name."""
    facts = {"paid": words.goods(effect.paid), "gained": words.goods(effect.gained)}
    match effect:
        case fx.SectionClaimed(face_up=True) if not effect.gained:
            return words._(
                "claims {section}, pays {paid} to open a workshop ({slot}) and gains nothing",
                section=effect.section,
                slot=words.slot_as_object(effect.slot),
                **facts,
            )
        case fx.SectionClaimed(face_up=True):
            return words._(
                "claims {section}, pays {paid} to open a workshop ({slot}) and gains {gained}",
                section=effect.section,
                slot=words.slot_as_object(effect.slot),
                **facts,
            )
        case fx.SectionClaimed():
            return words._(
                "claims {section} and lays its tile face down ({slot})",
                section=effect.section,
                slot=words.slot_as_place(effect.slot),
            )
        case fx.Delivered():
            return words._("delivers {paid} to {section}", section=effect.section, **facts)
        case fx.SectionCompleted():
            return words._("completes {section} for {gained}", section=effect.section, **facts)
        case fx.EndTriggered():
            return words._("gains {gained} for a sixth complete section", **facts)
        case fx.OrnamentPlaced():
            facts |= {"ornament": words.ornament(effect.ornament), "section": effect.section}
            if effect.gained:
                return words._("spends {paid} to put {ornament} on {section} for {gained}", **facts)
            return words._("spends {paid} to put {ornament} on {section}", **facts)
        case fx.DieMoved():
            facts |= {"die": words.die(effect.die), "space": str(effect.space)}
            if effect.paid:
                return words._("pays {paid} to move {die} on to space {space}", **facts)
            return words._("moves {die} to space {space}", **facts)
        case fx.TokenTaken():
            return words._("takes {gained}", **facts) if effect.gained else words._("takes nothing")
        case fx.WorkshopUsed(slot=str(slot)) if effect.gained:
            return words._(
                "gains {gained} from a workshop ({slot})", slot=words.slot_as_place(slot), **facts
            )
        case fx.GuildUsed() if effect.paid:
            return words._("pays the guild {paid} for {gained}", **facts)
        case fx.GuildUsed():
            return words._("gains {gained} at the guild", **facts)
        case fx.Cashed():
            return words._("cashes {paid} for {gained}", **facts)
        case fx.Rerolled():
            return words._("spends {paid} to reroll space {space}", space=effect.space, **facts)
    return None
