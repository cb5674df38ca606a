"""A component set as items to fill in, one for each card and one for the board."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Struct

from pbem.games.cathedral.box.problems import BoxProblem
from pbem.rules.components import Card, Components, GuildCard, Tile
from pbem.rules.goods import DICE, GUILDS, MATERIALS, SECTION_KINDS, SLOTS, TOKENS
from pbem.service.inputs import whole_number
from pbem.service.problems import Problem

Texts: TypeAlias = dict[str, str]  # by field

PRINTED = {"base": 10, "middle": 20, "dome": 10, "tile": 28, **dict.fromkeys(GUILDS, 3)}
_PLANS = 3  # for each number of players


class Field(Struct, frozen=True):
    """`name` is its path within the item's part of the TOML."""

    name: str
    kind: Literal["number", "numbers", "tick", "choice"] = "number"
    low: int = 0
    high: int = 99
    usual: int = 9  # anything above this is probably a slip
    options: tuple[str, ...] = ()


class Item(Struct, frozen=True):
    group: str  # a kind of section, a guild, "tile" or "board"
    name: str
    number: int

    @property
    def key(self) -> str:
        return f"{self.group}-{self.number}"

    @property
    def path(self) -> tuple[str, ...]:
        if self.group in SECTION_KINDS or self.group in GUILDS:
            return ("guilds" if self.group in GUILDS else "cards", self.group, self.name)
        return ("tiles", self.name) if self.group == "tile" else ()

    @property
    def fields(self) -> list[Field]:
        if self.group in SECTION_KINDS:
            costs = [Field(f"cost.{each}", high=8, usual=4) for each in MATERIALS]
            return [*costs, Field("recognition", usual=12), Field("rubles")]
        if self.group == "tile":
            return [
                *(Field(f"gives.{each}", usual=3) for each in TOKENS),
                Field("die", "choice", options=("", *DICE)),
                Field("min_players", low=2, high=4),
            ]
        return [*_action("a"), *_action("b")] if self.group in GUILDS else _board()


def _action(letter: str) -> Iterator[Field]:
    for side, fixed in (
        ("pay", ["rubles"]),
        ("get", ["rubles", "recognition", "prestige", "deliveries"]),
    ):
        yield from (Field(f"{letter}.{side}.{each}") for each in fixed)
        yield Field(f"{letter}.{side}.materials", high=4)
        yield Field(f"{letter}.{side}.mix", "choice", options=("", "alike", "different"))
        yield from (Field(f"{letter}.{side}.of.{each}", "tick") for each in MATERIALS)
    yield Field(f"{letter}.repeat", "tick")


def _board() -> list[Field]:
    return [
        *(Field(f"market.{each}", low=1, usual=4) for each in TOKENS),
        *(Field(f"workshops.{each}") for each in SLOTS),
        *(
            Field(f"plans.{n}.{i}", "numbers", low=2, high=8, usual=8)
            for n in "234"
            for i in range(_PLANS)
        ),
        Field("track.marks", "numbers", high=999, usual=120),
    ]


def items_of(components: Components) -> list[Item]:
    """With a place for each card of the printed box, even if this set lacks some."""
    names: dict[str, Iterable[str]] = {
        **components.cards,
        "tile": components.tiles,
        **components.guilds,
    }
    items = [Item("board", "", 1)]
    for group, printed in PRINTED.items():
        present = list(names[group])
        spare = (name for n in count(1) if (name := f"{group}-{n}") not in present)
        present += islice(spare, max(0, printed - len(present)))
        items += [Item(group, name, number) for number, name in enumerate(present, 1)]
    return items


def texts_of(item: Item, data: dict[str, Any]) -> Texts:
    texts = {}
    for field in item.fields:
        value: Any = data
        for step in (*item.path, *field.name.split(".")):
            if isinstance(value, dict):
                value = value.get(step)
            elif value:
                value = (dict(enumerate(value)).get(int(step))) if step.isdigit() else step in value
        if field.kind == "tick":
            texts[field.name] = "on" if value else ""
        else:
            texts[field.name] = (
                ", ".join(map(str, value))
                if field.kind == "numbers" and value
                else str(value or "")
            )
    return texts


class Reading(Struct):
    """What an item's texts come to. `data` is None if it is left blank, or has a mistake."""

    data: dict[str, Any] | None
    mistakes: list[tuple[Field | None, Problem]]
    odd: list[tuple[Field, int]]


def read_item(item: Item, texts: Texts) -> Reading:
    data: dict[str, Any] = {}
    reading = Reading(None, [], [])
    for field in item.fields:
        try:
            value = _value(field, texts.get(field.name, "").strip(), required=item.group == "board")
        except Problem as problem:
            reading.mistakes.append((field, problem))
            continue
        if field.kind in ("number", "numbers"):
            numbers = value if field.kind == "numbers" else [value]
            reading.odd += [(field, each) for each in numbers if each > field.usual]
        if value or (item.group == "board" and field.kind == "number"):
            _put(data, field.name.split("."), value)
    if not reading.mistakes and data.keys() - {"min_players"}:
        if item.group in SECTION_KINDS and "cost" not in data:
            reading.mistakes.append((None, BoxProblem("costs-nothing")))
        else:
            reading.data = _with_rewards(data) if item.group in GUILDS else data
    return reading


def _value(field: Field, text: str, required: bool) -> Any:
    if field.kind == "tick":
        return bool(text)
    if field.kind == "choice":
        return text if text in field.options else ""
    if field.kind == "numbers":
        numbers = [whole_number(e, field.low, field.high) for e in re.split(r"[\s,;]+", text) if e]
        if len(numbers) > 8 and field.name != "track.marks":
            raise BoxProblem("too-many-towers")
        if not numbers and field.name == "track.marks":
            raise BoxProblem("blank")
        return numbers
    return (
        whole_number(text or "0", field.low, field.high) if text or (required and field.low) else 0
    )


def _put(data: dict[str, Any], path: list[str], value: Any) -> None:
    *parents, last = path
    in_list = last.isdigit() or parents[-1:] == ["of"]
    for depth, step in enumerate(parents, 1):
        data = data.setdefault(step, [] if in_list and depth == len(parents) else {})
    if isinstance(data, list):
        data.append(value if last.isdigit() else last)
    else:
        data[last] = value


def _with_rewards(card: dict[str, Any]) -> dict[str, Any]:
    """An action that gives nothing is then named by the check of the whole set."""
    return {letter: {"get": {}} | card.get(letter, {}) for letter in "ab"}


def part_of(item: Item, data: dict[str, Any]) -> Struct:
    kind = Card if item.group in SECTION_KINDS else Tile if item.group == "tile" else GuildCard
    return msgspec.convert(data, kind)
