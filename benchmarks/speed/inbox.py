"""The SMTP server that pbem sends to."""

import asyncio
import re
from threading import Condition

from aiosmtpd.smtp import SMTP, Envelope, Session
from msgspec import Struct

from tests.support.servers import MailServer

_HEAD = re.compile(rb"X-PBEM-Head:\s+(\w+)")
_REPLY_TO = re.compile(rb"Reply-To:[^@]*?([\w.+=-]+@[\w.-]+)")


class TurnMail(Struct, frozen=True):
    size: int
    player: str
    reply_to: str


class Inbox(MailServer):
    """Parses no mail, so that it takes little from the server's cores."""

    def __init__(self) -> None:
        super().__init__()
        self.received, self.delay, self.has_sign_in = 0, 0.0, False
        self._turns: dict[str, TurnMail] = {}  # by the head of the game's log
        self._arrival = Condition()

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        await asyncio.sleep(self.delay)
        raw = envelope.original_content or b""
        headers = raw[: raw.index(b"\r\n\r\n") + 2]
        self.received += 1
        self.has_sign_in |= b"X-PBEM-Kind: sign-in\r\n" in headers
        if b"X-PBEM-Kind: turn\r\n" in headers:
            reply_to = b"".join(_REPLY_TO.findall(headers)).decode()
            with self._arrival:
                (head,) = _HEAD.findall(headers)
                self._turns[head.decode()] = TurnMail(len(raw), envelope.rcpt_tos[0], reply_to)
                self._arrival.notify_all()
        return "250 OK"

    def wait_for(self, head: str) -> TurnMail:
        with self._arrival:
            if not self._arrival.wait_for(lambda: head in self._turns, timeout=60):
                raise TimeoutError("a move's mail did not come")
            return self._turns[head]
