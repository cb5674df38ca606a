"""Which parts of a mail are what its sender typed."""

from typing import Literal, TypeAlias

from msgspec import Struct

from pbem.mail.reading.decoding import unflow
from pbem.mail.reading.limits import MAX_TEXT_BYTES, OverLimit
from pbem.mail.reading.markup import html_to_text, strikes_out
from pbem.mail.reading.parts import MimePart

Wrapping: TypeAlias = Literal["smime", "pgp", "winmail"]

_WRAPPINGS: dict[str, Wrapping] = {
    "application/pkcs7-mime": "smime",
    "application/x-pkcs7-mime": "smime",
    "multipart/encrypted": "pgp",
    "application/ms-tnef": "winmail",
    "application/vnd.ms-tnef": "winmail",
}
_BLANK = " \t\r\n\u00a0\u200b\ufeff"


class Body(Struct, frozen=True):
    text: str = ""
    html: tuple[MimePart, ...] = ()  # the same text again, which few mails need opened
    wrapping: Wrapping | None = None  # a format that may hide the text from us

    def text_of_html(self) -> str:
        return "\n".join(html_to_text(part.text()) for part in self.html)


def read_body(mail: MimePart) -> Body:
    reader = _BodyReader()
    text = reader.text(mail)
    wrappings = (_WRAPPINGS[part.kind] for part in mail.walk() if part.kind in _WRAPPINGS)
    return Body(text, tuple(reader.passed_over), next(wrappings, None))


class _BodyReader:
    def __init__(self) -> None:
        self.bytes_read = 0
        self.passed_over: list[MimePart] = []

    def text(self, part: MimePart) -> str:
        if part.is_attachment or part.kind == "multipart/digest":
            return ""
        if part.kind in ("text/plain", "text/html"):
            return self._leaf(part)
        if part.kind == "multipart/alternative":
            return self._best_version(part)
        # Apple Mail cuts the text in two where a picture stands, so every piece counts.
        only_first = part.kind in ("multipart/signed", "multipart/related")
        pieces = map(self.text, part.children[:1] if only_first else part.children)
        return "\n".join(filter(None, pieces))

    def _best_version(self, part: MimePart) -> str:
        """The plain one, unless it is blank or cannot show what was struck out."""
        html = [each for each in part.walk() if each.kind == "text/html" and not each.is_attachment]
        if sum(len(each.body) for each in (*html, *self.passed_over)) > MAX_TEXT_BYTES:
            html = []
        struck = any(strikes_out(each.text()) for each in html)
        versions = sorted(part.children, key=lambda child: (child.kind == "text/plain") == struck)
        for version in versions:
            if (text := self.text(version)).strip(_BLANK):
                self.passed_over += html if version.kind == "text/plain" else []
                return text
        return ""

    def _leaf(self, part: MimePart) -> str:
        self.bytes_read += len(part.body)
        if self.bytes_read > MAX_TEXT_BYTES:
            raise OverLimit(f"more than {MAX_TEXT_BYTES // 2**20} MB of text")
        if part.kind == "text/html":
            return html_to_text(part.text())
        parameters = part.headers.parameters("content-type")
        if parameters.get("format", "").lower() == "flowed":
            return unflow(part.text(), parameters.get("delsp", "").lower() == "yes")
        return part.text()
