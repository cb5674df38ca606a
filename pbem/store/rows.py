"""A table beside the events. Its row struct declares the columns, and its methods the queries.

Nested structs and collections are stored as JSON, and times as seconds since 1970.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, Generic, TypeVar, get_args

import msgspec
from msgspec import Struct, inspect

from pbem.store.database import Database

Row = TypeVar("Row", bound=Struct)
Other = TypeVar("Other", bound=Struct)

_SQL_TYPES = {inspect.IntType: "BIGINT", inspect.BoolType: "BOOLEAN", inspect.FloatType: "FLOAT"}
_AS_JSON = {inspect.StructType, inspect.VarTupleType, inspect.ListType, inspect.DictType}


def _kinds(annotation: object) -> list[Any]:
    kind = inspect.type_info(annotation)
    return [type(each) for each in getattr(kind, "types", [kind])]


def _is_nested(kinds: list[Any]) -> bool:
    return not _AS_JSON.isdisjoint(kinds)


def _column_type(kinds: list[Any]) -> str:
    nullable = inspect.NoneType in kinds and not _is_nested(kinds)  # JSON has its `null`
    return _SQL_TYPES.get(kinds[0], "TEXT") + ("" if nullable else " NOT NULL")


class Rows(Generic[Row]):
    """Conditions are SQL, with `?` for each value. Only this package writes them."""

    name: ClassVar[str]
    indexes: ClassVar[dict[str, str]] = {}  # by name
    unique: ClassVar[tuple[str, ...]] = ()
    backed_up: ClassVar[bool] = True

    def __init__(self, database: Database) -> None:
        self.database = database
        self.kind: type[Row] = get_args(self.__orig_bases__[0])[0]  # type: ignore[attr-defined]
        fields = msgspec.structs.fields(self.kind)
        self.columns = {each.name: _column_type(_kinds(each.type)) for each in fields}
        self._nested = [
            (index, msgspec.json.Decoder(field.type))
            for index, field in enumerate(fields)
            if _is_nested(_kinds(field.type))
        ]
        self._flags = [index for index, field in enumerate(fields) if field.type is bool]
        name, columns = self.name, list(self.columns)
        self._select = f"SELECT {', '.join(columns)} FROM {name} WHERE "
        self._insert = (
            f"INSERT INTO {name} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))}) "
            "ON CONFLICT DO NOTHING"
        )
        self._update = f"UPDATE {name} SET {' = ?, '.join(columns[1:])} = ? WHERE id = ?"

    def get(self, key: str | None, lock: bool = False) -> Row | None:
        return self.first("id = ?", key, lock=lock)

    def all(self) -> Iterator[Row]:
        last = ""
        while page := self.where("id > ? ORDER BY id LIMIT 500", last):
            yield from page
            last = page[-1].id  # type: ignore[attr-defined]

    def add(self, row: Row) -> None:
        """Does nothing if it is there already."""
        self.database.execute(self._insert, self._dump(row))

    def save(self, row: Row) -> None:
        key, *others = self._dump(row)
        self.database.execute(self._update, (*others, key))

    def remove(self, key: str) -> None:
        self.delete("id = ?", key)

    def to_copy(self) -> Iterator[Row]:
        """The rows that a backup holds."""
        return self.all()

    def erase(self, person: str) -> None:
        """Remove what is this person's. Called for every table."""
        if "person" in self.columns:
            self.delete("person = ?", person)

    def tidy(self, now: int) -> None:
        """Remove what has expired. Called for every table, once an hour."""
        if "expires" in self.columns:
            self.delete("expires < ?", now)

    def default(self, column: str) -> str:
        """As an SQL literal."""
        field = next(each for each in msgspec.structs.fields(self.kind) if each.name == column)
        value = field.default_factory() if callable(field.default_factory) else field.default
        if _is_nested(_kinds(field.type)):
            value = msgspec.json.encode(value).decode()
        if isinstance(value, str):
            return "'" + value.replace("'", "''") + "'"
        return "NULL" if value is None else str(value)

    def where(self, condition: str, *values: object, lock: bool = False) -> list[Row]:
        return list(map(self._load, self.database.execute(self._query(condition, lock), values)))

    def first(self, condition: str, *values: object, lock: bool = False) -> Row | None:
        return next(iter(self.where(condition, *values, lock=lock)), None)

    def ask(self, condition: str, *values: object, lock: bool = False) -> Callable[[], list[Row]]:
        """Like `where`; see `Database.ask`."""
        answer = self.database.ask(self._query(condition, lock), values)
        return lambda: list(map(self._load, answer()))

    def get_with(self, key: str, column: str, others: "Rows[Other]") -> tuple[Row, Other] | None:
        """The row, and the other table's row whose id is in its `column`, in one statement."""
        sql = (
            f"SELECT * FROM ({self._select} id = ?) AS own "
            f"JOIN ({others._select} TRUE) AS other ON other.id = own.{column}"
        )
        for found in self.database.execute(sql, (key,)):
            return self._load(found[: len(self.columns)]), others._load(found[len(self.columns) :])
        return None

    def ids(self, condition: str, *values: object) -> list[str]:
        sql = f"SELECT id FROM {self.name} WHERE {condition}"
        return [columns[0] for columns in self.database.execute(sql, values)]

    def count(self, condition: str = "TRUE", *values: object) -> int:
        sql = f"SELECT COUNT(*) FROM {self.name} WHERE {condition}"
        return int(self.database.execute(sql, values)[0][0])

    def change(self, assignments: str, condition: str, *values: object) -> None:
        self.database.execute(f"UPDATE {self.name} SET {assignments} WHERE {condition}", values)

    def delete(self, condition: str, *values: object) -> None:
        self.database.execute(f"DELETE FROM {self.name} WHERE {condition}", values)

    def _query(self, condition: str, lock: bool) -> str:
        return self._select + condition + (self.database.row_lock if lock else "")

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
