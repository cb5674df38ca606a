"""Which parts of a mail are what its sender typed."""

from pbem.mail.reading.decoding import unflow
from pbem.mail.reading.limits import MAX_TEXT_BYTES, OverLimit
from pbem.mail.reading.markup import html_to_text
from pbem.mail.reading.parts import MimePart


def body_text(mail: MimePart) -> str:
    return _BodyReader().text(mail)


class _BodyReader:
    def __init__(self) -> None:
        self.bytes_read = 0

    def text(self, part: MimePart) -> str:
        if part.is_attachment or part.kind == "multipart/digest":
            return ""
        if part.kind in ("text/plain", "text/html"):
            return self._leaf(part)
        if part.kind == "multipart/alternative":
            plain_first = sorted(part.children, key=lambda child: child.kind != "text/plain")
            return next(filter(str.strip, map(self.text, plain_first)), "")
        # Apple Mail cuts the text in two where a picture stands, so every piece counts.
        only_first = part.kind in ("multipart/signed", "multipart/related")
        pieces = map(self.text, part.children[:1] if only_first else part.children)
        return "\n".join(filter(None, pieces))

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
