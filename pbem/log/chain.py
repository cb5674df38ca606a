"""One link of the hash chain, and its two written forms."""

from datetime import UTC, datetime
from hashlib import sha256

import msgspec
import rfc8785
from msgspec import Raw, Struct

from pbem.log.events import EVENT_TYPES, Event

NO_HASH = "0" * 64


class Entry(Struct, frozen=True):
    seq: int
    at: int  # seconds since 1970
    event: Event
    prev: str
    hash: str
    canonical: bytes  # exactly what was hashed: the line without `hash`, in RFC 8785 form


class _Line(Struct, forbid_unknown_fields=True):
    seq: int
    at: datetime
    type: str
    data: Raw
    prev: str


_LINE = msgspec.json.Decoder(_Line)
_DATA = {name: msgspec.json.Decoder(kind) for name, kind in EVENT_TYPES.items()}


def iso_time(instant: int) -> str:
    return datetime.fromtimestamp(instant, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def seal(seq: int, at: int, event: Event, prev: str) -> Entry:
    data = msgspec.to_builtins(event)
    line = {
        "seq": seq,
        "at": iso_time(at),
        "type": type(event).__name__,
        "data": data,
        "prev": prev,
    }
    canonical = rfc8785.dumps(line)
    return Entry(seq, at, event, prev, sha256(canonical).hexdigest(), canonical)


def unseal(canonical: bytes) -> Entry:
    """Raises `ValueError` if this is not an entry."""
    line = _LINE.decode(canonical)
    if line.type not in _DATA:
        raise ValueError(f"unknown event type {line.type!r}")
    event: Event = _DATA[line.type].decode(line.data)
    digest = sha256(canonical).hexdigest()
    return Entry(line.seq, int(line.at.timestamp()), event, line.prev, digest, canonical)


def log_line(entry: Entry) -> bytes:
    """The entry as a line of the exported log."""
    fields = msgspec.structs.asdict(_LINE.decode(entry.canonical))
    return msgspec.json.encode(fields | {"hash": entry.hash}) + b"\n"
