"""The bot's move with its reason, as facts that a sentence can be made from."""

from collections.abc import Iterator, Sequence
from functools import reduce

from msgspec import Struct

from pbem.bot.choice import choose_move
from pbem.notation.moves import play
from pbem.rules import effects as fx
from pbem.rules.cathedral import MATERIAL_FOR, ORNAMENT_FOR
from pbem.rules.goods import GEMS, Goods, materials_in, minus, plus
from pbem.rules.state import Game


class Preparation(Struct, frozen=True):
    """What a move brings in for one of the player's unfinished sections."""

    section: str
    materials: Goods
    lacking: Goods  # even then; if nothing, the section only waits to be built


class Hint(Struct, frozen=True):
    move: str
    paid: Goods  # net of gains of the same kind, and the other way round
    gained: Goods
    claims: str | None
    opens_workshop: str | None  # the slot of a tile laid face up
    completes: tuple[str, ...]
    advances: tuple[str, ...]  # sections delivered to, and left unfinished
    decorates: tuple[str, ...]
    penalises: tuple[str, ...]  # rivals who lose recognition
    triggers_end: bool
    prepares: tuple[Preparation, ...]
    for_ornaments: Goods  # other new materials, which an ornament could take as things stand


def hint(game: Game) -> Hint:
    return explain(game, choose_move(game))


def explain(game: Game, text: str) -> Hint:
    """What any legal move does now, and what it prepares. Raises `Refusal`."""
    move, colour = play(game, text), game.to_move
    effects, net = move.effects, _net(move.effects)
    claim = next((each for each in effects if isinstance(each, fx.SectionClaimed)), None)
    completes = tuple(each.section for each in effects if isinstance(each, fx.SectionCompleted))
    delivered = dict.fromkeys(each.section for each in effects if isinstance(each, fx.Delivered))
    penalised = dict.fromkeys(each.player for each in effects if isinstance(each, fx.Penalised))
    # After the player's last turn there is nothing to prepare for.
    new = {} if move.after.end_triggered_by else materials_in(_positive(net))
    prepares = tuple(_preparations(move.after, colour, new))
    spare = reduce(minus, (each.materials for each in prepares), new)
    return Hint(
        move=move.notation,
        paid=_positive(minus({}, net)),
        gained=_positive(net),
        claims=claim.section if claim else None,
        opens_workshop=claim.slot if claim and claim.face_up else None,
        completes=completes,
        advances=tuple(section for section in delivered if section not in completes),
        decorates=tuple(each.section for each in effects if isinstance(each, fx.OrnamentPlaced)),
        penalises=tuple(player for player in penalised if player != colour),
        triggers_end=any(isinstance(each, fx.EndTriggered) for each in effects),
        prepares=prepares,
        for_ornaments=_common(spare, _ornament_needs(move.after, colour)),
    )


def _net(effects: Sequence[fx.Effect]) -> Goods:
    net: Goods = {}
    for effect in effects:
        if isinstance(effect, fx.Exchange):
            net = plus(net, minus(effect.gained, effect.paid))
    return {kind: amount for kind, amount in net.items() if kind != "deliveries"}


def _preparations(after: Game, colour: str, new: Goods) -> Iterator[Preparation]:
    """The sections nearest to completion are served first, and from old stock before new."""
    old = minus(after.players[colour].inventory, new)
    own = [each for each in after.sections.values() if each.owner == colour]
    for section in sorted(own, key=lambda each: sum(after.needs(each).values())):
        from_old = _common(after.needs(section), old)
        wanted = minus(after.needs(section), from_old)
        if from_new := _common(wanted, new):
            yield Preparation(section.name, from_new, minus(wanted, from_new))
        old, new = minus(old, from_old), minus(new, from_new)


def _ornament_needs(game: Game, colour: str) -> Goods:
    vacant = [each for each in game.sections.values() if each.complete and not each.ornament]
    fitting = {ORNAMENT_FOR[each.kind] for each in vacant} & set(game.players[colour].ornaments)
    materials = {MATERIAL_FOR[ornament]: 1 for ornament in fitting}
    return materials | dict.fromkeys(GEMS, 2) if fitting else {}


def _positive(amounts: Goods) -> Goods:
    return {kind: amount for kind, amount in amounts.items() if amount > 0}


def _common(first: Goods, second: Goods) -> Goods:
    return _positive({kind: min(amount, second.get(kind, 0)) for kind, amount in first.items()})
