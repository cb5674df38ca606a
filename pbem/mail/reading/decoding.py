"""Transfer encodings, character sets, encoded words and `format=flowed`."""

import binascii
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header

import webencodings

_MAX_LINE = 2000  # `decode_header` is quadratic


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
    """As a browser would. With no known label it is UTF-8, and a bad byte becomes U+FFFD."""
    return str(webencodings.decode(data, webencodings.lookup(charset) or webencodings.UTF8)[0])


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
