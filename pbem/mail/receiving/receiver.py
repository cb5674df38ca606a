"""The one reader behind every way in: a short chain of checks, then an outcome on disk."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from pbem.actions.actor import Actor, Proof
from pbem.actions.performing import perform
from pbem.actions.personal import StopMail
from pbem.mail.addresses import Addresses, has_token_shape, token_in_message_id, tokens_in_text
from pbem.mail.reading.letter import Letter, read_headers, read_letter
from pbem.mail.reading.limits import OverLimit
from pbem.mail.receiving.automatic import take_automatic
from pbem.mail.receiving.fresh_mail import GAMES_SUBJECT, take_fresh_mail
from pbem.mail.receiving.newcomers import join_code_in, take_join_answer, take_join_request
from pbem.mail.receiving.outcomes import Outcome
from pbem.mail.receiving.replies import take_reply
from pbem.service.games.ending import report_damage
from pbem.service.notifications.incoming import set_aside, taking_mail
from pbem.service.people.reply_tokens import (
    is_probe,
    join_request_in,
    open_answered,
    open_bounce,
    open_unsubscribe,
)
from pbem.service.services import DAY, Services
from pbem.store.application import DamagedGame
from pbem.store.database import StoreUnavailable

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Receiver:
    services: Services
    addresses: Addresses
    games_only: bool = False  # the host has said that the IMAP mailbox holds no mail of their own

    def receive(
        self,
        raw: bytes,
        envelope_sender: str | None = None,
        recipients: Sequence[str] = (),
        in_junk: bool = False,
    ) -> Outcome:
        """When this returns, the outcome is stored. On `StoreUnavailable`, offer the mail again."""
        try:
            outcome = self._receive(raw, envelope_sender, recipients, in_junk)
        except StoreUnavailable:
            raise
        except DamagedGame as damage:
            report_damage(self.services, damage)
            set_aside(self.services, raw, envelope_sender or "", damage)
            outcome = "set-aside"
        except Exception as error:
            logger.exception("an incoming mail is set aside")
            set_aside(self.services, raw, envelope_sender or "", error)
            outcome = "set-aside"
        logger.info("incoming mail: %s", outcome)
        return outcome

    def is_for_us(self, letter: Letter) -> bool:
        """Whether its address, its thread or its subject plainly says that it is for the games."""
        return bool(
            any(map(has_token_shape, self.tokens_of(letter)))
            or any(token_in_message_id(each) is not None for each in letter.references)
            or join_code_in(self.services, letter.subject)
            or GAMES_SUBJECT.match(letter.subject)
        )

    def tokens_of(self, letter: Letter, recipients: Sequence[str] = ()) -> list[str]:
        """Those in its addresses, or else in its subject."""
        in_addresses = map(self.addresses.token_in, (*recipients, *letter.recipients))
        return list(filter(None, in_addresses)) or tokens_in_text(letter.subject)

    def _receive(
        self, raw: bytes, envelope_sender: str | None, recipients: Sequence[str], in_junk: bool
    ) -> Outcome:
        services, limit = self.services, None
        try:
            letter = read_letter(raw, envelope_sender)
        except OverLimit as error:
            letter, limit = read_headers(raw, envelope_sender), error
        tokens = self.tokens_of(letter, recipients)
        self._note_probe(letter, tokens)
        bounced = next(filter(None, (open_bounce(services, token) for token in tokens)), None)
        leaving = next(filter(None, (open_unsubscribe(services, token) for token in tokens)), None)
        if leaving:  # a mail program sends this by itself, and may mark it as automatic
            perform(Actor(services, Proof.PERSON, leaving.id), StopMail())
            return "unsubscribed"
        if letter.automatic or bounced:
            return take_automatic(services, raw, bounced, tokens)
        # A token in the address or subject decides; failing that, the mail directly answered.
        keys = tokens or list(filter(None, map(token_in_message_id, letter.references[:1])))
        if answered := next(filter(None, (open_answered(services, key) for key in keys)), None):
            return take_reply(services, letter, answered, limit, in_junk)
        if request := next(filter(None, map(join_request_in, keys)), None):
            return take_join_answer(services, letter, request)
        if code := join_code_in(services, letter.subject):
            with taking_mail(services, f"join:{letter.fingerprint}") as is_new:
                return take_join_request(services, letter, code) if is_new else "duplicate"
        return take_fresh_mail(services, letter)

    def _note_probe(self, letter: Letter, tokens: list[str]) -> None:
        """`pbem doctor` waits for this note, perhaps in another process."""
        token = token_in_message_id(letter.message_id) or ""
        addressed = (*tokens, *tokens_in_text(letter.subject))
        for each in (*addressed, token):
            if is_probe(self.services, each):
                self.services.claim_once(probe_note(each, each in addressed), DAY)


def probe_note(token: str, in_address: bool) -> str:
    return f"probe:{token}:{'address' if in_address else 'message-id'}"
