"""Sending by SMTP: plain, STARTTLS or implicit TLS, with certificates verified."""

import re
import smtplib
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from pbem.mail.endpoint import Endpoint
from pbem.mail.sending.transport import Deferred, Deliver, Rejected, ServerTrouble
from pbem.mail.writing.composer import Envelope

_TIMEOUT = 20
_LOGGED_IN, _CLOSING, _LOGIN_NEEDED = 235, 421, (530, 534, 535, 538)
_ABOUT_US = ("relay", "sender", "authenticat", "denied", "blocked", "helo")


@dataclass(frozen=True)
class Smtp:
    server: Endpoint
    plain_sender: str

    @contextmanager
    def session(self) -> Iterator[Deliver]:
        with closing(self._connect()) as connection:
            yield partial(self._deliver, connection)
            with suppress(OSError):
                connection.quit()

    def _connect(self) -> smtplib.SMTP:
        server = self.server
        connection: smtplib.SMTP | None = None
        name = self.plain_sender.rpartition("@")[2]  # looking up our own name can hang
        try:
            if server.scheme == "smtps":
                context = ssl.create_default_context()
                connection = smtplib.SMTP_SSL(
                    server.host, server.port, name, timeout=_TIMEOUT, context=context
                )
            else:
                connection = smtplib.SMTP(server.host, server.port, name, timeout=_TIMEOUT)
            if server.scheme == "smtp+starttls":
                connection.starttls(context=ssl.create_default_context())
            if server.user:
                _log_in(connection, server)
        except (OSError, UnicodeError) as error:
            if connection:
                connection.close()
            raise ServerTrouble(f"{server.host}:{server.port}: {_describe(error)}") from error
        return connection

    def _deliver(self, connection: smtplib.SMTP, envelope: Envelope) -> None:
        try:
            self._send(connection, envelope)
        except smtplib.SMTPSenderRefused as error:
            raise ServerTrouble(f"our sender address is refused: {_describe(error)}") from error
        except smtplib.SMTPRecipientsRefused as error:
            raise _verdict(*error.recipients[envelope.recipient], about_recipient=True) from error
        except smtplib.SMTPResponseException as error:
            raise _verdict(error.smtp_code, error.smtp_error, about_recipient=False) from error
        except OSError as error:
            raise Deferred(_describe(error), connection_lost=True) from error

    def _send(self, connection: smtplib.SMTP, envelope: Envelope) -> None:
        """Some providers let an account send only from its bare address."""
        try:
            connection.sendmail(envelope.sender, envelope.recipient, envelope.raw)
        except (smtplib.SMTPSenderRefused, smtplib.SMTPRecipientsRefused) as error:
            if envelope.sender == self.plain_sender or not _blames_sender(error):
                raise
            connection.sendmail(self.plain_sender, envelope.recipient, envelope.raw)


def _log_in(connection: smtplib.SMTP, server: Endpoint) -> None:
    if (server.user + server.password).isascii():
        connection.login(server.user, server.password)
        return
    # smtplib knows only ASCII, but the PLAIN mechanism is UTF-8 (RFC 4616).
    connection.ehlo_or_helo_if_needed()
    proof = b64encode(f"\0{server.user}\0{server.password}".encode()).decode()
    code, text = connection.docmd("AUTH", f"PLAIN {proof}")
    if code != _LOGGED_IN:
        raise smtplib.SMTPAuthenticationError(code, text)


def _blames_sender(error: smtplib.SMTPException) -> bool:
    if isinstance(error, smtplib.SMTPRecipientsRefused):  # Postfix says it only after RCPT
        return any(
            code >= 500 and b"sender" in text.lower() for code, text in error.recipients.values()
        )
    return isinstance(error, smtplib.SMTPSenderRefused) and error.smtp_code >= 500


def _verdict(code: int, text: bytes | str, about_recipient: bool) -> Exception:
    message = _reply(code, text)
    if code in _LOGIN_NEEDED:
        return ServerTrouble(message)
    if code < 500:
        return Deferred(message, connection_lost=code == _CLOSING)
    return Rejected(message, address_is_bad=about_recipient and _blames_address(message))


def _blames_address(message: str) -> bool:
    """Other refusals (policy, quota, relaying) are for the host to mend. See RFC 3463."""
    if status := re.match(r"5\d\d 5\.(\d+)\.(\d+)", message):
        return status[1] == "2" or (status[1] == "1" and status[2] not in ("7", "8"))
    return not any(sign in message.lower() for sign in _ABOUT_US)


def _reply(code: int, text: bytes | str) -> str:
    words = text.decode(errors="replace") if isinstance(text, bytes) else text
    return f"{code} {' '.join(words.split())}"[:300]


def _describe(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        return _reply(error.smtp_code, error.smtp_error)
    return str(error) or type(error).__name__
