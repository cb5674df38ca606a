"""This module parses a mail with Python's `email` package, within the limits."""

import re
from base64 import b64decode
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32
from email.utils import getaddresses
from itertools import count
from typing import Any, cast

import webencodings

from pbem.mail.reading import limits
from pbem.mail.reading.limits import OverLimit

_BLANK_LINE = re.compile(rb"\A\r?\n|\n\r?\n")
_META_CHARSET = re.compile(rb"<meta[^<>]*charset\s*=[\s\"']*([\w-]+)", re.IGNORECASE)
_EXTENDED_PARAMETER = re.compile(r"\*[\d*]*+=")  # RFC 2231; `email` raises on a damaged one
_MAX_FIELD = 2000  # `email` takes quadratic time over parameters and encoded words
_MAX_ADDRESS_NESTING = 100  # `getaddresses` recurses into comments and groups


class _OneLineHeaders(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        text = " ".join(_decode(value.encode("ascii", "surrogateescape"), "utf-8").split())
        if name.lower().startswith("content-"):
            return _EXTENDED_PARAMETER.sub("=", text[:_MAX_FIELD])
        return text


class Part(Message):
    """A part is a whole mail or a piece of one. It stops the parser at the limits on parts."""

    def __init__(self, policy: Any = None) -> None:
        super().__init__(policy)
        self.children: list[Part] = []
        self.depth = 0
        self.part_numbers = count(2)

    def attach(self, payload: Any) -> None:
        payload.depth, payload.part_numbers = self.depth + 1, self.part_numbers
        if next(self.part_numbers) > limits.MAX_PARTS:
            raise OverLimit(f"more than {limits.MAX_PARTS} parts")
        if payload.depth > limits.MAX_NESTING:
            raise OverLimit(f"parts nested more than {limits.MAX_NESTING} deep")
        self.children.append(payload)
        super().attach(payload)

    def get_content_type(self) -> str:
        """The parser is told that an enclosed mail is a file, so that it leaves it unopened."""
        return "application/octet-stream" if self.kind.startswith("message/") else self.kind

    @property
    def kind(self) -> str:
        return self.keyword("content-type") or "text/plain"

    def keyword(self, name: str) -> str:
        """This is a header's value without its parameters and comments."""
        return self.get(name, "").partition(";")[0].partition("(")[0].strip().lower()

    def parameter(self, name: str) -> str:
        return str(self.get_param(name, "")).lower()

    def addresses(self, *names: str) -> tuple[str, ...]:
        found = (
            address.lower()
            for name in names
            for value in self.get_all(name, [])
            if value.count("(") + value.count(":") <= _MAX_ADDRESS_NESTING
            for _, address in getaddresses([value])
        )
        return tuple(dict.fromkeys(each for each in found if "@" in each and each.isprintable()))

    def content(self) -> bytes:
        if self.keyword("content-transfer-encoding") == "base64":
            # Some senders pad each line, and `email` would stop at the first padding.
            with suppress(ValueError):
                runs = str(self.get_payload()).split("=", limits.MAX_LINES)
                return b"".join(b64decode(f"{run}==") for run in runs)
        return cast(bytes, self.get_payload(decode=True))

    def text(self, most_bytes: int | None = None) -> str:
        data, charset = self.content()[:most_bytes], self.parameter("charset")
        if not charset and self.kind == "text/html" and (meta := _META_CHARSET.search(data[:2048])):
            charset = meta[1].decode()
        return _decode(data, charset).replace("\r\n", "\n")


_PARSER = BytesParser(Part, policy=_OneLineHeaders())


def parse(raw: bytes) -> Part:
    """This parses a whole mail, or raises `OverLimit`."""
    if len(raw) > limits.MAX_BYTES:
        raise OverLimit(f"more than {limits.MAX_BYTES // 2**20} MB")
    if raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n") > limits.MAX_LINES:
        raise OverLimit(f"more than {limits.MAX_LINES} lines")
    header_bytes = _end_of_headers(raw)
    _check_header_size(header_bytes)
    mail = cast(Part, _PARSER.parsebytes(raw))
    _, *parts = mail.walk()
    header_bytes += sum(len(f"{name}: {value}") for part in parts for name, value in part.items())
    _check_header_size(header_bytes)
    return mail


def parse_start(raw: bytes, body_bytes: int = 0) -> Part:
    """This parses the headers that the limit allows, with the body's start as a single part."""
    end = _end_of_headers(raw)
    if end > limits.MAX_HEADER_BYTES:
        end = raw.rfind(b"\n", 0, limits.MAX_HEADER_BYTES) + 1
    return cast(Part, _PARSER.parsebytes(raw[: end + body_bytes], headersonly=True))


def _end_of_headers(raw: bytes) -> int:
    blank = _BLANK_LINE.search(raw, 0, limits.MAX_HEADER_BYTES + 1)
    return blank.end() if blank else len(raw)


def _check_header_size(size: int) -> None:
    if size > limits.MAX_HEADER_BYTES:
        raise OverLimit(f"more than {limits.MAX_HEADER_BYTES // 2**10} KB of headers")


def _decode(data: bytes, charset: str) -> str:
    """With no known label the text is UTF-8, and a bad byte becomes U+FFFD."""
    return str(webencodings.decode(data, webencodings.lookup(charset) or webencodings.UTF8)[0])


def decode_words(value: str) -> str:
    """This gives a header with its encoded words as one printable line."""
    value = value[:_MAX_FIELD]
    with suppress(HeaderParseError, ValueError):
        words = decode_header(value)
        value = "".join(w if isinstance(w, str) else _decode(w, label or "") for w, label in words)
    return printable_line(value)


def printable_line(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())
