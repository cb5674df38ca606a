"""The one reader behind every way in: a short chain of checks, then an outcome on disk."""

import logging
import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from pbem.mail.addresses import (
    Addresses,
    has_token_shape,
    token_in_message_id,
    tokens_in_text,
    without_tokens,
)
from pbem.mail.commands.addresses import AddAddress
from pbem.mail.commands.command import COMMANDS, Caller, command_patterns
from pbem.mail.reading.body import Body
from pbem.mail.reading.clauses import Request
from pbem.mail.reading.letter import Letter, read_headers, read_letter
from pbem.mail.reading.limits import OverLimit
from pbem.mail.reading.reply import Reply, Sender, read_reply
from pbem.mail.receiving.automatic import REMEMBER_MAIL, take_automatic
from pbem.mail.receiving.conversation import Conversation, is_answer
from pbem.mail.receiving.newcomers import join_code_in, take_join_answer, take_join_request
from pbem.mail.receiving.outcomes import Outcome
from pbem.service.games.ending import report_damage
from pbem.service.inputs import clean_email, one_line
from pbem.service.notifications.answer_kinds import OpenTurnsMail, RefusalMail, UnknownSenderMail
from pbem.service.notifications.host_kinds import HostMail
from pbem.service.people.reply_tokens import (
    AnsweredMail,
    is_probe,
    is_question_token,
    join_request_in,
    open_answered,
    open_bounce,
    open_unsubscribe,
)
from pbem.service.people.subscription import stop_mail
from pbem.service.problems import Problem
from pbem.service.services import DAY, Services
from pbem.store.application import DamagedGame
from pbem.store.database import StoreUnavailable
from pbem.store.outbox import MailThread
from pbem.store.questions import Order, Pending
from pbem.store.set_aside import SetAside

SET_ASIDE_A_DAY = 20
_SET_ASIDE_BYTES = 1_000_000
_GAMES_SUBJECT = re.compile(r"\s*pbem\s*(?::|$)", re.IGNORECASE)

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
            outcome = self._set_aside(raw, envelope_sender or "", damage)
        except Exception as error:
            logger.exception("an incoming mail is set aside")
            outcome = self._set_aside(raw, envelope_sender or "", error)
        logger.info("incoming mail: %s", outcome)
        return outcome

    def is_for_us(self, letter: Letter) -> bool:
        """Whether its address, its thread or its subject plainly says that it is for the games."""
        return bool(
            any(map(has_token_shape, self.tokens_of(letter)))
            or any(token_in_message_id(each) is not None for each in letter.references)
            or join_code_in(self.services, letter.subject)
            or _GAMES_SUBJECT.match(letter.subject)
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
            stop_mail(services, leaving.id, "unsubscribed")
            return "unsubscribed"
        if letter.automatic or bounced:
            return take_automatic(services, raw, bounced, tokens)
        # A token in the address or subject decides; failing that, the mail directly answered.
        keys = tokens or list(filter(None, map(token_in_message_id, letter.references[:1])))
        if answered := next(filter(None, (open_answered(services, key) for key in keys)), None):
            return self._take_reply(letter, answered, limit, in_junk)
        if request := next(filter(None, map(join_request_in, keys)), None):
            return take_join_answer(services, letter, request)
        if code := join_code_in(services, letter.subject):
            with services.store.transaction():
                is_new = self._is_new(letter, "join")
                return take_join_request(services, letter, code) if is_new else "duplicate"
        return self._take_tokenless(letter)

    def _note_probe(self, letter: Letter, tokens: list[str]) -> None:
        """`pbem doctor` waits for this note, perhaps in another process."""
        token = token_in_message_id(letter.message_id) or ""
        in_subject = tokens_in_text(letter.subject)
        for each in (*tokens, *in_subject, token):
            if is_probe(self.services, each):
                self.services.claim_once(probe_note(each, each in (*tokens, *in_subject)), DAY)

    def _is_new(self, letter: Letter, scope: str) -> bool:
        return self.services.claim_once(f"seen:{scope}:{letter.fingerprint}", REMEMBER_MAIL)

    def _take_reply(
        self, letter: Letter, answered: AnsweredMail, limit: OverLimit | None, in_junk: bool
    ) -> Outcome:
        services, person, seat = self.services, answered.person, answered.seat
        is_theirs = letter.sender in (person.email, *services.store.aliases.of(person.id))
        is_offered = letter.sender in _offered_addresses(answered)
        caller = Caller(
            services,
            person.id,
            seat.game if seat else None,
            seat.id if seat else None,
            _thread(letter, letter.subject if is_theirs else ""),
            letter.message_id or letter.fingerprint,
        )
        # Reading takes the longest, so it holds no lock.
        reply = self._read(letter, caller, answered) if is_theirs or is_offered else Reply()
        with services.store.transaction():
            if reply.requests:  # a person is locked before their games
                services.store.people.get(person.id, lock=True)
            if seat:
                services.store.games.get(seat.game, lock=True)
            if not self._is_new(letter, seat.id if seat else person.id):
                return "duplicate"
            if not (is_theirs or is_answer(reply)):
                return _offer_to_add(caller, letter.sender)
            if limit:
                too_large = caller.words._("Your mail is too large to read ({limit}).", limit=limit)
                caller.answer(RefusalMail(too_large))
                return "refused"
            return Conversation(caller, answered, reply, in_junk, letter.body.wrapping).respond()

    def _read(self, letter: Letter, caller: Caller, answered: AnsweredMail) -> Reply:
        place, pending = caller.place(), answered.question and answered.question.pending
        names = (letter.sender_name, *(seat.name for seat in (place[0].seats if place else ())))
        ignored = self.services.store.ignored_lines.of(caller.person_id)
        patterns = command_patterns()
        if pending and pending.odd_lines:  # the banner that we asked about is on the `yes` too
            reply = read_reply(letter.body, patterns, Sender(names, {*ignored, *pending.odd_lines}))
            if is_answer(reply):
                return reply
        return read_reply(letter.body, patterns, Sender(names, ignored))

    def _take_tokenless(self, letter: Letter) -> Outcome:
        services = self.services
        person = services.store.people.sending_from(letter.sender)
        requests = fresh_requests(letter) if person else ()
        if person is None or not (requests or services.store.seats.has_seated(person.id)):
            return "stranger"
        # Anyone could once claim a further address, and must not be shown its mail to the host.
        thread = _thread(letter, letter.subject) if letter.sender == person.email else None
        with services.store.transaction():
            if not self._is_new(letter, person.id):
                return "duplicate"
            caller = Caller(services, person.id, thread=thread)
            if possible := tuple(e for e in requests if COMMANDS[e.name].is_possible(caller)):
                return Conversation(
                    caller, AnsweredMail(person), Reply(requests=possible)
                ).respond()
            if not services.store.seats.has_seated(person.id):
                return "stranger"
            if services.consume_quota(f"open-turns:{person.id}", 1, DAY):
                services.enqueue(OpenTurnsMail(), person.id, thread=thread)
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


def fresh_requests(letter: Letter) -> tuple[Request, ...]:
    """The plain commands of a mail that answers none of ours, in its text or else its subject."""
    for body in (letter.body, Body(_GAMES_SUBJECT.sub("", letter.subject, count=1))):
        found = read_reply(body, command_patterns(), Sender((letter.sender_name,))).requests
        plain = (each for each in found if each.name in COMMANDS and not each.is_guess)
        if requests := tuple(each for each in plain if COMMANDS[each.name].needs_no_token):
            return requests
    return ()


def _offered_addresses(answered: AnsweredMail) -> list[str]:
    """An address that we ask about may itself say `yes`: the token is the proof."""
    pending = answered.question and answered.question.pending
    orders = pending.orders if pending else ()
    return [each.details["answerer"] for each in orders if "answerer" in each.details]


def _offer_to_add(caller: Caller, sender: str) -> Outcome:
    try:
        email = clean_email(sender)
    except Problem:
        return "stranger"
    order = Order(AddAddress.name, {"answerer": email})
    caller.answer(UnknownSenderMail(email), pending=Pending(orders=(order,)))
    return "unknown-sender"


def probe_note(token: str, in_address: bool) -> str:
    return f"probe:{token}:{'address' if in_address else 'message-id'}"


def _thread(letter: Letter, subject: str) -> MailThread:
    """The token of a `confirm` must reach no other mail, by either of these ways."""
    earlier = (e for e in letter.references if not is_question_token(token_in_message_id(e) or ""))
    references = (*list(earlier)[:8][::-1], letter.message_id)
    # `=?` would be decoded a second time when the header is written.
    subject = one_line(without_tokens(subject)).replace("=?", "= ?")[:200]
    if subject and not subject.lower().startswith("re:"):
        subject = f"Re: {subject}"
    return MailThread(tuple(filter(None, references)), subject)
