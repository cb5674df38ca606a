"""This module writes a MIME message. `email` writes the headers and `binascii` encodes the parts.

`EmailMessage` would do it all, but takes 15 ms for these 2, in a whole turn of 30 ms.
"""

from base64 import b64encode
from binascii import b2a_qp
from collections.abc import Mapping
from email.policy import EmailPolicy
from secrets import token_hex
from typing import Any

_POLICY = EmailPolicy(linesep="\r\n", cte_type="7bit")
_LINE = 76
# Python would fold these into encoded words, which mail clients do not read here.
_NEVER_ENCODED = {"list-unsubscribe", "message-id", "in-reply-to", "references", "x-pbem-head"}


def message(headers: Mapping[str, Any], body: bytes) -> bytes:
    """Headers with no value are left out."""
    return _headers({**headers, "MIME-Version": "1.0"}) + body


def text_part(subtype: str, text: str) -> bytes:
    headers = {
        "Content-Type": f'text/{subtype}; charset="utf-8"',
        "Content-Transfer-Encoding": "quoted-printable",
    }
    lines = b"\r\n".join([*text.encode().splitlines(), b""])
    return _headers(headers) + b"\r\n" + b2a_qp(lines)


def file_part(kind: str, content: bytes, name: str, content_id: str | None = None) -> bytes:
    """With an id it is shown in the HTML, and without one it is attached."""
    headers = {
        "Content-Type": kind,
        "Content-Transfer-Encoding": "base64",
        "Content-Disposition": f'{"inline" if content_id else "attachment"}; filename="{name}"',
        "Content-ID": content_id and f"<{content_id}>",
    }
    encoded = b64encode(content)
    lines = [encoded[start : start + _LINE] for start in range(0, len(encoded), _LINE)]
    return b"\r\n".join([_headers(headers), *lines, b""])


def multipart(subtype: str, *parts: bytes) -> bytes:
    """One part alone needs no wrapping."""
    if len(parts) == 1:
        return parts[0]
    boundary = f"=_{token_hex(8)}"  # neither encoding can produce `=_`
    line = f"\r\n--{boundary}".encode()
    head = _headers({"Content-Type": f'multipart/{subtype}; boundary="{boundary}"'})
    return b"".join([head, *(line + b"\r\n" + part for part in parts), line, b"--\r\n"])


def _headers(headers: Mapping[str, Any]) -> bytes:
    return b"".join(_header(name, value) for name, value in headers.items() if value)


def _header(name: str, value: Any) -> bytes:
    if name.lower() in _NEVER_ENCODED:
        return (f"{name}: " + "\r\n ".join(value.split()) + "\r\n").encode()
    line = f"{name}: {value}"
    if len(line) <= _LINE and line.isascii() and line.isprintable():
        return f"{line}\r\n".encode()
    return _POLICY.fold_binary(*_POLICY.header_store_parse(name, value))
