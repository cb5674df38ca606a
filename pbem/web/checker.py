"""The page that checks a log in the browser. It is one file, so that it works when saved."""

import re
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from jinja2.utils import htmlsafe_json_dumps

from pbem.games.interface import AnyTitle
from pbem.games.titles import folder_of

_PAGE = Path(__file__).with_name("static") / "check.html"
_PLACE_FOR_GAMES = "// The server puts its games here."


def checker_page(titles: Iterable[AnyTitle]) -> str:
    """The page knows these titles, and proves the dice of no other."""
    scripts = "\n".join(map(_script_of, titles))
    return _PAGE.read_text(encoding="utf-8").replace(_PLACE_FOR_GAMES, scripts)


def _script_of(title: AnyTitle) -> str:
    folder = folder_of(title, "static")
    if folder and (own := folder / "check.js").is_file():
        # A block keeps the names in one game's script from clashing with another's.
        return "{\n" + own.read_text(encoding="utf-8") + "\n}"
    if title.auditor.logs_draws:
        name, label = htmlsafe_json_dumps(title.name), htmlsafe_json_dumps(title.label)
        return f"GAMES.set({name}, listingDraws({label}));"
    return ""


def security_policy(page: str) -> str:
    """The policy allows the page's own style and script, by their hashes, and no other."""
    allowed = (
        f"{tag}-src 'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"
        for tag, code in re.findall(r"<(style|script)>(.*?)</\1>", page, re.DOTALL)
    )
    rest = "connect-src 'self'; img-src data:; frame-ancestors 'none'"
    return "; ".join(("default-src 'none'", *allowed, rest))
