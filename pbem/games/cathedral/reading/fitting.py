"""This module says whether some mentions describe a legal step. All must be true of it."""

from collections.abc import Sequence
from enum import IntEnum

from pbem.games.cathedral.reading.candidates import Candidate
from pbem.games.cathedral.reading.facts import place_of, price_of
from pbem.games.cathedral.reading.mentions import Mention, tag
from pbem.rules import steps
from pbem.rules.cathedral import ORNAMENT_FOR, completes
from pbem.rules.goods import GEMS, MATERIALS, Goods
from pbem.rules.market import landing, may_push, visited_space
from pbem.rules.state import Game


class Fit(IntEnum):
    NO = 0
    GUESS = 1
    SURE = 2


_PLACE = {"section", "tower", "floor"}
# The acts that may be named in speaking of each step, and the other kinds of mention.
VOCABULARY: dict[type, set[str]] = {
    steps.MoveDie: {"move", "push", "pay", "get", "take", "colour", "die", "space", "extra"}
    | {"distance", "number", "goods", "guild"},
    steps.Claim: {"claim", "take", "buy", "open", "workshop", "pay", "get", "face", "price"}
    | {"colour", "slot", "number", "without", "goods", "die", *_PLACE},
    steps.Build: {"build", "complete", "finish", "pay", "get", "move", "goods", "all", "number"}
    | _PLACE,
    steps.Decorate: {"decorate", "build", "pay", "get", "ornament", "goods", "gem"}
    | {"without", "all", *_PLACE},
    steps.Take: {"take", "get", "goods", "number", "none", "all"},
    steps.UseWorkshop: {"workshop", "get", "colour", "slot", "number", "none", "without", "goods"},
    steps.UseGuild: {"guild", "buy", "sell", "trade", "cash", "pay", "get", "take", "letter"}
    | {"article", "goods", "times", "again", "all", "face", "number"},
    steps.Cash: {"cash", "trade", "sell", "pay", "get", "goods", "number"},
    steps.Reroll: {"reroll", "pay", "space", "number", "choice", "colour", "die", "goods", "all"},
    steps.End: {"end", "finish"},
}


class _Said:
    def __init__(self, mentions: Sequence[Mention]) -> None:
        self.mentions = mentions
        self.tags = [tag(each) for each in mentions]
        self.goods = [each for each in mentions if each.kind == "goods"]

    def has(self, *tags: str) -> bool:
        return any(each in tags for each in self.tags)

    def values(self, kind: str) -> set[str]:
        return {each.value for each in self.mentions if each.kind == kind}

    def counts(self, *kinds: str) -> set[int | None]:
        return {each.count for each in self.mentions if each.kind in kinds}

    def repeats(self, *tags: str) -> bool:
        """What is said twice is two steps."""
        return any(self.tags.count(each) > 1 for each in tags)

    @property
    def has_place(self) -> bool:
        return self.has("section", "tower")

    def is_place(self, game: Game, section: str) -> bool:
        """Says whether all that is said of a place is true of this section, and is said once."""
        said = {Mention(each.kind, each.value) for each in self.mentions if each.kind in _PLACE}
        return said <= set(place_of(game, section)) and not self.repeats("section", "tower")

    def goods_are(self, paid: Goods, gained: Goods) -> bool:
        """Goods of no stated side may be on either, and those of no stated number any number."""
        for side in ("pay", "get", None):
            for kind in {each.value for each in self.goods if each.side == side}:
                named = [each for each in self.goods if (each.side, each.value) == (side, kind)]
                sides = {"pay": [paid], "get": [gained], None: [paid, gained]}[side]
                if not any(_is_amount(named, each.get(kind, 0)) for each in sides):
                    return False
        return True

    def takes_only_goods(self) -> bool:
        """`take` and `take 2` are a step of their own."""
        pairs = zip(self.tags, [*self.tags[1:], ""], strict=True)
        return all(following == "goods" for each, following in pairs if each == "take")

    def names_all(self, materials: Sequence[str]) -> bool:
        return set(materials) <= {each.value for each in self.goods}


def _is_amount(named: list[Mention], amount: int) -> bool:
    if len(named) == 1 and named[0].count is None:
        return amount > 0
    return sum(1 if each.count is None else each.count for each in named) == amount


def _fit(is_true: bool, is_sure: bool) -> Fit:
    return Fit.NO if not is_true else Fit.SURE if is_sure else Fit.GUESS


def fit(candidate: Candidate, mentions: Sequence[Mention]) -> Fit:
    """The mentions are all in the `VOCABULARY` of the candidate's step."""
    said, step = _Said(mentions), candidate.step
    if isinstance(step, steps.MoveDie):
        return _die(candidate, step, said)
    if isinstance(step, steps.Build | steps.Decorate):
        said.goods = [each for each in said.goods if each.value != "deliveries"]
    # In `buy a wood twice`, the goods are those of one time.
    share = candidate.times if said.has("times") else 1
    paid, gained = (
        {k: n // share for k, n in g.items()} for g in (candidate.paid, candidate.gained)
    )
    if not (said.goods_are(paid, gained) or said.goods_are(candidate.paid, candidate.gained)):
        return Fit.NO
    match step:
        case steps.Claim():
            return _claim(candidate, step, said)
        case steps.Build():
            return _build(candidate, step, said)
        case steps.Decorate():
            return _decorate(candidate, step, said)
        case steps.Take():
            return _take(candidate, step, said)
        case steps.UseWorkshop():
            return _workshop(step, said)
        case steps.UseGuild():
            return _guild(candidate, step, said)
        case steps.Cash():
            return _cash(step, said)
        case steps.Reroll():
            is_true = said.counts("space", "number", "choice") <= {step.space}
            is_true &= said.values("colour") <= set(candidate.game.dice_at(step.space))
            named = said.has("space", "number", "choice", "colour")
            return _fit(is_true and said.tags.count("reroll") == 1, named)
    return Fit.SURE


def _die(candidate: Candidate, step: steps.MoveDie, said: _Said) -> Fit:
    game = candidate.game
    space, pips = landing(game, step), game.dice[step.die].pips
    pushed = said.has("extra", "push", "pay") or any(g.side == "pay" for g in said.goods)
    # In `a ruble to get white to the wood`, only a price can be meant.
    if "rubles" not in candidate.gained and (len(said.goods) > 1 or said.has("space")):
        pushed |= any((g.value, g.count or 1) == ("rubles", step.extra) for g in said.goods)
    is_true = (
        said.values("colour") <= {step.die}
        and said.counts("space") <= {space}
        and said.counts("extra") <= {step.extra, None}
        and said.counts("distance") <= {pips + step.extra, step.extra}
        and said.counts("number") <= {pips + step.extra, step.extra, space}
        and said.values("guild") <= {game.guild_kind_at(space)}
        and "guild" not in said.values("act")
        and any(said.goods_are(candidate.paid, got) for got in (candidate.gained, candidate.token))
        and (step.extra > 0 or not pushed or (said.has("push") and not said.has("extra", "pay")))
        and said.takes_only_goods()
        and not (said.tags[-1] == "get" or sum(each == "extra" for each in said.tags) > 2)
    )
    if not said.has("colour"):
        aimed = said.has("space") or (bool(said.goods) and not step.extra)
        is_plain = said.has("take", "move", "die") and not (step.extra or said.has("guild"))
        return _fit(is_true and aimed and (pushed or not step.extra), is_plain)
    if step.extra and not (pushed or said.has("space", "distance", "number", "goods")):
        return Fit.NO
    if step.extra and not pushed and not said.has("space", "distance", "number"):
        return _fit(is_true and not said.has("take", "get"), False)
    counted = said.has("distance", "number") and may_push(game, step.die)
    settled = (
        said.has("space")
        or said.counts("extra") - {None}
        or (pushed and step.extra in said.counts("distance", "number"))
    )
    vague = (counted and not settled) or said.has("guild") or pushed != bool(step.extra)
    vague |= said.has("take") and not said.goods_are(candidate.paid, candidate.token)
    return _fit(is_true, not vague)


def _claim(candidate: Candidate, step: steps.Claim, said: _Said) -> Fit:
    is_free = said.has("without") or "free" in said.values("face")
    is_paid = said.has("pay", "open") or "faceup" in said.values("face")
    is_paid |= said.has("workshop") and not is_free and not said.has("colour", "slot")
    is_paid |= said.has("price") and not is_free
    prices = price_of(candidate.game, step.slot, min(said.values("colour"), default=""))
    numbers = {candidate.paid.get("rubles")}
    if is_numbered := step.slot[-1].isdigit() and said.has("colour") and said.has("number"):
        numbers.add(int(step.slot[-1]))  # `white for 2` names a price or a slot, so it is a guess
    is_true = (
        said.has_place
        and said.is_place(candidate.game, step.section)
        and said.values("price") <= {each.value for each in prices}
        and said.values("colour") <= {step.slot.rstrip("12")}
        and said.values("slot") <= {step.slot}
        and said.counts("number") <= numbers
        and not (is_free if step.face_up else is_paid and not said.has("without"))
    )
    return _fit(
        is_true, said.has("claim", "take", "face", "open", "pay", "workshop") and not is_numbered
    )


def _build(candidate: Candidate, step: steps.Build, said: _Said) -> Fit:
    finishes = said.has("complete", "finish")
    delivered = [each for each in said.goods if each.value in MATERIALS]
    is_true = (
        said.is_place(candidate.game, step.section)
        and (completes(candidate.game, step) or not finishes)
        and (not delivered or said.names_all(step.materials))
        and said.counts("number") <= {len(step.materials)}
        and (said.has_place or said.has("build", "complete"))
    )
    goes_on = isinstance(candidate.follows, steps.Build | steps.UseGuild)
    named = said.has("build", "all") or finishes or bool(delivered) or goes_on
    return _fit(is_true, named and said.has_place and not said.repeats("build"))


def _decorate(candidate: Candidate, step: steps.Decorate, said: _Said) -> Fit:
    names_gems = any(each.value in GEMS for each in said.goods)
    is_true = (
        said.has("decorate", "ornament")
        and said.is_place(candidate.game, step.section)
        and said.values("ornament") <= {ORNAMENT_FOR[candidate.game.sections[step.section].kind]}
        and (not names_gems or said.names_all(step.gems))
        and (not step.gems if said.has("without") else bool(step.gems) or not said.has("gem"))
        and not (said.has("all") and said.has("gem") and len(step.gems) < 2)
    )
    return _fit(is_true, said.has_place)


def _take(candidate: Candidate, step: steps.Take, said: _Said) -> Fit:
    amount = sum(candidate.gained.values())
    counts = said.counts("number", "goods") - {None} | ({0} if said.has("none") else set())
    is_true = said.has("take", "get") and not said.repeats("take", "get", "goods")
    is_true &= all(each.side == "get" for each in said.goods)
    is_true &= counts == {amount} if counts else step.amount is None
    return _fit(
        is_true and not (said.has("all") and step.amount is not None),
        said.has("take") or step.amount is None,
    )


def _workshop(step: steps.UseWorkshop, said: _Said) -> Fit:
    slot = step.slot or ""
    is_true = (
        said.tags.count("workshop") == 1
        and said.has("none", "without") == (step.slot is None)
        and (not slot or said.values("colour") <= {slot.rstrip("12")})
        and said.values("slot") <= {slot}
        and {str(each) for each in said.counts("number")} <= {slot[-1:]}
    )
    return _fit(is_true, True)


def _cash(step: steps.Cash, said: _Said) -> Fit:
    """`Cash` alone is as often the money as the step."""
    spends = any(each.value == "prestige" and each.side == "pay" for each in said.goods)
    is_true = (said.has("cash") or spends) and said.counts("number") <= {step.prestige}
    return _fit(is_true and not said.repeats("cash"), spends or said.has("number"))


def _guild(candidate: Candidate, step: steps.UseGuild, said: _Said) -> Fit:
    game, paid = candidate.game, candidate.paid
    again = isinstance(candidate.follows, steps.UseGuild)
    letters = said.values("letter")
    is_true = (
        letters <= {step.action}
        and said.values("guild") <= {game.guild_kind_at(visited_space(game))}
        and not said.repeats("letter", "buy", "sell", "trade", "times", "again")
        and [each.value for each in said.mentions].count("guild") < 2
        and (bool(paid) or not said.has("buy", "sell", "trade", "cash", "pay"))
        and (bool(step.pay) or not said.has("sell", "cash"))
        and not (said.has("sell") and step.get and all(g.side != "get" for g in said.goods))
        and said.values("face") <= (set() if paid else {"free"})
        and said.counts("number") <= {paid.get("rubles"), max(len(step.pay), 1) * candidate.times}
        and said.takes_only_goods()
        and (not said.has("again") or step == candidate.follows)
        and _is_as_often(candidate, said)
    )
    for side, materials in (("pay", step.pay), ("get", step.get)):
        if any(each.side == side and each.value in MATERIALS for each in said.goods):
            is_true &= said.names_all(materials)
    dealing = said.has("buy", "sell", "trade") or (said.has("pay") and bool(said.goods))
    is_true &= said.has("guild", "letter", "again", "goods")
    named = said.has("letter", "again") or (
        bool(said.goods) and (said.has("guild") or dealing or again)
    )
    named |= said.has("face") and (said.has("guild") or "deliveries" in said.values("goods"))
    named |= said.has("guild") and set(candidate.gained) == {"deliveries"} and not paid
    is_true &= named or said.has("guild", "get", "take")
    wrong_letter = said.has("article") and step.action != "a"
    several = any(g.plural and g.count is None for g in said.goods) and not said.has("times")
    return _fit(is_true, named and not (wrong_letter or several or said.has("all")))


def _is_as_often(candidate: Candidate, said: _Said) -> bool:
    if said.has("times"):
        return said.counts("times") == {candidate.times}
    open_ended = said.has("all") or any(each.plural for each in said.goods)
    numbered = (
        said.has("number")
        or any(each.count for each in said.goods)
        or len({g.value for g in said.goods}) < len(said.goods)
    )
    return candidate.times == 1 or open_ended or numbered
