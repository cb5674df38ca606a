"""Our own addresses and Message-IDs, and the tokens inside them."""

import re
from email.headerregistry import Address
from hashlib import sha256

# With `+` and the longest token, the part before the @ then has the 64 characters it may have.
MAX_LOCAL_PART = 24

_MESSAGE_ID = re.compile(r"<[0-9a-f]{8}\.([a-z2-7]{0,40})\.pbem@")


class Addresses:
    def __init__(self, sender: Address, has_plus: bool = True) -> None:
        self.sender = sender
        self.has_plus = has_plus  # whether mail to `name+TOKEN@` reaches us

    def with_token(self, token: str) -> str:
        return f"{self.sender.username}+{token}@{self.sender.domain}"

    def token_in(self, address: str) -> str | None:
        """None if the address is not ours, and empty if it is ours with no token."""
        local, _, domain = address.lower().rpartition("@")
        user = self.sender.username.lower()
        if domain != self.sender.domain.lower() or not f"{local}+".startswith(f"{user}+"):
            return None
        return local[len(user) + 1 :]

    def message_id(self, mail_id: str, token: str) -> str:
        """It carries the token too, for providers that drop `+TOKEN` from an address."""
        short = sha256(mail_id.encode()).hexdigest()[:8]  # some clients mangle a long header
        return f"<{short}.{token}.pbem@{self.sender.domain}>"


def token_in_message_id(message_id: str) -> str | None:
    found = _MESSAGE_ID.match(message_id.lower())
    return found[1] if found else None
