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
from pbem.present.remedies import remedy
from pbem.present.words import words_in
from pbem.translator import Translator

_NOT_SENT = (ServerTrouble, Refused)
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

    @property
    def _words(self) -> Translator:
        return words_in(self.receiver.services.language)

    def _open_way_in(self, stack: ExitStack) -> Finding:
        words = self._words
        if self.way_in is None:
            text = words._("No mailbox is read, so players move by link only.")
            return _note("Receiving", text, "PBEM_INBOUND_URL")
        try:
            if self.way_in.is_imap:
                with connected(self.way_in):
                    pass
            stack.enter_context(inbound(self.way_in, self.receiver))
        except MailboxTrouble as trouble:
            return _fix("Receiving", trouble.in_words(words), "PBEM_INBOUND_URL")
        except CannotListen as error:
            if not error.in_use:  # else `pbem serve` may have it, as the probe will show
                advice = words._("Choose 127.0.0.1 and a port above 1023.")
                return _fix("Receiving", f"{error}. {advice}")
        text = words._("Not tried with a mail, as no mail server is set.")
        return _note("Receiving", text, "PBEM_SMTP_URL")

    def _try_maildir(self, local: LocalMailbox) -> Finding:
        words = self._words
        advice = words._("No mail can be kept in {folder}. Make it writable.", folder=local.path)
        try:
            token = self._prober.send()
            keys = [key for key, headers in local.newest(50) if token in str(headers["To"])]
            for key in keys:
                local.discard(key)
        except (ServerTrouble, OSError) as error:
            return _fix("Sending", f"{advice} ({error})", "PBEM_DATA_DIR")
        if not keys:
            return _fix("Sending", advice, "PBEM_DATA_DIR")
        text = words._(
            "This is a local trial: mail stays in {folder}, and the host's page shows it. "
            "Connect a mail account to reach your friends.",
            folder=local.path,
        )
        return _ok("Sending", text)

    def _try_sending(self) -> Finding:
        recipient = self.receiver.services.host_email or self._address
        try:
            self._prober.send(recipient)
        except _NOT_SENT as error:
            return _fix("Sending", why_not_sent(self._words, error), "PBEM_SMTP_URL")
        text = self._words._(
            "The mail server took a mail to {email}. See that it arrives.", email=recipient
        )
        return _ok("Sending", text)

    def _try_round_trip(self, way_in: Endpoint) -> Iterator[Finding]:
        sent = self._words._("The mail server took a mail to {email}.", email=self._address)
        try:
            yield from (_ok("Sending", sent), self._round_trip(way_in))
        except _NOT_SENT as error:
            yield _fix("Sending", why_not_sent(self._words, error), "PBEM_SMTP_URL")

    def _round_trip(self, way_in: Endpoint) -> Finding:
        addresses, words = self.receiver.addresses, self._words
        arrival = self._prober.round_trip(self.patience, addresses.has_plus)
        if arrival == "lost":
            return _fix("Receiving", why_lost(words, way_in, self.patience), "PBEM_MAIL_FROM")
        if not addresses.has_plus:
            return _ok("Receiving", words._("The mail came back."))
        if arrival == "with-token":
            return _ok("Receiving", words._("It arrived. Plus addresses work."))
        if arrival == "token-dropped":
            text = words._("The mail came back without +TOKEN. Replies are matched by In-Reply-To.")
            return _note("Receiving", text)
        text = words._(
            "Mail to {email} arrives, but not mail to {tagged}, where replies go. Connect the mail "
            "account again, which finds this out. With a Postfix of your own, set "
            "“recipient_delimiter = +”.",
            email=self._address,
            tagged=addresses.with_token("TOKEN"),
        )
        return _fix("Receiving", text, "PBEM_PLUS_ADDRESSES")


def why_lost(words: Translator, way_in: Endpoint, seconds: float) -> str:
    lost = words._("The mail did not come back within {n} seconds.", n=f"{seconds:g}")
    if way_in.is_imap:
        where = words._(
            "See that no filter moves or forwards it, and that the address is this account's own. "
            "Then try again."
        )
    elif way_in.scheme == "pipe":
        where = words._(
            "See the mail server's log, and that its “pbem receive” has these same settings."
        )
    else:
        where = words._(
            "See the mail server's log, that it passes our mail to port {port}, "
            "and that no other program listens there.",
            port=way_in.port,
        )
    return f"{lost} {where}"


def why_not_sent(words: Translator, error: ServerTrouble | Refused) -> str:
    if isinstance(error, ServerTrouble):
        return error.in_words(words)
    if error.fault in ("quota", "policy"):
        return f"{remedy(words, error.fault)} ({error})"
    advice = words._(
        "The mail server refuses the mail. Check that the address is this account's own."
    )
    return f"{advice} ({error})"
