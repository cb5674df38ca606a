"""The ornaments that open and close our mails, by which we know them again when quoted."""

import re

# Dots and colons mean nothing to HTML, Markdown, quoted-printable or a line wrapper.
TOP_MARK = ".::.::."
FOOT_MARK = "::.:.::"

_MARK = re.compile(f"({re.escape(TOP_MARK)}|{re.escape(FOOT_MARK)})")
INVISIBLES = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"))

_COLONS, _DOTS = ":：﹕︓∶", ".．﹒․·"
_MAY_VANISH = rf"(?:[\s\\]|<[^<>]*+>|[^\x00-\x7f{_COLONS}{_DOTS}])*+"
_CORE = re.compile(rf"([{_COLONS}]{_MAY_VANISH})[{_DOTS}](?={_MAY_VANISH}[{_COLONS}])")


def defuse(text: str) -> str:
    """Text or HTML in which no client's conversion can bring out a mark.

    Both marks hold a dot between two colons, so every such dot becomes a comma.
    """
    return _CORE.sub(r"\1,", text)


def split_at_marks(line: str) -> list[str]:
    """The marks in a line and the pieces around them, in order."""
    pieces = _MARK.split(line.translate(INVISIBLES).replace("\\", ""))
    return pieces if len(pieces) > 1 else [line]
