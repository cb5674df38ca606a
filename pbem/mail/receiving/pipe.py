"""One mail from a mail server's pipe."""

from typing import BinaryIO

from pbem.mail.reading.limits import MAX_BYTES

_PIECE = 64 * 1024


def read_piped(stream: BinaryIO) -> tuple[bytes, str | None]:
    """The mail, cut just past the size limit, and the sender on its mbox `From ` line, if any."""
    first, sender = stream.readline(_PIECE), None
    if first.startswith(b"From ") and not first[4:].lstrip().startswith(b":"):
        sender = first[5:].partition(b" ")[0].strip().decode(errors="replace")
        first = b""
    raw = first + stream.read(MAX_BYTES + 1 - len(first))
    while stream.read(_PIECE):  # some mail servers take a closed pipe for a failure
        pass
    return raw, sender
