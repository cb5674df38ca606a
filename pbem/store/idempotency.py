"""What a page's form was answered with, kept briefly so that a second press gets the same."""

from msgspec import Struct

from pbem.store.rows import Rows


class IdempotencyRecord(Struct):
    id: str
    expires: int
    answer: str | None = None  # None while the first press is at work


class IdempotencyRecords(Rows[IdempotencyRecord]):
    name = "presses"
    backed_up = False

    def begin(self, key: str, expires: int) -> bool:
        """False if this press has been begun before."""
        sql = "INSERT INTO presses (id, expires) VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING id"
        with self.database.transaction():
            return bool(self.database.execute(sql, (key, expires)))
