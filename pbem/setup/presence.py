"""Whether a server of this store is running, and whether the system's service has answered."""

import time
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Self

from pbem.bootstrap import Parts
from pbem.mail.doctor.links import opener_for
from pbem.service.keys import Keys, same
from pbem.store.store import new_id

_LAST_ADDRESS = "last-listening"
_TIMEOUT = 5


def proof_of_keys(keys: Keys, challenge: str) -> str:
    return keys.sign("running", challenge)


def note_address(parts: Parts, address: str) -> None:
    parts.services.store.meta.put(_LAST_ADDRESS, address)


@dataclass(frozen=True)
class LocalServer:
    address: str
    keys: Keys

    @classmethod
    def last_of(cls, parts: Parts) -> Self | None:
        address = parts.services.store.meta.value(_LAST_ADDRESS)
        return cls(address, parts.services.keys) if address else None

    @property
    def host_page(self) -> str:
        """The public address may not lead here yet, but this one does."""
        return f"{self.address}/host/{self.keys.host_link_token}"

    def is_running(self) -> bool:
        """Whatever listens there must prove that it has our keys, before it gets the link."""
        challenge = new_id()
        url = f"{self.address}/running/{challenge}"
        try:
            with opener_for(url).open(url, timeout=_TIMEOUT) as answer:
                proof = answer.read(100).decode(errors="replace")
        except (OSError, HTTPException):
            return False
        return same(proof, proof_of_keys(self.keys, challenge))


class ServiceMark:
    """The service leaves its name in a file once it has opened the store, which is its answer.

    If another server has the port, it then stands by for as long as its name is there.
    """

    def __init__(self, data_dir: Path) -> None:
        self._file, self._name = data_dir / "service", new_id()

    def leave(self) -> None:
        self._file.write_text(self._name)

    def is_ours(self) -> bool:
        with suppress(OSError):
            return self._file.read_text() == self._name
        return False

    def remove(self) -> None:
        self._file.unlink(missing_ok=True)

    def appears_within(self, seconds: float) -> bool:
        give_up = time.monotonic() + seconds
        while not self._file.exists() and time.monotonic() < give_up:
            time.sleep(0.1)
        return self._file.exists()
