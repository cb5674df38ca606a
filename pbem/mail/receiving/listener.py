"""Listening for SMTP or LMTP. Only our own addresses are taken, so nothing can be relayed."""

import asyncio
import errno
import logging
import socket
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from threading import Thread
from typing import IO, Any

from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import SMTP, Envelope, Session, syntax

from pbem.mail.endpoint import Endpoint
from pbem.mail.reading.limits import MAX_BYTES
from pbem.mail.receiving.receiver import Receiver
from pbem.store.database import StoreUnavailable

MAX_CONNECTIONS = 32
MAX_RECIPIENTS = 20
_KEPT_IN_MEMORY = 256 * 1024  # a larger mail waits for the reader in a temporary file
_LAST_LINE = b".\r\n"
_TRY_LATER = "451 4.3.0 This mail cannot be stored now; try again later"

logger = logging.getLogger(__name__)


class CannotListen(OSError):
    def __init__(self, endpoint: Endpoint, error: OSError) -> None:
        cause = (error.strerror or str(error)).partition(" (")[0]
        super().__init__(
            f"PBEM_INBOUND_URL: cannot listen on {endpoint.host}:{endpoint.port}: {cause}"
        )
        self.in_use = error.errno == errno.EADDRINUSE


class SmtpHandler:
    """What all connections share. aiosmtpd calls the `handle_` methods."""

    def __init__(self, receiver: Receiver) -> None:
        self.receiver = receiver
        self.connections: set[asyncio.BaseTransport] = set()
        # One thread, so that only one mail at a time is whole in memory.
        self.reader = ThreadPoolExecutor(1, "read_mail")

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if self.receiver.addresses.token_in(address) is None:
            return "550 5.1.1 No such address here, and no relaying"
        if len(envelope.rcpt_tos) >= MAX_RECIPIENTS:
            return "452 4.5.3 Too many recipients"
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_exception(self, error: Exception) -> str:
        """The library would answer 500, and the move would bounce."""
        if isinstance(error, StoreUnavailable):
            logger.warning("incoming mail is put off, as the store is unavailable: %s", error)
        else:
            logger.error("incoming mail is put off", exc_info=error)
        return _TRY_LATER

    def hand_on(self, spool: IO[bytes], envelope: Envelope) -> None:
        size = spool.tell() - len(_LAST_LINE)
        spool.seek(0)
        raw = spool.read(size).replace(b"\r\n.", b"\r\n").removeprefix(b".")
        self.receiver.receive(raw, envelope.mail_from, envelope.rcpt_tos)


class _Streaming(asyncio.StreamReaderProtocol):
    """It keeps the stream that aiosmtpd hands to its base class, and does not give out."""

    def __init__(self, stream_reader: asyncio.StreamReader, **options: Any) -> None:
        super().__init__(stream_reader, **options)
        self.stream = stream_reader


class _Smtp(SMTP, _Streaming):
    """DATA is our own: the library's refuses long lines, keeps an endless one in memory, and
    answers only once in LMTP."""

    event_handler: SmtpHandler

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        if len(self.event_handler.connections) < MAX_CONNECTIONS:
            self.event_handler.connections.add(transport)
        else:
            transport.write(b"421 4.3.2 Too many connections; try again later\r\n")
            transport.close()

    def connection_lost(self, error: Exception | None) -> None:
        if self.transport:
            self.event_handler.connections.discard(self.transport)
        super().connection_lost(error)

    @syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:
        envelope = self.envelope
        if not (envelope and envelope.rcpt_tos):
            await self.push("503 5.5.1 No valid recipients")
            return
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        status = await self._take(envelope)
        self.envelope = Envelope()
        for _ in range(len(envelope.rcpt_tos) if isinstance(self, LMTP) else 1):
            await self.push(status)

    async def _take(self, envelope: Envelope) -> str:
        handler, pieces = self.event_handler, self._pieces()
        with SpooledTemporaryFile(_KEPT_IN_MEMORY) as spool:
            try:
                async for piece in pieces:
                    if spool.tell() + len(piece) > MAX_BYTES + len(_LAST_LINE):
                        status = f"552 5.3.4 A mail may have {MAX_BYTES // 2**20} MB at most"
                        break
                    spool.write(piece)
                else:
                    await self.loop.run_in_executor(
                        handler.reader, handler.hand_on, spool, envelope
                    )
                    status = "250 2.0.0 Stored"
            except Exception as error:
                status = await handler.handle_exception(error)
        async for _ in pieces:  # what is left of a refused mail must not be read as commands
            pass
        return status

    async def _pieces(self) -> AsyncIterator[bytes]:
        """The mail as it is on the wire, with its last line."""
        tail, end = b"\r\n", b"\r\n" + _LAST_LINE
        while tail != end:
            try:
                if tail.endswith((b"\r\n.", b"\r\n.\r")):
                    piece = await self.stream.readexactly(1)
                else:  # a dot alone is looked for only where the end may have begun
                    begun = tail.endswith((b"\r", b"\r\n"))
                    piece = await self.stream.readuntil(b"." if begun else end)
            except asyncio.LimitOverrunError as overrun:
                piece = await self.stream.read(overrun.consumed)
            tail = (tail + piece[-len(end) :])[-len(end) :]
            yield piece


class _Lmtp(_Smtp, LMTP):
    pass


@contextmanager
def listening(endpoint: Endpoint, receiver: Receiver) -> Iterator[None]:
    """Raises `CannotListen`. On leaving, a mail that is being stored is still answered."""
    with _bind(endpoint) as port:
        loop, stopping = asyncio.new_event_loop(), asyncio.Event()
        protocol = _Lmtp if endpoint.scheme == "lmtp" else _Smtp

        def run() -> None:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(_serve(port, protocol, SmtpHandler(receiver), stopping))

        thread = Thread(target=run, name="listen_for_mail")
        thread.start()
        logger.info("listening for %s on %s:%d", endpoint.scheme, endpoint.host, endpoint.port)
        try:
            yield
        finally:
            loop.call_soon_threadsafe(stopping.set)
            thread.join()


def _bind(endpoint: Endpoint) -> socket.socket:
    family = socket.AF_INET6 if ":" in endpoint.host else socket.AF_INET
    try:
        return socket.create_server((endpoint.host, endpoint.port), family=family)
    except OSError as error:
        raise CannotListen(endpoint, error) from None


async def _serve(
    port: socket.socket, protocol: type[_Smtp], handler: SmtpHandler, stopping: asyncio.Event
) -> None:
    loop = asyncio.get_running_loop()

    def connection() -> _Smtp:
        return protocol(
            handler,
            data_size_limit=MAX_BYTES,
            enable_SMTPUTF8=True,
            hostname=handler.receiver.addresses.sender.domain,
            ident="pbem",
            loop=loop,
        )

    server = await loop.create_server(connection, sock=port)
    await stopping.wait()
    server.close()
    await asyncio.to_thread(handler.reader.shutdown)
    for transport in list(handler.connections):
        transport.close()
