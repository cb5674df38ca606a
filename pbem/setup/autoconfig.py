"""Asking a domain for its mail servers, as mail programs do (draft-ietf-mailmaint-autoconfig)."""

from collections.abc import Sequence
from http.client import HTTPException
from urllib.request import urlopen
from xml.etree.ElementTree import Element, ParseError, fromstring

from pbem.mail.tls import tls_context
from pbem.setup.providers import Provider

SOURCES = (
    "https://autoconfig.{}/mail/config-v1.1.xml",
    "https://{}/.well-known/autoconfig/mail/config-v1.1.xml",
    "https://v1.ispdb.net/{}",
)
_TIMEOUT, _MAX_BYTES = 5, 100_000
_SCHEMES = {"SSL": "{}s", "STARTTLS": "{}+starttls"}  # a password never goes unencrypted


def look_up(domain: str, sources: Sequence[str] = SOURCES) -> Provider | None:
    for source in sources:
        try:
            with urlopen(source.format(domain), timeout=_TIMEOUT, context=tls_context()) as answer:
                config = fromstring(answer.read(_MAX_BYTES))
        except (OSError, HTTPException, ValueError, ParseError):
            continue
        imap, imap_user = _server(config, "incomingServer", "imap", domain)
        smtp, smtp_user = _server(config, "outgoingServer", "smtp", domain)
        if imap and smtp:
            return Provider(domain, imap, smtp, imap_user=imap_user, smtp_user=smtp_user)
    return None


def _server(config: Element, tag: str, protocol: str, domain: str) -> tuple[str, str]:
    """The URL and the user of the first that is encrypted."""
    for server in config.iterfind(f".//{tag}[@type='{protocol}']"):
        host, port, security, user = (
            server.findtext(name, "").strip()
            for name in ("hostname", "port", "socketType", "username")
        )
        if host and port.isdecimal() and security in _SCHEMES:
            host = host.replace("%EMAILDOMAIN%", domain)
            return f"{_SCHEMES[security].format(protocol)}://{host}:{port}", user
    return "", ""
