"""With no SMTP server, mail goes into a folder that the host reads in the browser."""

import mailbox
import os
from collections.abc import Iterator
from contextlib import contextmanager
from email import policy
from email.message import EmailMessage
from email.parser import BytesHeaderParser, BytesParser
from pathlib import Path

from pbem.mail.sending.transport import Deliver, ServerTrouble
from pbem.mail.writing.composer import Envelope


class LocalMailbox:
    def __init__(self, path: Path) -> None:
        self.path = path

    def _open(self) -> mailbox.Maildir:
        for folder in ("", "tmp", "new", "cur"):
            (self.path / folder).mkdir(mode=0o700, exist_ok=True)
        return mailbox.Maildir(self.path, create=False)

    @contextmanager
    def session(self) -> Iterator[Deliver]:
        yield self._deliver

    def _deliver(self, envelope: Envelope) -> None:
        try:
            if envelope.may_be_kept:
                self._open().add(envelope.raw.replace(b"\r\n", b"\n"))
        except OSError as error:
            raise ServerTrouble(f"{self.path}: {error.strerror}") from error

    def newest(self, count: int | None = None) -> list[tuple[str, EmailMessage]]:
        """Keys and headers."""
        files = [file for folder in ("new", "cur") for file in (self.path / folder).glob("*")]
        files.sort(key=lambda file: file.stat().st_mtime_ns, reverse=True)
        parser = BytesHeaderParser(policy=policy.default)
        return [
            (file.name.partition(":")[0], parser.parsebytes(file.read_bytes()))
            for file in files[:count]
        ]

    def read(self, key: str) -> EmailMessage | None:
        try:
            return BytesParser(policy=policy.default).parsebytes(self._open().get_bytes(key))
        except KeyError:
            return None

    def replace(self, key: str, raw: bytes) -> None:
        """It keeps its time, and so its place in the list."""
        for file in self.path.glob("*/*"):
            if file.name.partition(":")[0] == key:
                before = file.stat()
                self._open()[key] = raw.replace(b"\r\n", b"\n")
                os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
                return

    def discard(self, key: str) -> None:
        self._open().discard(key)
