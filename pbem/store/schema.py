"""Bringing a store to today's format. The tables' own classes declare the schema."""

from typing import Any

from pbem.store.meta import NamedValues
from pbem.store.rows import Rows

FORMAT = 1


class NewerStore(Exception):
    def __init__(self, version: int) -> None:
        super().__init__(
            f"this store has format {version}, and this pbem reads up to {FORMAT}; upgrade pbem"
        )


def migrate(meta: NamedValues, tables: list[Rows[Any]]) -> None:
    """A store from a newer pbem is refused before any write."""
    _version(meta)
    with meta.database.changing_schema():
        if _version(meta) < FORMAT:
            meta.database.create_event_table()
            for table in tables:
                _create(table)
            meta.put("format", str(FORMAT))


def _create(table: Rows[Any]) -> None:
    columns = [f"{name} {kind}" for name, kind in table.columns.items()]
    columns += ["PRIMARY KEY (id)", *(f"UNIQUE ({name})" for name in table.unique)]
    table.database.execute(f"CREATE TABLE {table.name} ({', '.join(columns)})")
    for name, index in table.indexes.items():
        table.database.execute(f"CREATE INDEX {name} ON {table.name} {index}")


def _version(meta: NamedValues) -> int:
    version = int(meta.value("format") or 0) if meta.database.has_table("meta") else 0
    if version > FORMAT:
        raise NewerStore(version)
    return version
