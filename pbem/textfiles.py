"""Text files as editors and shells really save them."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LOOK_ALIKES = {"\xa0": "a non-breaking space", **dict.fromkeys("“”„", "a curly quotation mark")}


class UnreadableFile(ValueError):
    """The message says why, without naming the file."""


def decode_text(data: bytes) -> str:
    """Decode UTF-8, -16 or -32, and turn every kind of line end into a line feed."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableFile(f"line {line} is not UTF-8 text; save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    if data[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if data[:1] == b"\0" else "utf-8-sig"


def read_toml(path: Path) -> dict[str, Any]:
    try:
        text = decode_text(path.read_bytes())
        return tomllib.loads(text)
    except OSError as error:
        raise UnreadableFile(error.strerror or str(error)) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UnreadableFile(f"not valid TOML: {error}{_look_alike(text, error)}") from None


def _look_alike(text: str, error: Exception) -> str:
    """What a word processor may have put on the faulty line, as the eye cannot find it."""
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    found = next((name for mark, name in _LOOK_ALIKES.items() if mark in line), None)
    return f"; that line holds {found}" if found else ""
