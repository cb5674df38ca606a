"""The recovery phrase locks the backup in the mailbox, in the format of `age`.

The phrase is random, with 120 bits, so its hash can be the key. `age`'s own passphrases would cost
a quarter of a gigabyte at each backup, and a slow machine may refuse those of a fast one.
"""

import re
from hashlib import sha256
from typing import Any

from bech32 import bech32_encode, convertbits

from pbem.service.services import Services
from pbem.store.meta import NamedValues
from pbem.store.store import new_id

PHRASE = "backup-phrase"
PHRASE_STATE = "backup-phrase-state"  # "announced", then "kept"

_LOOKALIKES = str.maketrans("018", "olb")  # a phrase has none of these digits


class WrongPhrase(Exception):
    def __init__(self) -> None:
        super().__init__("that recovery phrase does not open the backup")


def recovery_phrase(meta: NamedValues) -> str:
    return meta.generated_once(PHRASE, lambda: "-".join(new_id(4) for _ in range(6)))


def _identity(phrase: str) -> Any:
    from pyrage import x25519  # most servers need it once a day, and commands never

    letters = re.sub(r"[\W_]", "", phrase.lower()).translate(_LOOKALIKES)
    key = sha256(f"pbem backup {letters}".encode(errors="replace")).digest()
    encoded = bech32_encode("age-secret-key-", convertbits(key, 8, 5) or [])
    return x25519.Identity.from_str(encoded.upper())


def encrypt(data: bytes, phrase: str) -> bytes:
    import pyrage

    return bytes(pyrage.encrypt(data, [_identity(phrase).to_public()]))


def decrypt(data: bytes, phrase: str) -> bytes:
    """This raises `OSError` if the phrase is right and the data is damaged."""
    import pyrage

    try:
        return bytes(pyrage.decrypt(data, [_identity(phrase)]))
    except pyrage.DecryptError:
        raise WrongPhrase from None


def note_phrase_kept(services: Services) -> None:
    services.store.meta.put(PHRASE_STATE, "kept")
