"""DKIM signatures, for a host whose mail server adds none."""

from dataclasses import dataclass

_SIGNED_HEADERS = (
    *("from", "to", "subject", "date", "message-id", "reply-to", "mime-version", "content-type"),
    *("list-unsubscribe", "list-unsubscribe-post", "x-pbem-head"),
)


@dataclass(frozen=True)
class DkimKey:
    domain: str
    selector: str
    private_key: bytes

    def __post_init__(self) -> None:
        import dkim  # it loads a DNS resolver, and few hosts need it

        try:
            self.signed(b"From: trial@example.org\r\n\r\n")
        except (dkim.DKIMException, ValueError, LookupError, AssertionError):
            raise ValueError("is not an unencrypted RSA private key in PEM form") from None

    def signed(self, raw: bytes) -> bytes:
        import dkim

        signature: bytes = dkim.sign(
            raw,
            self.selector.encode(),
            self.domain.encode(),
            self.private_key,
            canonicalize=(b"relaxed", b"relaxed"),
            include_headers=[name.encode() for name in _SIGNED_HEADERS],
        )
        return signature + raw
