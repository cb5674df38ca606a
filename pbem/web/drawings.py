"""Leaves out of a page the drawings that its script already holds. `redraw.js` puts them back."""

from hashlib import sha256

from markupsafe import Markup

HELD = "X-Drawings-Held"  # a header with their digests


def drawing(svg: Markup, held: str = "") -> Markup:
    digest = sha256(svg.encode()).hexdigest()[:16]
    return Markup('<g data-drawing="{}">{}</g>').format(digest, "" if digest in held else svg)
