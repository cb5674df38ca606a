"""Our own addresses and Message-IDs, and the tokens inside them."""

import re
from email.headerregistry import Address
from hashlib import sha256
from urllib.parse import quote, urlencode

# With `+` and the longest token, the part before the @ then has the 64 characters it may have.
MAX_LOCAL_PART = 24

_MESSAGE_ID = re.compile(r"<[0-9a-f]{8}\.([a-z2-7]{0,40})\.pbem@")
_TOKEN = r"[a-z2-7]{27,40}"
_IN_SUBJECT = re.compile(rf" ?\[#\s*({_TOKEN})\s*\]", re.IGNORECASE)


class Addresses:
    def __init__(self, sender: Address, has_plus: bool = True) -> None:
        self.sender = sender
        self.has_plus = has_plus  # whether mail to `name+TOKEN@` reaches us

    def is_sender(self, address: str) -> bool:
        return address == self.sender.addr_spec.lower()

    def with_token(self, token: str) -> str:
        if not self.has_plus:
            return self.sender.addr_spec
        return f"{self.sender.username}+{token}@{self.sender.domain}"

    def subject_with_token(self, subject: str, token: str) -> str:
        """Where the address cannot carry it. A provider may replace the Message-ID too."""
        return subject if self.has_plus or not token else f"{subject} [#{token}]"

    def mailto(self, token: str, subject: str, body: str) -> str:
        """A mail that needs only Send (RFC 6068)."""
        fields = {"subject": self.subject_with_token(subject, token), "body": body}
        query = urlencode(fields, quote_via=quote)
        return f"mailto:{quote(self.with_token(token), safe='@')}?{query}"

    def token_in(self, address: str) -> str | None:
        """None if the address is not ours, and empty if it is ours with no token."""
        local, _, domain = address.lower().rpartition("@")
        user = self.sender.username.lower()
        if domain != self.sender.domain.lower() or not f"{local}+".startswith(f"{user}+"):
            return None
        return local[len(user) + 1 :]

    def message_id(self, mail_id: str, token: str) -> str:
        """It carries the token too, for providers that drop `+TOKEN` from an address."""
        return f"{start_of_message_id(mail_id)}{token}.pbem@{self.sender.domain}>"


def start_of_message_id(mail_id: str) -> str:
    """It is a short digest, as some clients mangle a long header."""
    return f"<{sha256(mail_id.encode()).hexdigest()[:8]}."


def has_token_shape(text: str) -> bool:
    """A `+` alone proves nothing, as the host may give out `me+shop@`."""
    return re.fullmatch(_TOKEN, text) is not None


def token_in_message_id(message_id: str) -> str | None:
    found = _MESSAGE_ID.match(message_id.lower())
    return found[1] if found else None


def tokens_in_text(text: str) -> list[str]:
    """Those that `subject_with_token` has put there, the newest first."""
    return [token.lower() for token in reversed(_IN_SUBJECT.findall(text))]


def without_tokens(subject: str) -> str:
    return _IN_SUBJECT.sub("", subject)
