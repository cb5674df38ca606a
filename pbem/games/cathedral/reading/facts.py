"""This module describes a legal step by all that a player sees of it, as mentions."""

from collections.abc import Iterator

from pbem.games.cathedral.reading.candidates import Candidate
from pbem.games.cathedral.reading.mentions import Mention, Side
from pbem.rules import steps
from pbem.rules.cathedral import ORNAMENT_FOR, completes
from pbem.rules.goods import Goods, tally
from pbem.rules.market import landing, visited_space
from pbem.rules.state import Game


def facts_of(candidate: Candidate) -> Iterator[Mention]:
    game, step, paid = candidate.game, candidate.step, candidate.paid
    yield from _goods(paid, "pay")
    yield from _goods(candidate.gained, "get")
    if "rubles" in paid:
        yield from (*_acts("pay"), Mention("number", count=paid["rubles"]))
    match step:
        case steps.MoveDie():
            yield from _die(candidate, step)
        case steps.Claim():
            yield from _claim(game, step)
        case steps.Build():
            yield from (*place_of(game, step.section), *_acts("build"))
            yield from _goods(tally(step.materials), None)
            yield from _acts("complete", "finish") if completes(game, step) else ()
        case steps.Decorate():
            yield from (*place_of(game, step.section), *_acts("decorate"))
            yield Mention("ornament", ORNAMENT_FOR[game.sections[step.section].kind])
            yield from [Mention("gem", "gem")] if step.gems else ()
        case steps.UseGuild():
            yield from _guild(candidate, step)
        case steps.UseWorkshop(slot):
            yield from _acts("workshop")
            yield from [Mention("slot", slot)] if slot else [Mention("without"), Mention("none")]
        case steps.Take():
            yield from _acts("take") if candidate.gained else [Mention("none")]
        case steps.Cash():
            yield from _acts("cash", "sell", "trade")
        case steps.Reroll(space):
            yield from (*_acts("reroll"), *_space(space), Mention("die", "die"))
            yield from (Mention("colour", die) for die in game.dice_at(space))


def choices_of(step: steps.Step) -> list[set[str]]:
    """Gives what a player who meant this step would most likely have named, each by its names."""
    match step:
        case steps.MoveDie(die, extra):
            pushing = {"push", "pay", "extra", "distance", "rubles"}
            return [{die}, {die, "goods"}, *([pushing, pushing] if extra else [])]
        case steps.Build(name, goods) | steps.Decorate(name, goods):
            return [{name, name[0]}, *({each} for each in set(goods))]
        case steps.Claim(name):
            claiming = {"claim", "take", "buy", "face", "workshop", "open", "pay"}
            return [{name, name[0]}, claiming, {*claiming, "section"}]
        case steps.UseGuild():
            return [
                {"guild", "letter", "buy", "sell", "trade"},
                *({e} for e in step.pay + step.get),
            ]
    return []


def place_of(game: Game, name: str) -> list[Mention]:
    """`C2` is also the second floor of tower C, and perhaps its middle or its dome."""
    section = game.sections[name]
    return [
        Mention("section", name),
        Mention("tower", section.tower),
        Mention("floor", str(section.level)),
        Mention("floor", section.kind),
    ]


def price_of(game: Game, slot: str, among: str = "") -> list[Mention]:
    """Says if this is the cheapest or the dearest of the empty slots whose names begin so."""
    prices = game.components.workshops
    others = [prices[e] for e in prices if e not in game.mover.workshops and e.startswith(among)]
    ends = {"cheap": min(others, default=None), "dear": max(others, default=None)}
    return [Mention("price", word) for word, price in ends.items() if price == prices[slot]]


def _acts(*names: str) -> list[Mention]:
    return [Mention("act", each) for each in names]


def _goods(goods: Goods, side: Side | None) -> list[Mention]:
    return [Mention("goods", kind, count, side) for kind, count in goods.items()]


def _space(space: int) -> list[Mention]:
    return [Mention(kind, count=space) for kind in ("space", "number", "choice")]


def _die(candidate: Candidate, step: steps.MoveDie) -> Iterator[Mention]:
    game = candidate.game
    space = landing(game, step)
    yield from (Mention("colour", step.die), Mention("die", "die"), *_space(space))
    yield from _acts("move", "take", "get")
    yield from _goods(candidate.token or {game.token_at(space): 0}, "get")
    yield Mention("distance", count=game.dice[step.die].pips + step.extra)
    yield Mention("near", game.guild_kind_at(space))
    if candidate.gained != candidate.token:
        yield from _acts("workshop")
    if step.extra:
        yield from _acts("push")
        yield from (Mention(kind, count=step.extra) for kind in ("extra", "distance"))


def _claim(game: Game, step: steps.Claim) -> Iterator[Mention]:
    colour = step.slot.rstrip("12")
    yield from (*place_of(game, step.section), *_acts("claim", "take"))
    yield from (Mention("slot", step.slot), Mention("colour", colour))
    yield from price_of(game, step.slot, colour)
    if step.face_up:
        yield from (*_acts("open", "workshop", "buy"), Mention("face", "faceup"))
    else:
        yield from (Mention("face", "free"), Mention("without"))


def _guild(candidate: Candidate, step: steps.UseGuild) -> Iterator[Mention]:
    game = candidate.game
    yield Mention("guild", game.guild_kind_at(visited_space(game)))
    yield from (*_acts("guild", "get"), Mention("letter", step.action))
    yield from (Mention(kind, count=candidate.times) for kind in ("times", "number"))
    if isinstance(candidate.follows, steps.UseGuild):
        yield from (Mention("times", count=candidate.times + 1), Mention("again", "again"))
    if not candidate.paid:
        yield Mention("face", "free")
    elif step.pay:
        yield from _acts("pay", "trade", "buy" if step.get else "sell")
    else:
        yield from _acts("buy")
