"""Chance that is fixed in advance by a secret, and can be checked once that is revealed."""

import hmac
import secrets
import unicodedata
from collections.abc import Sequence
from hashlib import sha256

_RANGE = 2**32


def new_secret() -> str:
    return secrets.token_hex(32)


def commitment_to(secret: str) -> str:
    return sha256(bytes.fromhex(secret)).hexdigest()


def digest_of_words(words: str) -> str:
    """What the log keeps of the randomness that a player adds."""
    return sha256(unicodedata.normalize("NFC", " ".join(words.split())).encode()).hexdigest()


class Dice:
    def __init__(self, secret: str, additions: Sequence[str], counter: int) -> None:
        self._key = bytes.fromhex(secret)
        self._additions = ",".join(additions)
        self.counter = counter
        self.drawn: list[tuple[int, int]] = []

    def draw(self, choices: int) -> int:
        """A number from 0 to `choices - 1`. Values that would favour the low ones are skipped."""
        while True:
            message = f"{self.counter}:{self._additions}".encode()
            self.counter += 1
            value = int.from_bytes(hmac.digest(self._key, message, "sha256")[:4])
            if value < _RANGE - _RANGE % choices:
                self.drawn.append((choices, value % choices))
                return value % choices

    def roll(self, sides: int = 6) -> int:
        return self.draw(sides) + 1
