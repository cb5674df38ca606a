"""The one reader behind every way in: a short chain of checks, then an outcome on disk."""

import logging
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from pbem.mail.addresses import Addresses, token_in_message_id
from pbem.mail.reading.letter import Letter, read_headers, read_letter
from pbem.mail.reading.limits import OverLimit
from pbem.mail.reading.reply import Reply, read_reply
from pbem.mail.receiving.automatic import REMEMBER_MAIL, take_automatic
from pbem.mail.receiving.outcomes import Conversation, Outcome
from pbem.service.games.ending import report_damage
from pbem.service.games.loading import lock_table
from pbem.service.inputs import clean_email, one_line
from pbem.service.notifications.answer_kinds import OpenTurnsMail, UnknownSenderMail
from pbem.service.notifications.personal_kinds import HostMail
from pbem.service.people.reply_tokens import is_probe, open_bounce, open_reply
from pbem.service.people.tokens import SeatAccess
from pbem.service.problems import Problem
from pbem.service.services import DAY, Services
from pbem.store.application import DamagedGame
from pbem.store.database import StoreUnavailable
from pbem.store.outbox import MailThread
from pbem.store.set_aside import SetAside

SET_ASIDE_A_DAY = 20
_SET_ASIDE_BYTES = 1_000_000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Receiver:
    services: Services
    addresses: Addresses

    def receive(
        self,
        raw: bytes,
        envelope_sender: str | None = None,
        recipients: Sequence[str] = (),
        in_junk: bool = False,
    ) -> Outcome:
        """When this returns, the outcome is stored. On `StoreUnavailable`, offer the mail again."""
        try:
            outcome = self._receive(raw, envelope_sender, recipients)
        except StoreUnavailable:
            raise
        except DamagedGame as damage:
            report_damage(self.services, damage)
            outcome = self._set_aside(raw, envelope_sender or "", damage)
        except Exception as error:
            logger.exception("an incoming mail is set aside")
            outcome = self._set_aside(raw, envelope_sender or "", error)
        logger.info("incoming mail: %s", outcome)
        return outcome

    def is_for_us(self, letter: Letter) -> bool:
        """Whether it bears one of our tokens or answers one of our mails."""
        answers_ours = any(token_in_message_id(each) is not None for each in letter.references)
        return answers_ours or any(map(self.addresses.token_in, letter.recipients))

    def _receive(
        self, raw: bytes, envelope_sender: str | None, recipients: Sequence[str]
    ) -> Outcome:
        try:
            letter = read_letter(raw, envelope_sender)
            reply: Reply | OverLimit = read_reply(letter.text)
        except OverLimit as limit:
            letter, reply = read_headers(raw, envelope_sender), limit
        tokens = [
            token
            for each in (*recipients, *letter.recipients)
            if (token := self.addresses.token_in(each))
        ]
        self._note_probe(letter, tokens)
        bounced = next(filter(None, (open_bounce(self.services, token) for token in tokens)), None)
        if letter.automatic or bounced:
            return take_automatic(self.services, raw, bounced, tokens)
        if key := self._key(letter, tokens):
            return self._take_reply(letter, reply, key)
        return self._take_tokenless(letter)

    def _note_probe(self, letter: Letter, tokens: list[str]) -> None:
        """`pbem doctor` waits for this note, perhaps in another process."""
        token = token_in_message_id(letter.message_id) or ""
        for each in (*tokens, token):
            if is_probe(self.services, each):
                self.services.is_first(probe_note(each, each in tokens), DAY)

    def _key(self, letter: Letter, tokens: list[str]) -> SeatAccess | None:
        """A token in the address decides. Failing that, the mail that this one directly answers."""
        answered = map(token_in_message_id, letter.references[:1])
        keys = (open_reply(self.services, token) for token in tokens or answered if token)
        return next((key for key in keys if key and key.seat.status == "seated"), None)

    def _is_new(self, letter: Letter, scope: str) -> bool:
        return self.services.is_first(f"seen:{scope}:{letter.fingerprint}", REMEMBER_MAIL)

    def _take_reply(self, letter: Letter, reply: Reply | OverLimit, key: SeatAccess) -> Outcome:
        with lock_table(self.services, key.seat.game) as table:
            if not self._is_new(letter, key.seat.id):
                return "duplicate"
            if letter.sender not in (
                key.person.email,
                *self.services.store.aliases.of(key.person.id),
            ):
                return self._report_sender(
                    Conversation(table, key, _thread(letter, subject="")), letter
                )
            conversation = Conversation(table, key, _thread(letter, letter.subject))
            if isinstance(reply, OverLimit):
                words = conversation.words
                return conversation.refuse(
                    words._("Your mail is too large to read ({limit}).", limit=reply)
                )
            return conversation.respond_to(reply)

    def _report_sender(self, conversation: Conversation, letter: Letter) -> Outcome:
        try:
            conversation.answer(UnknownSenderMail(clean_email(letter.sender)))
        except Problem:
            return "stranger"
        return "unknown-sender"

    def _take_tokenless(self, letter: Letter) -> Outcome:
        person = self.services.store.people.sending_from(letter.sender)
        if person is None or not self.services.store.seats.has_seated(person.id):
            return "stranger"
        with self.services.store.transaction():
            if not self._is_new(letter, person.id):
                return "duplicate"
            if self.services.consume_quota(f"open-turns:{person.id}", 1, DAY):
                # Anyone can claim a further address, and must not be shown its mail to the host.
                thread = _thread(letter, letter.subject) if letter.sender == person.email else None
                self.services.enqueue(OpenTurnsMail(), person.id, thread=thread)
        return "no-token"

    def _set_aside(self, raw: bytes, sender: str, error: Exception) -> Outcome:
        services = self.services
        with services.store.transaction():
            if services.consume_quota("set-aside", SET_ASIDE_A_DAY, DAY):
                kept = b64encode(raw[:_SET_ASIDE_BYTES]).decode()
                cause = one_line(repr(error))[:300]
                services.store.set_aside.add(
                    SetAside(sha256(raw).hexdigest(), services.now(), one_line(sender), cause, kept)
                )
            if services.consume_quota("set-aside-told", 1, DAY):
                services.enqueue(HostMail("unreadable"), None)
        return "set-aside"


def probe_note(token: str, in_address: bool) -> str:
    return f"probe:{token}:{'address' if in_address else 'message-id'}"


def _thread(letter: Letter, subject: str) -> MailThread:
    references = (*letter.references[:8][::-1], letter.message_id)
    # `=?` would be decoded a second time when the header is written.
    subject = one_line(subject).replace("=?", "= ?")[:200]
    if subject and not subject.lower().startswith("re:"):
        subject = f"Re: {subject}"
    return MailThread(tuple(filter(None, references)), subject)
