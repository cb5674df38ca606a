"""Rows that expire: counts for rate limits, and markers for what is taken or was seen."""

from msgspec import Struct

from pbem.store.rows import Rows


class CounterRow(Struct):
    id: str
    count: int
    expires: int


class Counters(Rows[CounterRow]):
    name = "counters"
    indexes = {"counters_by_expiry": "(expires)"}

    def add_one(self, key: str, now: int, period: int) -> int:
        """Count an occurrence, and say how many there have been since its period began."""
        sql = """
            INSERT INTO counters VALUES (?, 1, ?) ON CONFLICT (id) DO UPDATE SET
                count = CASE WHEN counters.expires > ? THEN counters.count + 1 ELSE 1 END,
                expires = CASE WHEN counters.expires > ? THEN counters.expires
                    ELSE excluded.expires END
            RETURNING count"""
        with self.database.transaction():
            return int(self.database.execute(sql, (key, now + period, now, now))[0][0])

    def set_marker(self, key: str, now: int, lasts: int) -> bool:
        """False if the marker is there already."""
        sql = """
            INSERT INTO counters VALUES (?, 1, ?) ON CONFLICT (id)
            DO UPDATE SET expires = excluded.expires WHERE counters.expires <= ? RETURNING id"""
        with self.database.transaction():
            return bool(self.database.execute(sql, (key, now + lasts, now)))
