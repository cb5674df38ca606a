"""This table remembers that somebody was erased, so that no backup can bring them back."""

from msgspec import Struct

from pbem.store.rows import Rows


class Erasure(Struct):
    id: str  # the person's, which is random and tells nothing of them


class Erasures(Rows[Erasure]):
    name = "erasures"

    def erase(self, person: str) -> None:
        self.add(Erasure(person))
