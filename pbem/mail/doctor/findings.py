"""What a check has found."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Topic: TypeAlias = Literal["Settings", "Server", "Store", "Links", "DKIM", "Sending", "Receiving"]


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "note", "FIX"]
    topic: Topic
    text: str  # in the host's language
    settings: str = ""  # the variables that bear on it, which only a terminal shows

    def __str__(self) -> str:
        named = f" [{self.settings}]" if self.settings else ""
        return f"{self.verdict:5} {self.topic}: {self.text}{named}"
