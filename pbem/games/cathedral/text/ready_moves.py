"""The ready-made moves that a turn mail links to."""

from collections.abc import Iterator

from msgspec.structs import replace

from pbem.games.cathedral.narrator import Narrator
from pbem.games.cathedral.text.totals import sums
from pbem.games.cathedral.text.trips import Trip, guild_visits, paid_pushes
from pbem.games.values import Offer
from pbem.notation.moves import Move, attempt
from pbem.notation.writing import write_move, write_step
from pbem.rules import steps
from pbem.rules.cathedral import ORNAMENT_FOR, completes, prestige_for_gems
from pbem.rules.goods import DICE, MATERIALS, Goods, minus
from pbem.rules.market import landing, working_slots
from pbem.rules.options import next_steps
from pbem.rules.state import Game


def ready_moves(words: Narrator, game: Game) -> list[Offer]:
    legal = next_steps(game)
    trips = [(_trip(words, game, each), each) for each in (*guild_visits(game), *paid_pushes(game))]
    groups = {
        words._("Go to market"): [
            *_die_moves(words, game),
            *(Offer(write_move(trip), label) for label, trip in trips),
        ],
        words._("Build and decorate"): [
            *_deliveries(words, game, legal),
            *_ornaments(words, game, legal),
        ],
        words._("Claim a section"): list(_claims(words, game, legal)),
        words._("Or"): [Offer("end", words._("End the turn"))] if steps.End() in legal else [],
    }
    terms = [
        (replace(ready, group=group), *sums(move.effects))
        for group, offers in groups.items()
        for ready in offers
        if isinstance(move := attempt(game, ready.move), Move)
    ]
    useful = [each for each in terms if _is_useful(*each)]
    return [with_terms(words, *each) for each in useful or terms]


def _is_useful(ready: Offer, spent: Goods, won: Goods) -> bool:
    return bool(spent or won) or not ready.move.startswith("move")


def with_terms(words: Narrator, ready: Offer, spent: Goods, won: Goods) -> Offer:
    traded = {kind: min(spent.get(kind, 0), won.get(kind, 0)) for kind in MATERIALS}
    paid, gained = (
        {kind: n for kind, n in minus(each, traded).items() if kind != "deliveries"}
        for each in (spent, won)
    )
    facts = {"choice": ready.label, "price": words.goods(paid), "goods": words.goods(gained)}
    if paid and gained:
        label = words._("{choice}: you pay {price} and get {goods}", **facts)
    elif paid:
        label = words._("{choice}: you pay {price}", **facts)
    elif gained:
        label = words._("{choice}: you get {goods}", **facts)
    elif ready.move.startswith("move"):
        label = words._("{choice}: you get nothing", **facts)
    else:
        return ready
    return replace(ready, label=label)


def _trip(words: Narrator, game: Game, trip: Trip) -> str:
    die = trip[0]
    assert isinstance(die, steps.MoveDie)
    space = landing(game, die)
    facts = {"colour": words.colour(die.die).capitalize(), "space": space}
    if die.extra:
        return words._("{colour} die pushed on to space {space}", **facts)
    facts["guild"] = words.guild(game.guild_kind_at(space))
    match trip[-1]:
        case steps.UseGuild():
            return words._("{colour} die to space {space}, then the {guild}", **facts)
        case steps.Build(section):
            return words._(
                "{colour} die to space {space}, then the {guild} deliver to {section}",
                section=section,
                **facts,
            )
    return words._("{colour} die to space {space}", **facts)


def _die_moves(words: Narrator, game: Game) -> Iterator[Offer]:
    for step in map(steps.MoveDie, DICE):
        label = _trip(words, game, (step,))
        if len(slots := working_slots(game, step.die)) < 2:
            yield Offer(write_step(step), label)
        else:
            for slot in slots:
                move = write_move((step, steps.UseWorkshop(slot)))
                yield Offer(move, f"{label} ({words.slot(slot)})")


def _deliveries(words: Narrator, game: Game, legal: list[steps.Step]) -> Iterator[Offer]:
    """For each section, as much as can be delivered."""
    options = [step for step in legal if isinstance(step, steps.Build)]
    options.sort(key=lambda step: len(step.materials))
    for name, step in sorted({step.section: step for step in options}.items()):
        if completes(game, step):
            yield Offer(write_step(step), words._("Complete {section}", section=name))
        else:
            yield Offer(write_step(step), words._("Deliver to {section}", section=name))


def _ornaments(words: Narrator, game: Game, legal: list[steps.Step]) -> Iterator[Offer]:
    """For each section, the ornament with the best gems in hand."""
    options = [step for step in legal if isinstance(step, steps.Decorate)]
    options.sort(key=lambda step: prestige_for_gems(game, step.gems))
    for name, step in {step.section: step for step in options}.items():
        ornament = words.ornament(ORNAMENT_FOR[game.sections[name].kind])
        yield Offer(
            write_step(step),
            words._("Put {ornament} on {section}", ornament=ornament, section=name),
        )


def _claims(words: Narrator, game: Game, legal: list[steps.Step]) -> Iterator[Offer]:
    """For each open section: face up on the cheapest slot, and face down on the dearest."""
    prices = game.components.workshops
    claims = sorted((s for s in legal if isinstance(s, steps.Claim)), key=lambda s: prices[s.slot])
    for section in game.sections:
        face_up = [step for step in claims if step.section == section and step.face_up]
        face_down = [step for step in claims if step.section == section and not step.face_up]
        for step in (*face_up[:1], *face_down[-1:]):
            yield Offer(write_step(step), claim_label(words, step))


def claim_label(words: Narrator, step: steps.Claim) -> str:
    if step.face_up:
        return words._("Claim {section} and open a workshop", section=step.section)
    return words._("Claim {section} for free", section=step.section)
