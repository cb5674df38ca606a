"""Text files as editors and shells really save them."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

_LOOK_ALIKES = {"\xa0": "a non-breaking space", **dict.fromkeys("“”„", "a curly quotation mark")}


class UnreadableFile(ValueError):
    """The message says why, without naming the file."""


def decode_text(data: bytes) -> str:
    """Decode UTF-8, -16 or -32, and turn every kind of line end into a line feed."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableFile(f"line {line} is not UTF-8 text; save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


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
