"""A table of rows, each a struct whose first field is its `id`."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct, inspect

from pbem.store.database import Database

Row = TypeVar("Row", bound=Struct)


def _is_nested(kind: inspect.Type) -> bool:
    if isinstance(kind, inspect.UnionType):
        return any(map(_is_nested, kind.types))
    return isinstance(kind, inspect.StructType)


class Rows(Generic[Row]):
    """Nested structs are stored as JSON. Conditions are SQL, with `?` for each value."""

    def __init__(self, database: Database, name: str, kind: type[Row]) -> None:
        self.name, self.kind, self._database = name, kind, database
        fields = msgspec.structs.fields(kind)
        self._nested = [
            (index, msgspec.json.Decoder(field.type))
            for index, field in enumerate(fields)
            if _is_nested(inspect.type_info(field.type))
        ]
        self._flags = [index for index, field in enumerate(fields) if field.type is bool]
        columns = [field.name for field in fields]
        self._select = f"SELECT {', '.join(columns)} FROM {name} WHERE "
        self._insert = (
            f"INSERT INTO {name} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))}) "
            "ON CONFLICT DO NOTHING"
        )
        self._update = f"UPDATE {name} SET {' = ?, '.join(columns[1:])} = ? WHERE id = ?"

    def where(self, condition: str, *values: object, lock: bool = False) -> list[Row]:
        return list(map(self._load, self._database.execute(self._query(condition, lock), values)))

    def ask(self, condition: str, *values: object, lock: bool = False) -> Callable[[], list[Row]]:
        """Like `where`; see `Database.ask`."""
        answer = self._database.ask(self._query(condition, lock), values)
        return lambda: list(map(self._load, answer()))

    def get(self, key: str | None, lock: bool = False) -> Row | None:
        return next(iter(self.where("id = ?", key, lock=lock)), None)

    def ids(self, condition: str, *values: object) -> list[str]:
        sql = f"SELECT id FROM {self.name} WHERE {condition}"
        return [columns[0] for columns in self._database.execute(sql, values)]

    def count(self, condition: str = "TRUE", *values: object) -> int:
        sql = f"SELECT COUNT(*) FROM {self.name} WHERE {condition}"
        return int(self._database.execute(sql, values)[0][0])

    def add(self, row: Row) -> None:
        """Does nothing if it is there already."""
        self._database.execute(self._insert, self._dump(row))

    def save(self, row: Row) -> None:
        key, *others = self._dump(row)
        self._database.execute(self._update, (*others, key))

    def change(self, assignments: str, condition: str, *values: object) -> None:
        self._database.execute(f"UPDATE {self.name} SET {assignments} WHERE {condition}", values)

    def delete(self, condition: str, *values: object) -> None:
        self._database.execute(f"DELETE FROM {self.name} WHERE {condition}", values)

    def _query(self, condition: str, lock: bool) -> str:
        return self._select + condition + (self._database.row_lock if lock else "")

    def _load(self, columns: Sequence[Any]) -> Row:
        values = list(columns)
        for index, decoder in self._nested:
            values[index] = decoder.decode(values[index])
        for index in self._flags:
            values[index] = bool(values[index])
        return self.kind(*values)

    def _dump(self, row: Row) -> list[object]:
        values = list(msgspec.structs.astuple(row))
        for index, _ in self._nested:
            values[index] = msgspec.json.encode(values[index]).decode()
        return values
