"""Telling our mail from the host's own, in a mailbox that holds both."""

from dataclasses import dataclass
from typing import Literal

from pbem.mail.reading.bounces import read_bounce
from pbem.mail.reading.letter import Letter
from pbem.mail.receiving.outcomes import Outcome
from pbem.mail.receiving.receiver import Receiver
from pbem.service.people.reply_tokens import holder_of, is_probe

_ONLY_OURS_END_SO = (
    *("played", "done", "asked", "refused", "too-late", "answered"),
    *("unknown-sender", "unsubscribed", "bounce"),
)


@dataclass(frozen=True)
class Sorter:
    receiver: Receiver

    def part_to_read(self, letter: Letter, headers: bytes) -> Literal["all", "headers"] | None:
        # If the provider has replaced our envelope sender, only a bounce's body tells whose it is.
        if self.receiver.is_for_us(letter) or read_bounce(headers):
            return "all"
        if not self._tokens(letter):
            return None
        is_own = letter.sender == self.receiver.addresses.sender.addr_spec.lower()
        store = self.receiver.services.store
        person = store.people.sending_from(letter.sender)
        if person and (store.members.get(person.id) or not letter.subject):
            return "all"  # its text may be a command
        # It may be private. Headers are enough for a subject's command, open turns and the probe.
        return "headers" if is_own or person else None

    def is_ours(self, letter: Letter, outcome: Outcome) -> bool:
        """A `+` alone is no proof: the host may give out `me+shop@`, and get turn mail here."""
        services = self.receiver.services
        return outcome in _ONLY_OURS_END_SO or any(
            holder_of(services, token) or is_probe(services, token)
            for token in self.receiver.tokens_of(letter)
        )

    def _tokens(self, letter: Letter) -> list[str]:
        tokens = map(self.receiver.addresses.token_in, letter.recipients)
        return [token for token in tokens if token is not None]
