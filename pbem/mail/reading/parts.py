"""A mail's MIME tree, within the limits.

Python's parser reads only the headers. Left to itself it visits every line of every photo, and
recurses as deep as the sender likes, before any limit could be checked.
"""

import re
from collections.abc import Iterator
from email.parser import HeaderParser
from email.utils import getaddresses

from msgspec import Struct

from pbem.mail.reading.decoding import decode, undo_transfer
from pbem.mail.reading.limits import MAX_BYTES, MAX_HEADER_BYTES, MAX_NESTING, MAX_PARTS, OverLimit

_BLANK_LINE = re.compile(rb"\A\r?\n|\n\r?\n")
_PARAMETER = re.compile(r';\s*+([\w*-]++)\s*+=\s*+(?:"([^"]*+)"?|([^;\s]*+))')
_META_CHARSET = re.compile(rb"<meta[^<>]*charset\s*=[\s\"']*([\w-]+)", re.IGNORECASE)
_MAX_BOUNDARY = 200
_MAX_ADDRESS_NESTING = 100  # `getaddresses` recurses into comments and groups


class Headers:
    def __init__(self, block: bytes) -> None:
        self._fields: dict[str, list[str]] = {}
        for name, value in HeaderParser().parsestr(decode(block, "utf-8")).raw_items():
            self._fields.setdefault(name.lower(), []).append(" ".join(value.split()))

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def all(self, name: str) -> list[str]:
        return self._fields.get(name, [])

    def first(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def keyword(self, name: str) -> str:
        """A field's value without its parameters and comments."""
        return self.first(name).partition(";")[0].partition("(")[0].strip().lower()

    def parameters(self, name: str) -> dict[str, str]:
        found = _PARAMETER.findall(self.first(name))
        return {key.lower().partition("*")[0]: quoted or bare for key, quoted, bare in found}

    def addresses(self, *names: str) -> tuple[str, ...]:
        found = (
            address.lower()
            for name in names
            for value in self.all(name)
            if value.count("(") + value.count(":") <= _MAX_ADDRESS_NESTING
            for _, address in getaddresses([value])
        )
        return tuple(dict.fromkeys(each for each in found if "@" in each and each.isprintable()))


class MimePart(Struct, frozen=True):
    """An enclosed mail is a leaf: its own parts are never opened."""

    headers: Headers
    body: memoryview
    children: tuple["MimePart", ...] = ()

    @property
    def kind(self) -> str:
        return self.headers.keyword("content-type") or "text/plain"

    @property
    def is_attachment(self) -> bool:
        return (
            self.headers.keyword("content-disposition") == "attachment"
            or "filename" in self.headers.parameters("content-disposition")
            or "name" in self.headers.parameters("content-type")
        )

    def text(self, most_bytes: int | None = None) -> str:
        encoding = self.headers.keyword("content-transfer-encoding")
        data = undo_transfer(bytes(self.body[:most_bytes]), encoding)
        charset = self.headers.parameters("content-type").get("charset", "")
        if not charset and self.kind == "text/html" and (meta := _META_CHARSET.search(data[:2048])):
            charset = meta[1].decode()
        return decode(data, charset).replace("\r\n", "\n").removesuffix("\r")

    def walk(self) -> Iterator["MimePart"]:
        yield self
        for child in self.children:
            yield from child.walk()


def read_top(raw: bytes) -> MimePart:
    """The mail as a single part, with as many of its headers as the limit allows."""
    data = memoryview(raw)
    end = _end_of_headers(data)
    if end > MAX_HEADER_BYTES:
        end = raw.rfind(b"\n", 0, MAX_HEADER_BYTES) + 1
    return MimePart(Headers(raw[:end]), data[end:])


def read_tree(raw: bytes) -> MimePart:
    if len(raw) > MAX_BYTES:
        raise OverLimit(f"more than {MAX_BYTES // 2**20} MB")
    return _TreeReader().read(memoryview(raw), depth=0)


class _TreeReader:
    def __init__(self) -> None:
        self.parts = 0
        self.header_bytes = 0

    def read(self, data: memoryview, depth: int) -> MimePart:
        end = _end_of_headers(data)
        self._count(end, depth)
        part = MimePart(Headers(bytes(data[:end])), data[end:])
        children = tuple(self.read(section, depth + 1) for section in _sections(part))
        return MimePart(part.headers, part.body, children)

    def _count(self, header_bytes: int, depth: int) -> None:
        self.parts += 1
        self.header_bytes += header_bytes
        if self.parts > MAX_PARTS:
            raise OverLimit(f"more than {MAX_PARTS} parts")
        if depth > MAX_NESTING:
            raise OverLimit(f"parts nested more than {MAX_NESTING} deep")
        if self.header_bytes > MAX_HEADER_BYTES:
            raise OverLimit(f"more than {MAX_HEADER_BYTES // 2**10} KB of headers")


def _end_of_headers(data: memoryview) -> int:
    blank = _BLANK_LINE.search(data[: MAX_HEADER_BYTES + 1])
    return blank.end() if blank else len(data)


def _sections(part: MimePart) -> Iterator[memoryview]:
    boundary = part.headers.parameters("content-type").get("boundary", "").encode()
    if not part.kind.startswith("multipart/") or not 0 < len(boundary) <= _MAX_BOUNDARY:
        return
    start = None
    for found in _delimiters(boundary, part.body):
        if start is not None:
            yield part.body[start : found.start()]
        if found[1]:
            return
        start = found.end() + 1
    if start is not None:
        yield part.body[start:]


def _delimiters(boundary: bytes, body: memoryview) -> Iterator[re.Match[bytes]]:
    # Two patterns, because one that begins with a literal is searched for many times faster.
    line = rb"--%b(--)?[ \t]*+\r?(?=\n|\Z)" % re.escape(boundary)
    if first := re.match(line, body):
        yield first
    yield from re.finditer(rb"\n" + line, body)
