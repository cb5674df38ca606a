"""The picture's font: which letters it has and how much room they take."""

from functools import lru_cache
from unicodedata import normalize

from font_source_sans_pro import font_files_ttf
from PIL import ImageFont

_MEASURING_SIZE = 40
_NOT_A_CHARACTER = "\uffff"


@lru_cache(maxsize=16)
def font(pixels: int, bold: bool) -> ImageFont.FreeTypeFont:
    file = font_files_ttf["SourceSansProBold" if bold else "SourceSansPro"]
    return ImageFont.truetype(file, pixels, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=512)
def width_of(text: str, size: float, bold: bool = True) -> float:
    return font(_MEASURING_SIZE, bold).getlength(text) * size / _MEASURING_SIZE


@lru_cache(maxsize=256)
def printable(text: str) -> str:
    """The text without what the font lacks, or nothing if that would lose a letter."""
    text = " ".join(normalize("NFC", text).split())
    if any(each.isalnum() and not _has_glyph(each) for each in text):
        return ""
    return " ".join("".join(filter(_has_glyph, text)).split())


def _has_glyph(character: str) -> bool:
    return character.isprintable() and _glyph(character) != _glyph(_NOT_A_CHARACTER)


@lru_cache(maxsize=1024)
def _glyph(character: str) -> bytes:
    return bytes(font(_MEASURING_SIZE, True).getmask(character))


def shortened(text: str, size: float, room: float) -> str:
    while width_of(text, size) > room and len(text) > 1:
        text = text[:-2] + "…"
    return text


def wrapped(text: str, size: float, room: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}", size, bold=False) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
