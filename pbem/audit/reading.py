"""A saved log to entries whose hashes and links hold."""

import json
import re
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

import rfc8785
from msgspec import Struct

from pbem.audit.faults import Unsound
from pbem.games.auditing import Fault
from pbem.log.chain import NO_HASH, Entry, seal, unseal
from pbem.log.events import FORMAT
from pbem.textfiles import UnreadableFile, decode_text

MAX_BYTES = 16 * 2**20
MAX_DEPTH = 16

_KEYS = ("seq", "at", "type", "data", "prev", "hash")
_TOO_DEEP = f"it is nested deeper than the limit of {MAX_DEPTH} levels"
# Besides spaces: a byte-order mark where files were joined, and the end-of-file mark of DOS.
_GAP = re.compile(r"[ \t\n\xa0\ufeff\x1a]*")


class LogLine(Struct, frozen=True):
    number: int  # in the file, where blank lines count too
    entry: Entry


def read_log(data: bytes) -> tuple[list[LogLine], Unsound | None]:
    """The lines up to the first damaged one, and what is wrong with that."""
    lines: list[LogLine] = []
    try:
        for line in _lines(_text(data)):
            lines.append(line)
    except Unsound as damage:
        return lines, damage
    return lines, None


def _text(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise Unsound(f"the file is larger than the limit of {MAX_BYTES // 2**20} MiB for a log")
    try:
        text = decode_text(data)
    except UnreadableFile as error:
        raise Unsound(f"this is not a pbem log, or it was saved wrongly: {error}") from None
    if _is_for_reading(text.strip()):
        raise Unsound("this is a transcript or a spreadsheet; give the log, which ends in .jsonl")
    return text


def _is_for_reading(text: str) -> bool:
    """Both of those exports end in a hash, and neither begins as JSON does."""
    return not text.startswith(("{", "[")) and bool(re.search(r'[0-9a-f]{64}"?$', text[-65:]))


def _lines(text: str) -> Iterator[LogLine]:
    """An event may span lines, as after `jq .`; it is known by the line where it begins."""
    number, counted, start = 1, 0, _after_gap(text, 0)
    last: Entry | None = None
    while start < len(text):
        number += text.count("\n", counted, start)
        try:
            value, end = _parse(text, start, first=last is None)
            last = _entry(value, last)
        except Fault as fault:
            raise Unsound(str(fault), number) from None
        yield LogLine(number, last)
        counted, start = start, _after_gap(text, end)


def _after_gap(text: str, position: int) -> int:
    return gap.end() if (gap := _GAP.match(text, position)) else position


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(unique := dict(pairs)) < len(pairs):
        raise Fault("it has the same key twice, so it could be read in two ways")
    return unique


_JSON = json.JSONDecoder(object_pairs_hook=_without_twins)


def _parse(text: str, start: int, first: bool) -> tuple[Any, int]:
    try:
        value, end = _JSON.raw_decode(text, start)
    except RecursionError:
        raise Fault(_TOO_DEEP) from None
    except ValueError:
        raise _no_event("it is not whole, valid JSON", first) from None
    if _deeper_than(value, MAX_DEPTH):
        raise Fault(_TOO_DEEP)
    return value, end


def _deeper_than(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_deeper_than(each, levels - 1) for each in inner)


def _no_event(why: str, first: bool) -> Fault:
    return Fault(f"this is not a pbem log, or its start is damaged: {why}" if first else why)


def _entry(value: Any, last: Entry | None) -> Entry:
    if last is None:
        _refuse_newer_format(value)
    if not isinstance(value, dict) or value.keys() != set(_KEYS):
        raise _no_event(f"it is not an object with just the keys {', '.join(_KEYS)}", last is None)
    entry = _typed(_hashed_part(value))
    _check_link(entry, last)
    return entry


def _refuse_newer_format(first: Any) -> None:
    """This comes before all else, as a newer format may hash differently."""
    match first:
        case {"seq": 1, "data": {"format": int(version)}} if version > FORMAT:
            raise Fault(
                f"the log is in format {version}, newer than the format {FORMAT} that this pbem "
                "reads; update pbem"
            )


def _hashed_part(value: dict[str, Any]) -> bytes:
    try:
        canonical = rfc8785.dumps({key: value[key] for key in _KEYS if key != "hash"})
    except ValueError:
        raise Fault("it holds a number or a character that no log can hold") from None
    if sha256(canonical).hexdigest() != value["hash"]:
        raise Fault("its hash does not match its content, so it was changed")
    return canonical


def _typed(canonical: bytes) -> Entry:
    try:
        entry = unseal(canonical)
        written = seal(entry.seq, entry.at, entry.event, entry.prev)
    except (ValueError, OverflowError, OSError) as error:  # the last two from a far-off time
        raise Fault(f"it is not an event of format {FORMAT}: {error}") from None
    if written != entry:
        raise Fault("it has a field, or a form of time, that pbem does not write")
    return entry


def _check_link(entry: Entry, last: Entry | None) -> None:
    due, head = (last.seq + 1, last.hash) if last else (1, NO_HASH)
    if entry.seq != due:
        raise Fault(
            f"it is event {entry.seq} where event {due} is due, so a line was dropped, doubled "
            "or moved"
        )
    if entry.prev != head:
        raise Fault("its `prev` is not the hash of the event before, so one of them was replaced")
