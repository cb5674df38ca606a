"""What a check has found."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "note", "FIX"]
    topic: str
    text: str

    def __str__(self) -> str:
        return f"{self.verdict:5} {self.topic}: {self.text}"
