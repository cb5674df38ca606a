"""This module finds the parts of a mail that its sender typed."""

from typing import Literal, TypeAlias

from msgspec import Struct

from pbem.mail.reading.html_text import HtmlText
from pbem.mail.reading.limits import MAX_TEXT_BYTES, OverLimit
from pbem.mail.reading.message import Part

Wrapping: TypeAlias = Literal["smime", "pgp", "winmail"]

_WRAPPINGS: dict[str, Wrapping] = {
    "application/pkcs7-mime": "smime",
    "application/x-pkcs7-mime": "smime",
    "multipart/encrypted": "pgp",
    "application/ms-tnef": "winmail",
    "application/vnd.ms-tnef": "winmail",
}
_MOST_FILES, _START_OF_A_FILE = 10, 20_000
_BLANK = " \t\r\n\u00a0\u200b\ufeff"


class Body(Struct, frozen=True):
    text: str = ""
    text_of_html: str = ""  # of the HTML version, where the plain one was taken
    wrapping: Wrapping | None = None  # a format that may hide the text from us
    other_text: str = ""  # of the text parts that came as files, where a step may have ended up


def read_body(mail: Part) -> Body:
    reader = _BodyReader(mail)
    text = reader.text(mail)
    wrappings = (_WRAPPINGS[part.kind] for part in mail.walk() if part.kind in _WRAPPINGS)
    return Body(text, "\n".join(reader.passed_over), next(wrappings, None), "\n".join(reader.files))


class _BodyReader:
    def __init__(self, mail: Part) -> None:
        self.has_one_text = sum(p.kind.startswith(("text/", "message/")) for p in mail.walk()) == 1
        self.bytes_read = 0
        self.bytes_of_html = 0
        self.passed_over: list[str] = []
        self.files: list[str] = []

    def text(self, part: Part) -> str:
        if self._is_attachment(part) or part.kind == "multipart/digest":
            self._note_file(part)
            return ""
        if part.kind in ("text/plain", "text/html"):
            return self._leaf(part)
        if part.kind == "multipart/alternative":
            return self._best_version(part)
        # Apple Mail cuts the text in two where a picture stands, so every piece counts.
        only_first = part.kind in ("multipart/signed", "multipart/related")
        for child in part.children[1:] if only_first else ():
            self._note_file(child)
        pieces = map(self.text, part.children[:1] if only_first else part.children)
        return "\n".join(filter(None, pieces))

    def _note_file(self, part: Part) -> None:
        """A large file is no reply, and its start is enough to ask about."""
        if part.kind in ("text/plain", "text/html") and len(self.files) < _MOST_FILES:
            start = part.text()[:_START_OF_A_FILE]
            self.files.append(HtmlText(start).text if part.kind == "text/html" else start)

    def _is_attachment(self, part: Part) -> bool:
        """A part with a name is a file, unless it is shown inline as the mail's only text."""
        disposition = part.keyword("content-disposition")
        if disposition == "inline" and self.has_one_text:
            return False
        return disposition == "attachment" or part.get_filename() is not None

    def _best_version(self, part: Part) -> str:
        """The best is the plain one, unless it is blank or cannot show what was struck out."""
        html = [p for p in part.walk() if p.kind == "text/html" and not self._is_attachment(p)]
        self.bytes_of_html += sum(len(each.content()) for each in html)
        pages = [HtmlText(each.text()) for each in html if self.bytes_of_html <= MAX_TEXT_BYTES]
        struck = any(page.strikes_out for page in pages)
        versions = sorted(part.children, key=lambda child: (child.kind == "text/plain") == struck)
        for version in versions:
            if (text := self.text(version)).strip(_BLANK):
                self.passed_over += [page.text for page in pages if version.kind == "text/plain"]
                return text
        return ""

    def _leaf(self, part: Part) -> str:
        self.bytes_read += len(part.content())
        if self.bytes_read > MAX_TEXT_BYTES:
            raise OverLimit(f"more than {MAX_TEXT_BYTES // 2**20} MB of text")
        if part.kind == "text/html":
            return HtmlText(part.text()).text
        if part.parameter("format") == "flowed":
            return _unflow(part.text(), delete_space=part.parameter("delsp") == "yes")
        return part.text()


def _unflow(text: str, delete_space: bool) -> str:
    """This joins the lines that RFC 3676 marks as wrapped."""
    pieces, flowing_quote = [], None
    for line in text.split("\n"):
        unquoted = line.lstrip(">")
        quote, content = line.removesuffix(unquoted), unquoted.removeprefix(" ")
        if quote != flowing_quote or content in ("", "-- "):
            pieces.append(f"\n{quote} " if quote else "\n")
        flows = content.endswith(" ") and content != "-- "
        pieces.append(content[:-1] if flows and delete_space else content)
        flowing_quote = quote if flows else None
    return "".join(pieces).removeprefix("\n")
