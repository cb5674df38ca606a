"""What each format does to the rows of an older store, once, so that no reader needs to.

A step runs after today's columns have been added. It uses plain SQL and JSON, because the row
classes describe only today's rows.
"""

from collections.abc import Callable

from pbem.store.database import Database


def _to_format_3(database: Database) -> None:
    # A press that was never answered would hold up its form for an hour.
    database.execute("DELETE FROM presses WHERE answer IS NULL")


DATA_STEPS: dict[int, Callable[[Database], None]] = {3: _to_format_3}
