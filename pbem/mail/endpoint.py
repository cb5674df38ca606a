"""A mail server's URL, taken apart."""

from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import quote, unquote, urlsplit

from pbem.mail.oauth import OAuth

DEFAULT_PORTS = {
    "smtp": 25,
    "smtp+starttls": 587,
    "smtps": 465,
    "lmtp": 24,
    "imap": 143,
    "imap+starttls": 143,
    "imaps": 993,
}


@dataclass(frozen=True)
class Endpoint:
    scheme: str
    host: str = ""
    port: int = 0
    user: str = ""
    password: str = field(default="", repr=False)
    path: str = ""
    oauth: OAuth | None = field(default=None, compare=False)  # in place of a password

    @property
    def is_imap(self) -> bool:
        return self.scheme.startswith("imap")

    @property
    def server(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def url(self) -> str:
        login = ":".join(quote(each, safe="") for each in (self.user, self.password) if each)
        return f"{self.scheme}://{login}@{self.server}/{quote(self.path)}".rstrip("/")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def parse_endpoint(url: str, schemes: tuple[str, ...]) -> Endpoint:
    """Raises `ValueError`, whose message never repeats the URL, as that may hold a password."""
    scheme = url.partition(":")[0].lower()
    if scheme not in schemes:
        raise ValueError(f"must start with {', '.join(f'{each}:' for each in schemes)}")
    if scheme not in DEFAULT_PORTS:
        return Endpoint(scheme)
    try:
        parts = urlsplit(url)
        port = parts.port or DEFAULT_PORTS[scheme]
        if not parts.hostname or parts.query or parts.fragment or "@" in parts.path:
            raise ValueError
    except ValueError:
        raise ValueError(
            f"must look like {scheme}://user:password@host:port; in a password, "
            "write / ? # [ ] % as %2F %3F %23 %5B %5D %25"
        ) from None
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    endpoint = Endpoint(
        scheme, parts.hostname, port, user, password, unquote(parts.path.strip("/"))
    )
    return fit_for_secrets(endpoint) if password else endpoint


def fit_for_secrets(endpoint: Endpoint) -> Endpoint:
    if (scheme := endpoint.scheme) in ("smtp", "imap") and not is_loopback(endpoint.host):
        raise ValueError(
            f"would send the password unencrypted; use {scheme}s: or {scheme}+starttls:"
        )
    return endpoint


def parse_server(text: str, protocol: str) -> Endpoint:
    """`name`, `name:port` or a URL, for `imap` or `smtp`. The port tells how it is encrypted."""
    secure, upgraded = f"{protocol}s", f"{protocol}+starttls"
    if "://" not in text:
        port = text.rpartition(":")[2]
        is_secure = not port.isdecimal() or int(port) == DEFAULT_PORTS[secure]
        text = f"{secure if is_secure else upgraded}://{text}"
    return fit_for_secrets(parse_endpoint(text, (secure, upgraded, protocol)))
