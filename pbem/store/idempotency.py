"""What a page's form was answered with, kept briefly so that a second press gets the same."""

from msgspec import Struct

from pbem.store.rows import Rows


class IdempotencyRecord(Struct):
    id: str
    expires: int
    answer: str | None = None  # None while the first press is at work
    holder: str = ""  # that request, after the id of its process
    began: int = 0  # in real time


class IdempotencyRecords(Rows[IdempotencyRecord]):
    name = "presses"
    backed_up = False

    def claim(self, record: IdempotencyRecord, earlier_holder: str) -> bool:
        """Adds the record, or takes it over unanswered. False if another request came first."""
        sql = """
            INSERT INTO presses (id, expires, holder, began) VALUES (?, ?, ?, ?) ON CONFLICT (id)
            DO UPDATE SET holder = excluded.holder, began = excluded.began
            WHERE presses.answer IS NULL AND presses.holder = ? RETURNING id"""
        values = (record.id, record.expires, record.holder, record.began, earlier_holder)
        with self.database.transaction():
            return bool(self.database.execute(sql, values))
