"""A probe is a real mail to ourselves, sent as a player's would be."""

import time
from dataclasses import dataclass
from email import policy
from email.message import EmailMessage
from email.utils import formatdate
from typing import Literal, TypeAlias

from pbem.mail.addresses import MAX_LOCAL_PART, Addresses
from pbem.mail.receiving.receiver import Receiver, probe_note
from pbem.mail.sending.transport import Refused, Transport
from pbem.mail.writing.composer import Envelope
from pbem.mail.writing.signing import DkimKey
from pbem.service.people.reply_tokens import bounce_token, probe_token
from pbem.store.store import new_id

Arrival: TypeAlias = Literal["with-token", "token-dropped", "bare-only", "lost"]
_HEAD_START = 15  # seconds that the first probe has before the second goes, and after it is back


@dataclass(frozen=True)
class Prober:
    receiver: Receiver
    transport: Transport
    dkim: DkimKey | None
    takes_replies: bool = True

    def send(self, recipient: str | None = None, bare: bool = False) -> str:
        """Returns its token. With no recipient, it goes to our own address with that token."""
        addresses, services = self.receiver.addresses, self.receiver.services
        token = probe_token(services, new_id())
        subject = Addresses(addresses.sender, has_plus=not recipient).subject_with_token(
            "A trial by pbem", token
        )
        recipient = recipient or Addresses(addresses.sender).with_token(token)
        probe = EmailMessage(policy.SMTP.clone(max_line_length=998))
        probe["From"], probe["To"] = addresses.sender, recipient
        probe["Subject"], probe["Date"] = subject, formatdate(usegmt=True)
        probe["Message-ID"] = addresses.message_id(token, token)
        probe["Auto-Submitted"], probe["X-PBEM-Kind"] = "auto-generated", "probe"
        sender = addresses.sender.addr_spec
        if self.takes_replies and not bare:
            probe["Reply-To"] = addresses.with_token(token)
            sender = addresses.with_token(bounce_token(services, new_id(), recipient))
        probe.set_content("This mail tried the server's settings. You can delete it.")
        raw = self.dkim.signed(probe.as_bytes()) if self.dkim else probe.as_bytes()
        with self.transport.session() as deliver:
            deliver(Envelope(sender, recipient, raw))
        return token

    def round_trip(self, patience: float, try_plus: bool) -> Arrival:
        """A second probe, with no +TOKEN at either end, tells whether that lost the first."""
        own = self.receiver.addresses.sender
        tagged = None
        try:
            tagged = self.send() if try_plus and len(own.username) <= MAX_LOCAL_PART else None
        except Refused as refusal:
            if not refusal.permanent:
                raise
        if not (tagged and self._wait_for(tagged, min(patience, _HEAD_START))):
            if not self._wait_for(self.send(own.addr_spec, bare=True), patience):
                return "lost"
            if not (tagged and self._wait_for(tagged, min(patience, _HEAD_START))):
                return "bare-only"
        return "with-token" if self._is_noted(tagged, in_address=True) else "token-dropped"

    def _wait_for(self, token: str, seconds: float) -> bool:
        give_up = time.monotonic() + seconds
        while not self._has_arrived(token) and time.monotonic() < give_up:
            time.sleep(0.1)
        return self._has_arrived(token)

    def _has_arrived(self, token: str) -> bool:
        return self._is_noted(token, in_address=True) or self._is_noted(token, in_address=False)

    def _is_noted(self, token: str, in_address: bool) -> bool:
        return self.receiver.services.store.counters.get(probe_note(token, in_address)) is not None
