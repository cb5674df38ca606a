"""Turn plain data into typed values, naming a mistake by its full key."""

from collections.abc import Iterator
from typing import Annotated, Any, TypeVar, get_args, get_origin

import msgspec

T = TypeVar("T")


class Invalid(ValueError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key}: {problem}" if key else problem)


def convert(data: object, kind: type[T]) -> T:
    _check(data, kind, "")
    return msgspec.convert(data, kind)


def _check(data: object, kind: Any, key: str) -> None:
    """msgspec writes `[...]` for a table's key, so descend to the innermost mistake."""
    try:
        msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        for name, value, inner in _parts(data, kind, key):
            _check(value, inner, name)
        raise Invalid(key, str(error).replace("`$", "`")) from None


def _parts(data: object, kind: Any, key: str) -> Iterator[tuple[str, object, Any]]:
    if get_origin(kind) is Annotated:
        kind = get_args(kind)[0]
    if isinstance(data, list) and get_origin(kind) is tuple:
        for index, item in enumerate(data):
            yield f"{key}[{index}]", item, get_args(kind)[0]
    elif isinstance(data, dict):
        for name, value in data.items():
            path = f"{key}.{name}" if key else name
            if get_origin(kind) is dict:
                yield path, name, get_args(kind)[0]
                yield path, value, get_args(kind)[1]
            elif isinstance(kind, type) and issubclass(kind, msgspec.Struct):
                fields = {field.name: field.type for field in msgspec.structs.fields(kind)}
                if name not in fields:
                    raise Invalid(path, f"unknown key; the keys here are {', '.join(fields)}")
                yield path, value, fields[name]
