"""Brings a store to today's format. The tables' own classes declare the schema."""

from typing import Any

from pbem.store.database import Database
from pbem.store.meta import NamedValues
from pbem.store.rows import Rows
from pbem.store.upgrades import DATA_STEPS

FORMAT = 3


class NewerStore(Exception):
    def __init__(self, version: int) -> None:
        super().__init__(
            f"this store has format {version}, and this pbem reads up to {FORMAT}; upgrade pbem"
        )


def migrate(meta: NamedValues, tables: list[Rows[Any]]) -> None:
    """Add missing tables and columns, then run each later format's step, in one transaction.

    A store from a newer pbem is refused before any write.
    """
    database = meta.database
    stored_format(database)
    with database.changing_schema():
        if (old := stored_format(database)) < FORMAT:
            if not database.columns_of(meta.name):
                database.create_event_table()
            for table in tables:
                _bring_up_to_date(table)
            for version, step in DATA_STEPS.items():
                if 0 < old < version:
                    step(database)
            meta.put("format", str(FORMAT))


def _bring_up_to_date(table: Rows[Any]) -> None:
    """Add what is missing. Old rows get a new field's default."""
    execute, name = table.database.execute, table.name
    if present := table.database.columns_of(name):
        for column, kind in table.columns.items():
            if column not in present:
                execute(f"ALTER TABLE {name} ADD {column} {kind} DEFAULT {table.default(column)}")
    else:
        columns = [f"{column} {kind}" for column, kind in table.columns.items()]
        columns += ["PRIMARY KEY (id)", *(f"UNIQUE ({column})" for column in table.unique)]
        execute(f"CREATE TABLE {name} ({', '.join(columns)})")
    for index, keys in table.indexes.items():
        execute(f"CREATE INDEX IF NOT EXISTS {index} ON {name} {keys}")


def stored_format(database: Database) -> int:
    """The format of a store as it is now, or 0 for an empty database. Raises `NewerStore`."""
    meta = NamedValues(database)
    version = int(meta.value("format") or 0) if database.columns_of(meta.name) else 0
    if version > FORMAT:
        raise NewerStore(version)
    return version
