"""HTML to plain text in one pass. `html.parser` is quadratic on unclosed tags."""

import re
from html import unescape

# Each branch succeeds once it has begun, if need be at the end of the text.
_TOKEN = re.compile(
    r"""
      <!--.*?(?:-->|\Z)
    | <(?P<hidden>style|script|title)\b.*?(?:</(?P=hidden)\s*+>|\Z)
    | <[!?][^>]*+>?
    | <(?P<closing>/?)(?P<tag>[a-z][^\s/>]*+)(?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^>])*+>?
    | (?P<text>.[^<]*+)
    """,
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_HUGE_REFERENCE = re.compile(r"&#[0-9]{10,}+;?")  # `unescape` raises on these
_STRIKE = re.compile(r"<(?:(?:s|del|strike)[\s>]|[a-z][^<>]{0,500}line-through)", re.IGNORECASE)
_PARAGRAPHS = {"p", "blockquote", "pre", "hr", "table", "ul", "ol", *(f"h{n}" for n in "123456")}
_BLOCKS = {"div", "li", "tr", "td", "th", "dt", "dd", "section", "article", "header", "footer"}


def strikes_out(html: str) -> bool:
    return bool(_STRIKE.search(html))


def html_to_text(html: str) -> str:
    """The words that are not struck out, with `>` before each line of a blockquote."""
    page = _Page()
    for token in _TOKEN.finditer(html):
        if token["text"]:
            page.write(unescape(_HUGE_REFERENCE.sub("\ufffd", token["text"])))
        elif token["tag"]:
            name, closing = token["tag"].lower(), bool(token["closing"])
            page.tag(name, closing)
            page.strike(name, closing, bool(_STRIKE.match(token[0])))
    page.end_block()
    return "\n".join(page.lines).strip("\n")


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._pieces: list[str] = []
        self._open = {"blockquote": 0, "pre": 0}
        self._striking_tag = ""
        self._striking_depth = 0

    def strike(self, name: str, closing: bool, strikes: bool) -> None:
        if self._striking_depth and name == self._striking_tag:
            self._striking_depth += -1 if closing else 1
        elif strikes and not self._striking_depth:
            self._striking_tag, self._striking_depth = name, 1

    def write(self, text: str) -> None:
        if self._striking_depth:
            return
        first, *others = text.split("\n") if self._open["pre"] else [text]
        self._pieces.append(first)
        for line in others:
            self._end_line()
            self._pieces.append(line)

    def tag(self, name: str, closing: bool) -> None:
        if name == "br":
            self._end_line()
        elif name in _BLOCKS or name in _PARAGRAPHS:
            self.end_block()
        if name in self._open:
            self._open[name] = max(0, self._open[name] + (-1 if closing else 1))
        if name in _PARAGRAPHS and self.lines and self.lines[-1] not in ("", ">"):
            self._end_line()

    def end_block(self) -> None:
        if "".join(self._pieces).strip():
            self._end_line()
        self._pieces = []

    def _end_line(self) -> None:
        quote = [">"] if self._open["blockquote"] else []
        self.lines.append(" ".join(quote + "".join(self._pieces).split()))
        self._pieces = []
