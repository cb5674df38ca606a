"""Check a whole log, with no server, settings or database."""

import re
from collections.abc import Sequence

from msgspec import Struct

from pbem.audit.faults import Unsound, printable
from pbem.audit.findings import findings
from pbem.audit.reading import LogLine, read_log
from pbem.audit.replay import replay
from pbem.audit.stretches import stretches_of
from pbem.log.aggregate import GameAggregate
from pbem.log.chain import Entry
from pbem.log.events import GameCreated, GameStarted, MovePlayed, SecretRevealed

__all__ = ["Report", "Unsound", "verify"]

# What mail programs put inside a long word: spaces, quote marks and invisible break points.
_WRAPPING = re.compile(r"[\s>\"'“”„\xad\u200b\u2060\ufeff]")


class Report(Struct, frozen=True):
    entries: tuple[Entry, ...]
    aggregate: GameAggregate
    lines: tuple[str, ...]


def verify(data: bytes, head: str | None = None) -> Report:
    """`head` is a hash from a mail, which must be in the log. Raises `Unsound`."""
    wanted = None if head is None else _read_head(head)
    lines, damage = read_log(data)
    stretches = stretches_of(lines)
    try:
        aggregate = replay(stretches)  # a forgery above the damage is the first bad line
        if damage or aggregate is None:
            raise damage or Unsound("this is not a pbem log: the file is empty")
    except Unsound as fault:
        if not (fault.line and lines):
            raise
        raise Unsound(fault.why, fault.line, _place(lines, fault.line)) from fault
    said = (*findings(stretches, aggregate), _anchor(lines, wanted), f"Last hash: {aggregate.head}")
    return Report(tuple(line.entry for line in lines), aggregate, tuple(map(printable, said)))


def _place(lines: Sequence[LogLine], number: int) -> str:
    """Where in the game a line of the file is."""
    so_far = [line for line in lines if line.number <= number]
    moves = sum(isinstance(line.entry.event, MovePlayed) for line in so_far)
    match [line.entry.event for line in so_far if line.number == number]:
        case [MovePlayed()]:
            return f"at move {moves}"
        case [GameStarted()]:
            return "at the deal"
    return f"after move {moves}" if moves else "before the first move"


def _read_head(pasted: str) -> str:
    head = _WRAPPING.sub("", pasted.rpartition(":")[2]).lower().removesuffix(".")
    if not re.fullmatch(r"[0-9a-f]{64}", head):
        raise Unsound("the hash to look for must be 64 characters, each 0-9 or a-f; copy it whole")
    return head


def _anchor(lines: Sequence[LogLine], head: str | None) -> str:
    if head is None:
        return "Only a hash from a mail can show that the log was not cut short or rewritten."
    first = lines[0].entry.event
    if isinstance(first, GameCreated) and first.commitment == head:
        return (
            "The hash that you gave is the first dice commitment, so that secret was not swapped. "
            "It vouches for no line; a hash from a turn mail does."
        )
    found = next((line for line in lines if line.entry.hash == head), None)
    if found is None:
        raise Unsound(
            f"the hash {head} is not in the log, which ends at line {lines[-1].number}: the log "
            "was cut short or rewritten, is older than the hash, or is of another game"
        )
    # A secret needs no hash, as its commitment vouches for it.
    if all(isinstance(line.entry.event, SecretRevealed) for line in lines[found.entry.seq :]):
        return "The hash that you gave vouches for the whole log."
    return (
        f"The hash that you gave was made {_place(lines, found.number)}, and vouches for nothing "
        "later. Give the one from your newest mail."
    )
