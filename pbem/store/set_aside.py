"""Incoming mail that could not be read."""

from typing import Any

from msgspec import Struct

from pbem.store.outbox import KEEP_MAIL
from pbem.store.rows import Rows


class SetAside(Struct):
    id: str
    received: int
    sender: str
    error: str
    raw: str  # base64


class SetAsideMail(Rows[SetAside]):
    name = "set_aside"

    def headings(self) -> list[Any]:
        """The id, time, sender and error of each, without its megabyte of mail."""
        sql = "SELECT id, received, sender, error FROM set_aside ORDER BY received DESC"
        return self.database.execute(sql)

    def tidy(self, now: int) -> None:
        self.delete("received < ?", now - KEEP_MAIL)
