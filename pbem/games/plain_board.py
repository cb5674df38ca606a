"""The page and the picture that a game gets from its SVG, its text and its offers."""

from msgspec import Struct

from pbem.games.values import Names, Offer, TextBlock

_PICTURE_WIDTH = 572
_FONT = "Source Sans Pro"


class PlainBoard(Struct, frozen=True):
    svg: str
    text: list[TextBlock]
    scores: dict[str, int]
    names: Names
    has_news: bool = False  # whether changes are marked on it


class PlainTurn(Struct, frozen=True):
    board: PlainBoard
    offers: list[Offer]
    text: str  # the draft
    story: list[str]  # what it would do; empty if it cannot be played
    refusal: str = ""


def png_of(svg: str) -> bytes:
    """All text is set in the font that ships with pbem, so the picture is the same anywhere."""
    from font_source_sans_pro import font_files_ttf
    from resvg_py import svg_to_bytes

    return bytes(
        svg_to_bytes(
            svg,
            background="#fff",
            width=_PICTURE_WIDTH,
            skip_system_fonts=True,
            font_files=[font_files_ttf[each] for each in ("SourceSansPro", "SourceSansProBold")],
            font_family=_FONT,
            serif_family=_FONT,
            sans_serif_family=_FONT,
        )
    )
