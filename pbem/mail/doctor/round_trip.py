"""Whether mail goes out and comes back in, tried with a real mail: the probe."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from pbem.mail.doctor.findings import Finding
from pbem.mail.doctor.probes import Prober
from pbem.mail.endpoint import Endpoint
from pbem.mail.receiving.imap import MailboxTrouble, connected
from pbem.mail.receiving.inbound import inbound
from pbem.mail.receiving.listener import CannotListen
from pbem.mail.receiving.receiver import Receiver
from pbem.mail.sending.maildir import LocalMailbox
from pbem.mail.sending.transport import Refused, ServerTrouble, Transport
from pbem.mail.writing.signing import DkimKey

_NOT_SENT = (ServerTrouble, Refused)
_ALLOW_PLUS = (
    "Replies go to such addresses. Turn on plus addressing for the account, "
    "set `recipient_delimiter = +` in Postfix, or set PBEM_PLUS_ADDRESSES to false."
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

    @property
    def _prober(self) -> Prober:
        return Prober(self.receiver, self.transport, self.dkim, self.way_in is not None)

    def _open_way_in(self, stack: ExitStack) -> Finding:
        if self.way_in is None:
            return _note("Receiving", "PBEM_INBOUND_URL is not set, so players move by link only.")
        try:
            if self.way_in.is_imap:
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
            token = self._prober.send()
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
            self._prober.send(recipient)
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
        addresses, came_back = self.receiver.addresses, f"the mail came back by {way_in.scheme}"
        arrival = self._prober.round_trip(self.patience, addresses.has_plus)
        if arrival == "lost":
            text = f"the mail did not come back within {self.patience:g} s."
            return _fix("Receiving", f"{text} {_where_to_look(way_in)}")
        if not addresses.has_plus:
            return _ok("Receiving", f"{came_back}.")
        if arrival == "with-token":
            return _ok("Receiving", f"{came_back}, and +TOKEN survived.")
        if arrival == "token-dropped":
            text = f"{came_back} without +TOKEN. Replies are matched by In-Reply-To."
            return _note("Receiving", text)
        text = f"mail to {self._address} arrives, but not mail to {addresses.with_token('TOKEN')}."
        return _fix("Receiving", f"{text} {_ALLOW_PLUS}")


def _where_to_look(way_in: Endpoint) -> str:
    if way_in.is_imap:
        return "See that no filter moves it, and that PBEM_MAIL_FROM is this account's address."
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
