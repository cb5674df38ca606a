"""Whether mail goes out and comes back in, tried with a real mail: the probe."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from email import policy
from email.message import EmailMessage
from email.utils import formatdate
from functools import partial

from pbem.mail.doctor.findings import Finding
from pbem.mail.endpoint import Endpoint
from pbem.mail.receiving.imap import MailboxTrouble, connected
from pbem.mail.receiving.inbound import inbound
from pbem.mail.receiving.listener import CannotListen
from pbem.mail.receiving.receiver import Receiver, probe_note
from pbem.mail.sending.maildir import LocalMailbox
from pbem.mail.sending.transport import Deferred, Rejected, ServerTrouble, Transport
from pbem.mail.writing.composer import Envelope
from pbem.mail.writing.signing import DkimKey
from pbem.service.people.reply_tokens import probe_token
from pbem.store.store import new_id

_NOT_SENT = (ServerTrouble, Deferred, Rejected)
_ALLOW_PLUS = (
    "Replies go to such addresses. Turn on plus addressing for the account, "
    "or set `recipient_delimiter = +` in Postfix."
)
_ok, _note, _fix = partial(Finding, "ok"), partial(Finding, "note"), partial(Finding, "FIX")


@dataclass(frozen=True)
class RoundTripCheck:
    receiver: Receiver
    transport: Transport
    way_in: Endpoint | None
    dkim: DkimKey | None
    patience: float  # seconds to wait for a probe

    def findings(self) -> Iterator[Finding]:
        with ExitStack() as stack:
            way_in = self._open_way_in(stack)
            if isinstance(self.transport, LocalMailbox):
                yield from (self._try_maildir(self.transport), way_in)
            elif self.way_in and way_in.verdict != "FIX":
                yield from self._try_round_trip(self.way_in)
            else:
                yield from (self._try_sending(), way_in)

    @property
    def _address(self) -> str:
        return self.receiver.addresses.sender.addr_spec

    def _open_way_in(self, stack: ExitStack) -> Finding:
        if self.way_in is None:
            return _note("Receiving", "PBEM_INBOUND_URL is not set, so players move by link only.")
        try:
            if self.way_in.scheme.startswith("imap"):
                with connected(self.way_in):
                    pass
            stack.enter_context(inbound(self.way_in, self.receiver))
        except MailboxTrouble as trouble:
            return _fix("Receiving", f"{trouble}.")
        except CannotListen as error:
            if not error.in_use:  # else `pbem serve` may have it, as the probe will show
                return _fix("Receiving", f"{error}. Choose 127.0.0.1 and a port above 1023.")
        return _note("Receiving", "not tried with a mail, as PBEM_SMTP_URL is not set.")

    def _try_maildir(self, local: LocalMailbox) -> Finding:
        try:
            token = self._send_probe()
            keys = [key for key, headers in local.newest(50) if token in str(headers["To"])]
            for key in keys:
                local.discard(key)
        except (ServerTrouble, OSError) as error:
            return _fix("Sending", f"{error}. Make this folder in PBEM_DATA_DIR writable.")
        if not keys:
            return _fix("Sending", f"a mail put into {local.path} is not there to be read.")
        return _ok(
            "Sending",
            f"this is a local trial: mail stays in {local.path}, and the host's page shows it. "
            "Set PBEM_SMTP_URL to reach your friends.",
        )

    def _try_sending(self) -> Finding:
        recipient = self.receiver.services.host_email or self._address
        try:
            self._send_probe(recipient)
        except _NOT_SENT as error:
            return _not_sent(error)
        return _ok("Sending", f"the mail server took a mail to {recipient}. See that it arrives.")

    def _try_round_trip(self, way_in: Endpoint) -> Iterator[Finding]:
        sent = _ok("Sending", f"the mail server took a mail to {self._address}.")
        try:
            yield from (sent, self._round_trip(way_in))
        except _NOT_SENT as error:
            yield _not_sent(error)

    def _round_trip(self, way_in: Endpoint) -> Finding:
        """If the probe with a token fails, one without tells whether the token is the cause."""
        with suppress(Rejected):
            if self._comes_back(token := self._send_probe()):
                return _came_back(way_in, with_token=self._is_noted(token, in_address=True))
        if self._comes_back(self._send_probe(self._address)):
            tagged = self.receiver.addresses.with_token("TOKEN")
            text = f"mail to {self._address} arrives, but not mail to {tagged}. {_ALLOW_PLUS}"
            return _fix("Receiving", text)
        text = f"the mail did not come back within {self.patience:g} s."
        return _fix("Receiving", f"{text} {_where_to_look(way_in)}")

    def _send_probe(self, recipient: str | None = None) -> str:
        """Returns its token. With no recipient, it goes to our own address with that token."""
        addresses, token = self.receiver.addresses, probe_token(self.receiver.services, new_id())
        recipient = recipient or addresses.with_token(token)
        probe = EmailMessage(policy.SMTP.clone(max_line_length=998))
        probe["From"], probe["To"] = addresses.sender, recipient
        probe["Subject"], probe["Date"] = "A trial by pbem doctor", formatdate(usegmt=True)
        probe["Message-ID"] = addresses.message_id(token, token)
        probe["Auto-Submitted"], probe["X-PBEM-Kind"] = "auto-generated", "probe"
        probe.set_content("This mail tried the server's settings. You can delete it.")
        raw = self.dkim.signed(probe.as_bytes()) if self.dkim else probe.as_bytes()
        with self.transport.session() as deliver:
            deliver(Envelope(self._address, recipient, raw))
        return token

    def _comes_back(self, token: str) -> bool:
        give_up = time.monotonic() + self.patience
        while not any(self._is_noted(token, in_address) for in_address in (True, False)):
            if time.monotonic() > give_up:
                return False
            time.sleep(0.1)
        return True

    def _is_noted(self, token: str, in_address: bool) -> bool:
        return self.receiver.services.store.counters.get(probe_note(token, in_address)) is not None


def _where_to_look(way_in: Endpoint) -> str:
    if way_in.scheme.startswith("imap"):
        return "Look in the spam folder, and see that PBEM_MAIL_FROM is this account's address."
    if way_in.scheme == "pipe":
        return "See the mail server's log, and that its `pbem receive` has these same settings."
    return (
        f"See the mail server's log, that it passes our mail to port {way_in.port}, "
        "and that no other program listens there."
    )


def _not_sent(error: Exception) -> Finding:
    advice = (
        "Check the scheme, host, port, user and password in PBEM_SMTP_URL."
        if isinstance(error, ServerTrouble)
        else "Check that the mail server knows this address, and lets PBEM_MAIL_FROM send."
    )
    return _fix("Sending", f"{error}. {advice}")


def _came_back(way_in: Endpoint, with_token: bool) -> Finding:
    text = f"the mail came back by {way_in.scheme}"
    if with_token:
        return _ok("Receiving", f"{text}, and +TOKEN survived.")
    return _note("Receiving", f"{text} without +TOKEN. Replies are matched by In-Reply-To.")
