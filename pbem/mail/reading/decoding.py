"""Transfer encodings, character sets, encoded words and `format=flowed`."""

import binascii
import codecs
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header

_MAX_LINE = 2000  # `decode_header` is quadratic
# Python's own codecs, which no mail uses; some are quadratic.
_NOT_CHARSETS = {"punycode", "idna", "unicode-escape", "raw-unicode-escape"}


def undo_transfer(data: bytes, encoding: str) -> bytes:
    if encoding == "quoted-printable":
        return binascii.a2b_qp(data)
    if encoding != "base64":
        return data
    try:
        # Some senders pad each line, and the decoder would stop at the first padding.
        return b"".join(binascii.a2b_base64(run + b"==") for run in data.split(b"="))
    except binascii.Error:
        return b""


def decode(data: bytes, charset: str) -> str:
    """A missing or wrong label is taken for UTF-8, or failing that for Windows-1250."""
    for name in (charset, "utf-8"):
        try:
            if codecs.lookup(name).name not in _NOT_CHARSETS:
                return data.decode(name).encode(errors="replace").decode()
        except (LookupError, ValueError):
            continue
    return data.decode("cp1250", errors="replace")


def decode_words(value: str) -> str:
    value = value[:_MAX_LINE]
    try:
        words = decode_header(value)
    except (HeaderParseError, ValueError):
        return printable_line(value)
    return printable_line(
        "".join(w if isinstance(w, str) else decode(w, charset or "") for w, charset in words)
    )


def printable_line(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def unflow(text: str, delete_space: bool) -> str:
    """Join the lines that RFC 3676 marks as wrapped."""
    paragraphs = _paragraphs(text, delete_space)
    return "\n".join(">" * depth + " " * bool(depth) + "".join(run) for depth, run in paragraphs)


def _paragraphs(text: str, delete_space: bool) -> Iterator[tuple[int, list[str]]]:
    run: list[str] = []
    run_depth = 0
    for line in text.split("\n"):
        unquoted = line.lstrip(">")
        depth, content = len(line) - len(unquoted), unquoted.removeprefix(" ")
        if run and (depth != run_depth or content in ("", "-- ")):
            yield run_depth, run
            run = []
        flows = content.endswith(" ") and content != "-- "
        run.append(content[:-1] if flows and delete_space else content)
        run_depth = depth
        if not flows:
            yield depth, run
            run = []
    if run:
        yield run_depth, run
