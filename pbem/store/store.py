"""Everything that is stored, behind one object."""

import secrets
from collections.abc import Callable
from typing import Any

from pbem.store import rows
from pbem.store.application import Records
from pbem.store.database import Database
from pbem.store.schema import migrate
from pbem.store.tables import Rows

ID_LENGTH = 10
_BASE32 = "abcdefghijklmnopqrstuvwxyz234567"


def new_id(length: int = ID_LENGTH) -> str:
    """Random, and safe in links and mail addresses."""
    return "".join(_BASE32[byte % 32] for byte in secrets.token_bytes(length))


class Store:
    def __init__(self, database: Database) -> None:
        migrate(database)
        self.database = database
        self.transaction = database.transaction
        self.records = Records(database.recorder)
        self.meta = Rows(database, "meta", rows.Meta)
        self.games = Rows(database, "games", rows.GameRow)
        self.seats = Rows(database, "seats", rows.Seat)
        self.people = Rows(database, "people", rows.Person)
        self.aliases = Rows(database, "aliases", rows.Alias)
        self.outbox = Rows(database, "outbox", rows.Mail)
        self.remarks = Rows(database, "remarks", rows.Remark)
        self.counters = Rows(database, "counters", rows.Counter)
        self.set_aside = Rows(database, "set_aside", rows.SetAside)

    @property
    def tables(self) -> list[Rows[Any]]:
        return [each for each in vars(self).values() if isinstance(each, Rows)]

    def recall(self, key: str) -> str | None:
        row = self.meta.get(key)
        return row.value if row else None

    def note(self, key: str, value: str) -> None:
        with self.transaction():
            self.meta.add(rows.Meta(key, value))
            self.meta.save(rows.Meta(key, value))

    def generated_once(self, key: str, generate: Callable[[], str]) -> str:
        while (value := self.recall(key)) is None:
            with self.transaction():
                self.meta.add(rows.Meta(key, generate()))
        return value

    def count(self, key: str, now: int, period: int) -> int:
        """Count an occurrence, and say how many there have been since its period began."""
        sql = """
            INSERT INTO counters VALUES (?, 1, ?) ON CONFLICT (id) DO UPDATE SET
                count = CASE WHEN counters.expires > ? THEN counters.count + 1 ELSE 1 END,
                expires = CASE WHEN counters.expires > ? THEN counters.expires
                    ELSE excluded.expires END
            RETURNING count"""
        with self.transaction():
            return int(self.database.execute(sql, (key, now + period, now, now))[0][0])
