"""This module turns HTML into plain text.

It takes lxml's events and builds no tree: 20 KB of unclosed tags can make a tree of 800 MB.
"""

import re
from collections.abc import Mapping

from lxml import etree

from pbem.mail.reading.limits import MAX_HTML_NESTING, OverLimit

_STRIKE_TAG = re.compile(r"<(/?)(?:s|strike)(?=[\s>])", re.IGNORECASE)
_HIDDEN = {"style", "script", "title"}
_PARAGRAPHS = {"p", "blockquote", "pre", "hr", "table", "ul", "ol", *(f"h{n}" for n in "123456")}
_BLOCKS = {"div", "li", "tr", "td", "th", "dt", "dd", "section", "article", "header", "footer"}


class HtmlText:
    """Its `text` leaves out what is struck out, and has `>` before each line of a blockquote."""

    def __init__(self, html: str) -> None:
        self.strikes_out = False
        self._lines: list[str] = []
        self._pieces: list[str] = []
        self._open: list[frozenset[str]] = [frozenset()]  # the tags in force, at each depth
        html = _STRIKE_TAG.sub(r"<\1del", html)  # lxml would end these at a paragraph
        parser = etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True)
        etree.fromstring(html.encode(), parser)
        self.text = "\n".join(self._lines).strip("\n")

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > MAX_HTML_NESTING:
            raise OverLimit(f"HTML nested more than {MAX_HTML_NESTING} deep")
        if tag == "br":
            self._end_line()
        self._end_block(tag)
        if tag == "del" or "line-through" in attributes.get("style", "").lower():
            self.strikes_out, tag = True, "del"
        self._open.append(self._open[-1] | {tag} & {"blockquote", "pre", "del", *_HIDDEN})

    def end(self, tag: str) -> None:
        self._end_block(tag)
        self._open.pop()

    def data(self, text: str) -> None:
        if self._open[-1] & {"del", *_HIDDEN}:
            return
        first, *others = text.split("\n") if "pre" in self._open[-1] else [text]
        self._pieces.append(first)
        for line in others:
            self._end_line()
            self._pieces.append(line)

    def close(self) -> None:
        self._end_block("div")

    def _end_block(self, tag: str) -> None:
        if tag in _BLOCKS or tag in _PARAGRAPHS:
            if "".join(self._pieces).strip():
                self._end_line()
            self._pieces = []
        if tag in _PARAGRAPHS and self._lines and self._lines[-1] not in ("", ">"):
            self._lines.append(">" if tag != "blockquote" and self._is_quoting else "")

    def _end_line(self) -> None:
        quote = [">"] if self._is_quoting else []
        self._lines.append(" ".join(quote + "".join(self._pieces).split()))
        self._pieces = []

    @property
    def _is_quoting(self) -> bool:
        return "blockquote" in self._open[-1]
