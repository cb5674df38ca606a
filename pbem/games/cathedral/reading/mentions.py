"""This module turns the senses of a clause into what it mentions: a die, a price, a section."""

import re
from collections.abc import Iterator
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pbem.games.cathedral.reading.lexicon import ACTS, GOODS, PLURALS, SINGULARS
from pbem.rules.goods import DICE, GUILDS

Side: TypeAlias = Literal["pay", "get"]

CLAUSE_PAUSE = 2

_N = r"\d{1,3}"
_GOODS = "|".join(GOODS)
_COLOURS = "|".join(DICE)
_GUILD = "|".join(("guild", "action", "option", *GUILDS))
_SPACE = r"(?:space )?"
# The first that fits is taken. Each reads senses that end in a space.
_PATTERNS = {
    "letter": r"(?:action |option )?(?P<l>A|b) |(?:action|option) (?P<l2>a) ",
    "section": r"(?P<s>[a-z]\d) ",
    "tower": r"tower-(?P<v>[a-z]) ",
    "floor": r"(?P<f>\d)(?:st|nd|rd|th)? (?:floor|middle) |floor (?P<f2>\d) (?!rubles)"
    r"|(?P<f3>base|middle|dome) (?:floor )?",
    "slot": r"(?P<w>white[12]) ",
    "goods": rf"(?:(?P<n>{_N}) (?:x |times )?(?:free )?)?(?P<g>{_GOODS})(?P<form>[-+]?) "
    rf"(?:x (?P<n2>{_N}) )?",
    "extra": rf"\+ (?P<e>{_N}) {_SPACE}(?:further )?(?!{_GOODS})"
    rf"|(?:by |a )?(?P<e2>{_N}) (?:{_SPACE}further {_SPACE})"
    rf"|(?:a )?further (?:by )?(?P<e3>{_N}) (?!{_GOODS}){_SPACE}"
    rf"|(?P<e4>(?:by |a )(?:space further|further space) |space further )|further {_SPACE}",
    "times": rf"(?P<t>{_N}) (?:x|times) |x (?P<t2>{_N}) ",
    "space": rf"space (?:option )?(?P<p>{_N}) (?!{_GOODS})"
    rf"|to (?:option )?(?P<p2>{_N}) (?!{_GOODS}|further|space)"
    rf"|(?P<p3>\d)[a-z]{{2}} space ",
    "distance": rf"(?:by )?(?P<d>{_N}) space |by (?P<d2>{_N}) ",
    "choice": rf"(?:option )+(?P<c>{_N}) |(?P<c2>{_N})(?:st|nd|rd|th) (?:1 |option )?",
    "number": r"(?P<u>\d+) ",
    "without": r"(?:without |no |none )(?:a |none )?(?=workshop|gem)",
    "none": r"none ",
    "word": r"(?P<word>\S+) ",
}
_PATTERN = re.compile("|".join(f"(?P<_{kind}>{each})" for kind, each in _PATTERNS.items()))
_KINDS = {
    **dict.fromkeys(ACTS, "act"),
    **dict.fromkeys(DICE, "colour"),
    **dict.fromkeys(GUILDS, "guild"),
    **dict.fromkeys(("door", "arch", "cross"), "ornament"),
    **dict.fromkeys(("free", "faceup"), "face"),
    **dict.fromkeys(("cheap", "dear"), "price"),
    **{word: word for word in ("die", "all", "gem", "again")},
}
_JOINTS = ("and", "a", "+")
_SMALL_WORDS = {*_JOINTS, "for", "to", "by", "with", "space", "action", "option", "x"}
_SMALL_WORDS |= {"tower", "floor"}
_OF_A_SECTION = {"section", "tower", "claim", "build", "complete", "finish", "decorate", "ornament"}
_SIDES: dict[str, Side] = {
    **dict.fromkeys(("pay", "sell", "trade", "cash"), "pay"),
    **dict.fromkeys(("get", "buy", "take"), "get"),
}
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"(?<=\d )more (?={_GOODS})", ""),
        (r"\bmore ", "further "),
        (rf"\b({_GUILD}) (?:with |for )?a (?!(?:{_GOODS}))", r"\1 A "),
        (rf"\b({_GUILD}) a (?=(?:{_GOODS}))", r"\1 article "),
        (r"\b(claim|build|decorate|complete|finish|to) ([a-z]) (\d) ", r"\1 \2\3 "),
        (rf"\btake (?=(?:die )?(?:{_COLOURS}) (?!workshop))", "move "),
        (r"\b([12])(?:st|nd) white ", r"white\1 "),
        (rf"\b(?:last|2nd|3rd) (?=(?:\d+ )?(?:{_GOODS}|claim|door|arch|cross))", ""),
        (r"(?<!to )\b(?:last|2nd|3rd) (?:1 )?(?=(?:to )?[a-z]\d )", ""),
        (r"\bteamsters (?:to )?(?:take|move) (?=.*[a-z]\d )", "teamsters build "),
        (r"\b(?:take|move) (?=option|\d+(?:st|nd|rd|th) )", ""),
        (rf"\bno (?={_GOODS})", "0 "),
        (rf"\b(cheap|dear|free) 1 (?!further|{_GOODS})", r"\1 "),
        (  # wood for a brick and wood for a stone
            rf"\b(for (?:\d )?(?:{_GOODS})[-+]? (?:and|a) )(?=(?:\d )?(?:{_GOODS})[-+]? for )",
            r"\1trade ",
        ),
    )
]


class Mention(Struct, frozen=True):
    kind: str
    value: str = ""
    count: int | None = None
    side: Side | None = None  # of goods: whether they are paid or got, if that was said
    plural: bool = False
    pause: int = 0  # before it: 2 between clauses, 1 at `and`. A new step begins best at one


def tag(mention: Mention) -> str:
    return mention.value if mention.kind == "act" else mention.kind


def sense_with_number(word: str, sense: str) -> str:
    """Goods keep a trace of their grammatical number: `brick-` is one, and `brick+` several."""
    return sense + ("-" if word in SINGULARS else "") + ("+" if word in PLURALS else "")


def read_mentions(senses: list[str], side: Side | None) -> tuple[list[Mention], bool, Side | None]:
    """The mentions; whether all senses went into them; and the side that the clause ends on."""
    text = "".join(f"{sense} " for sense in senses if sense)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    mentions: list[Mention] = []
    whole, pause = True, CLAUSE_PAUSE
    for kind, value, count, plural in _scan(text):
        if kind == "word":
            whole &= value in _SMALL_WORDS
            pause = max(pause, value in _JOINTS)
            side = _side_after(value, side, mentions)
            continue
        if kind == "act":
            side = _SIDES.get(value, side if value in ("guild", "workshop") else None)
        if (kind == "guild" or value == "guild") and _last_act(mentions) in ("take", None):
            side = None
        if value in ("sell", "trade", "cash") and not pause and mentions[-1].kind == "goods":
            mentions[-1] = replace(mentions[-1], side="pay")  # Czech may put the verb last
        if kind == "number" and mentions and mentions[-1].value == "pay":
            kind, value = "goods", "rubles"
        mentions.append(
            Mention(kind, value, count, side if kind == "goods" else None, plural, pause)
        )
        pause = 0
    if [each.value for each in mentions] == ["rubles"]:  # a price in brackets
        mentions = [replace(mentions[0], side=None)]
    if not any({each.kind, each.value} & _OF_A_SECTION for each in mentions):
        mentions = [each for each in mentions if each.kind != "floor"]  # `bricks for my dome`
    return mentions, whole, None if _last_act(mentions) == "take" else side


def _last_act(mentions: list[Mention]) -> str | None:
    return next((each.value for each in reversed(mentions) if each.value in _SIDES), None)


def _side_after(word: str, side: Side | None, earlier: list[Mention]) -> Side | None:
    """`Buy gold for 2 rubles`, `sell wood for a ruble`, `pay with wood`."""
    if word == "with" and side:
        return "pay"
    begun = _SIDES.get(_last_act(earlier) or "", side)
    named = any(each.kind == "goods" and each.side == begun for each in earlier)
    if side and (word == "for" or (word == "to" and named and begun == "pay")):
        return "get" if begun == "pay" else "pay"
    return side


def _scan(text: str) -> Iterator[tuple[str, str, int | None, bool]]:
    for found in _PATTERN.finditer(text):
        kind = (found.lastgroup or "")[1:]
        groups = {name: each for name, each in found.groupdict().items() if each and name[0] != "_"}
        count = next((int(each[:9]) for each in groups.values() if each.isdecimal()), None)
        if kind == "goods":
            form = groups.get("form")
            yield kind, groups["g"], 1 if count is None and form == "-" else count, form == "+"
        elif kind == "extra":
            yield kind, "", 1 if "e4" in groups else count, False
        elif kind in ("letter", "section", "tower", "floor", "slot"):
            value = next(iter(groups.values()))
            yield (
                kind,
                value.upper() if kind in ("section", "tower") else value.lower(),
                None,
                False,
            )
        elif kind != "word":
            yield kind, "", count, False
        elif groups["word"] == "article":
            yield "article", "a", None, False
        else:
            yield _KINDS.get(groups["word"], "word"), groups["word"], None, False
