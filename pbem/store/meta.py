"""Single values, by name."""

from collections.abc import Callable

from msgspec import Struct

from pbem.store.rows import Rows


class MetaRow(Struct):
    id: str
    value: str


class NamedValues(Rows[MetaRow]):
    name = "meta"

    def value(self, key: str, lock: bool = False) -> str | None:
        row = self.get(key, lock)
        return row.value if row else None

    def put(self, key: str, value: str) -> None:
        with self.database.transaction():
            self.add(MetaRow(key, value))
            self.save(MetaRow(key, value))

    def generated_once(self, key: str, generate: Callable[[], str]) -> str:
        while (value := self.value(key)) is None:
            with self.database.transaction():
                self.add(MetaRow(key, generate()))
        return value
