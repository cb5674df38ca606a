"""Signatures in lower-case base32, which survives mail relays and link detectors."""

from base64 import b32encode
from functools import partial
from hashlib import sha256
from hmac import compare_digest

from itsdangerous import Signer

# Where the store keeps the generated secrets.
SECRET_KEY, HOST_TOKEN = "secret-key", "host-token"

LINK_SIGNATURE = 26  # characters, or 130 bits
ADDRESS_SIGNATURE = 16  # 80 bits; an address has only 64 characters before its @


class Keys:
    def __init__(self, secret_key: str, host_token: str) -> None:
        self.secret_key = secret_key
        self.host_token = host_token
        signer = Signer(secret_key, salt="pbem", key_derivation="hmac", digest_method=sha256)
        self._signature = partial(signer.algorithm.get_signature, signer.derive_key())

    def sign(self, *fields: object, length: int = LINK_SIGNATURE) -> str:
        """The first field names the purpose, so that no signature serves for another."""
        signature = self._signature("\n".join(map(str, fields)).encode(errors="replace"))
        return to_base32(signature[:20])[:length]

    @property
    def host_link_token(self) -> str:
        return self.sign("host", self.host_token)


def to_base32(data: bytes) -> str:
    return b32encode(data).decode().lower().rstrip("=")


def same(given: str, expected: str) -> bool:
    return compare_digest(given.encode(errors="replace"), expected.encode())
