"""Sending by SMTP: plain, STARTTLS or implicit TLS, with certificates verified."""

import smtplib
from base64 import b64encode
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from pbem.mail.endpoint import Endpoint
from pbem.mail.oauth import OAuth
from pbem.mail.sending.transport import Deliver, Refused, ServerTrouble
from pbem.mail.tls import tls_context
from pbem.mail.writing.composer import Envelope
from pbem.service.notifications.blame import BARE_SENDER
from pbem.store.database import StoreUnavailable
from pbem.store.meta import NamedValues

CONNECTIONS, _AT_MICROSOFT = 8, 3
_LOGGED_IN, _CLOSING = 235, 421


def most_connections(server: Endpoint) -> int:
    is_microsoft = server.host.endswith((".office365.com", ".outlook.com"))
    return _AT_MICROSOFT if is_microsoft else CONNECTIONS


@dataclass(frozen=True)
class Smtp:
    server: Endpoint
    plain_sender: str
    memory: NamedValues  # of what the provider has refused
    timeout: float = 20
    data_timeout: float = 600  # RFC 5321, 4.5.3.2.6: giving up sooner delivers copies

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
                context = tls_context()
                connection = smtplib.SMTP_SSL(
                    server.host, server.port, name, timeout=self.timeout, context=context
                )
            else:
                connection = smtplib.SMTP(server.host, server.port, name, timeout=self.timeout)
            if server.scheme == "smtp+starttls":
                connection.starttls(context=tls_context())
            connection.ehlo_or_helo_if_needed()
            if server.oauth:
                _log_in_with_token(connection, server.user, server.oauth)
            elif server.user:
                _log_in(connection, server)
        except (OSError, UnicodeError) as error:
            if connection:
                connection.close()
            refused = isinstance(error, smtplib.SMTPAuthenticationError) and error.smtp_code >= 500
            raise ServerTrouble.of(
                error, _describe(error), server.server, "login" if refused else "unreachable"
            ) from error
        return connection

    def _deliver(self, connection: smtplib.SMTP, envelope: Envelope) -> None:
        """Some providers let an account send only from its bare address, and punish each try."""
        sender = envelope.sender
        with suppress(StoreUnavailable):  # the mail that says so must still go
            sender = self.plain_sender if self.memory.value(BARE_SENDER) else sender
        try:
            self._send(connection, sender, envelope)
        except Refused as refusal:
            is_about_sender = refusal.fault == "sender" and refusal.permanent
            if sender == self.plain_sender or not is_about_sender:
                raise
            with ExitStack() as stack:
                if refusal.connection_lost:  # Exchange hangs up on such a mail
                    connection = stack.enter_context(closing(self._connect()))
                self._send(connection, self.plain_sender, envelope)
            with suppress(StoreUnavailable):
                self.memory.put(BARE_SENDER, "yes")

    def _send(self, connection: smtplib.SMTP, sender: str, envelope: Envelope) -> None:
        try:
            _expect_yes(connection, "MAIL", *connection.mail(sender))
            _expect_yes(connection, "RCPT", *connection.rcpt(envelope.recipient))
            with self._waiting_long(connection):
                answer = connection.data(envelope.raw)
            _expect_yes(connection, "DATA", *answer)
        except smtplib.SMTPDataError as error:
            _expect_yes(connection, "DATA", error.smtp_code, error.smtp_error)
            raise Refused(_describe(error), connection_lost=True) from error
        except OSError as error:
            raise Refused(_describe(error), connection_lost=True) from error

    @contextmanager
    def _waiting_long(self, connection: smtplib.SMTP) -> Iterator[None]:
        socket = connection.sock
        assert socket
        socket.settimeout(self.data_timeout)
        try:
            yield
        finally:
            with suppress(OSError):  # it may be closed by now
                socket.settimeout(self.timeout)


def _expect_yes(connection: smtplib.SMTP, command: str, code: int, text: bytes | str) -> None:
    if 200 <= code < 300:
        return
    is_lost = code == _CLOSING
    try:
        connection.rset()
    except OSError:
        is_lost = True
    refusal = Refused(_reply(code, text), command == "RCPT", is_lost)
    if command == "MAIL" and refusal.permanent and refusal.fault not in ("login", "quota"):
        refusal.fault = "sender"  # no recipient has been named yet
    raise refusal


def _log_in(connection: smtplib.SMTP, server: Endpoint) -> None:
    if (server.user + server.password).isascii():
        connection.login(server.user, server.password)
        return
    # smtplib knows only ASCII, but the PLAIN mechanism is UTF-8 (RFC 4616).
    proof = b64encode(f"\0{server.user}\0{server.password}".encode()).decode()
    code, text = connection.docmd("AUTH", f"PLAIN {proof}")
    if code != _LOGGED_IN:
        raise smtplib.SMTPAuthenticationError(code, text)


def _log_in_with_token(connection: smtplib.SMTP, user: str, oauth: OAuth) -> None:
    """A token is too long for the AUTH line. A bad one gets a challenge, whose answer is empty."""
    answers = iter([f"user={user}\1auth=Bearer {oauth.token()}\1\1"])

    def answer(challenge: bytes | None = None) -> str:
        return next(answers, "")

    try:
        connection.auth("XOAUTH2", answer, initial_response_ok=False)
    except smtplib.SMTPAuthenticationError:
        oauth.note_refusal()
        raise


def _reply(code: int, text: bytes | str) -> str:
    words = text.decode(errors="replace") if isinstance(text, bytes) else text
    return f"{code} {' '.join(words.split())}"[:300]


def _describe(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        return _reply(error.smtp_code, error.smtp_error)
    return str(error) or type(error).__name__
