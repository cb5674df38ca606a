"""The host types in their box's values. New games use them once the host says so."""

import json
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import msgspec

from pbem.games.cathedral.box.items import Item, Reading, Texts, items_of, read_item, texts_of
from pbem.games.cathedral.box.problems import BoxProblem
from pbem.games.titles import DEFAULT_TITLE
from pbem.resources import SHIPPED_COMPONENTS
from pbem.rules.component_checks import Unplayable, components_from, mistakes_in
from pbem.rules.components import Components
from pbem.service.inputs import one_line
from pbem.service.services import Services
from pbem.textfiles import read_toml

_IN_USE, _DRAFT = "box", "box-draft"


@cache
def _shipped() -> Components:
    return read_components(None)


def has_stand_ins(components: Components) -> bool:
    return components.cards == _shipped().cards or components.guilds == _shipped().guilds


@lru_cache(maxsize=1)
def _decoded(text: str) -> Components:
    return msgspec.json.decode(text, type=Components)


def read_components(file: Path | None) -> Components:
    """This raises `ValueError`, which names the first mistake."""
    return components_from(read_toml(file or SHIPPED_COMPONENTS))


def own_box(stored: Callable[[str], str | None]) -> Components | None:
    own = stored(_IN_USE)
    return _decoded(own) if own else None


def base_set(services: Services) -> Components:
    """Gives the set that the server was started with."""
    components: Components = services.components[DEFAULT_TITLE]
    return components


class Draft:
    """What has been typed, mistakes and all, over the set that the server was started with."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._base = msgspec.to_builtins(base_set(services))
        self._typed: dict[str, Texts] = json.loads(services.store.meta.value(_DRAFT) or "{}")
        self.items = items_of(base_set(services))

    def is_typed(self, item: Item) -> bool:
        return item.key in self._typed

    def texts(self, item: Item) -> Texts:
        return self._typed.get(item.key) or texts_of(item, self._base)

    def reading(self, item: Item) -> Reading:
        return read_item(item, self.texts(item))

    def check(self) -> tuple[Components, list[Unplayable]]:
        """The set, and why it is unplayable.

        What is unreadable or missing is checked as it was before, so that it hides no other fault.
        """
        data = json.loads(json.dumps(self._base)) | ({"name": "own box"} if self._typed else {})
        for item in filter(self.is_typed, self.items):
            if not (reading := read_item(item, self._readable_texts(item))).mistakes:
                _apply(data, item, reading.data)
        components = msgspec.convert(data, Components)
        missing = [each for each in mistakes_in(components) if each.fault == "missing"]
        for table, key in (each.key.split(".") for each in missing):
            data[table][key] = self._base[table][key]
        return components, [*missing, *mistakes_in(msgspec.convert(data, Components))]

    def _readable_texts(self, item: Item) -> Texts:
        before = texts_of(item, self._base)
        faulty = (field for field, _ in self.reading(item).mistakes if field)
        return self.texts(item) | {
            each.name: before[each.name] or (str(each.low or 1) if each.kind == "number" else "")
            for each in faulty
        }

    def playable(self) -> Components:
        components, faults = self.check()
        if faults or any(self.reading(each).mistakes for each in self.items):
            raise BoxProblem("has-mistakes")
        return components


def _apply(data: dict[str, Any], item: Item, part: dict[str, Any] | None) -> None:
    if not item.path:
        assert part
        data |= {"plans": {}} | part | {"track": data["track"] | part["track"]}
        return
    *parents, name = item.path
    for step in parents:
        data = data[step]
    if part:
        data[name] = part
    else:
        data.pop(name, None)


def save_item(services: Services, item: Item, texts: Mapping[str, str]) -> None:
    meta = services.store.meta
    with services.store.transaction():
        typed = json.loads(meta.value(_DRAFT, lock=True) or "{}")
        typed[item.key] = {
            each.name: one_line(texts.get(each.name, ""))[:400] for each in item.fields
        }
        meta.put(_DRAFT, json.dumps(typed))


def use_box(services: Services, wanted: bool) -> None:
    """Running games keep the set that they began with."""
    text = msgspec.json.encode(Draft(services).playable()).decode() if wanted else ""
    services.store.meta.put(_IN_USE, text)


def as_toml(components: Components) -> str:
    import tomlkit

    return tomlkit.dumps(msgspec.json.decode(components.as_json))
