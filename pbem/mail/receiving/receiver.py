"""The one reader behind every way in: a short chain of checks, then an outcome on disk."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass

from pbem.actions.actor import Actor, Proof
from pbem.actions.addresses import AddSender
from pbem.actions.answering import is_at_table, send
from pbem.actions.performing import is_possible, perform
from pbem.actions.personal import StopMail
from pbem.games.titles import default_title
from pbem.mail.addresses import (
    Addresses,
    has_token_shape,
    token_in_message_id,
    tokens_in_text,
    without_tokens,
)
from pbem.mail.commands.commands import COMMANDS
from pbem.mail.commands.patterns import PATTERNS
from pbem.mail.reading.body import Body
from pbem.mail.reading.clauses import Request
from pbem.mail.reading.letter import Letter, read_headers, read_letter
from pbem.mail.reading.limits import OverLimit
from pbem.mail.reading.move_reader import reader_of
from pbem.mail.reading.move_words import MoveWords
from pbem.mail.reading.reply import Reply, Sender, read_reply
from pbem.mail.receiving.automatic import take_automatic
from pbem.mail.receiving.conversation import respond
from pbem.mail.receiving.interpreting import Answer, Intent, Interpreter, is_answer, move_reader
from pbem.mail.receiving.newcomers import join_code_in, take_join_answer, take_join_request
from pbem.mail.receiving.outcomes import Outcome
from pbem.service.games.ending import report_damage
from pbem.service.inputs import clean_email, one_line
from pbem.service.notifications.answer_kinds import OpenTurnsMail, UnknownSenderMail
from pbem.service.notifications.incoming import set_aside, taking_mail
from pbem.service.people.addresses import aliases_of
from pbem.service.people.lookup import has_played, person_sending_from
from pbem.service.people.questions import ignored_lines
from pbem.service.people.reply_tokens import (
    AnsweredMail,
    is_probe,
    is_question_token,
    join_request_in,
    open_answered,
    open_bounce,
    open_unsubscribe,
)
from pbem.service.problems import Problem
from pbem.service.services import DAY, Services
from pbem.store.application import DamagedGame
from pbem.store.database import StoreUnavailable
from pbem.store.outbox import MailThread
from pbem.store.questions import Order, Pending
from pbem.translator import ENGLISH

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
            perform(Actor(services, Proof.PERSON, leaving.id), StopMail())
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
            with taking_mail(services, f"join:{letter.fingerprint}") as is_new:
                return take_join_request(services, letter, code) if is_new else "duplicate"
        return self._take_tokenless(letter)

    def _note_probe(self, letter: Letter, tokens: list[str]) -> None:
        """`pbem doctor` waits for this note, perhaps in another process."""
        token = token_in_message_id(letter.message_id) or ""
        in_subject = tokens_in_text(letter.subject)
        for each in (*tokens, *in_subject, token):
            if is_probe(self.services, each):
                self.services.claim_once(probe_note(each, each in (*tokens, *in_subject)), DAY)

    def _take_reply(
        self, letter: Letter, answered: AnsweredMail, limit: OverLimit | None, in_junk: bool
    ) -> Outcome:
        services, person, seat = self.services, answered.person, answered.seat
        pending = answered.question.pending if answered.question else None
        is_theirs = letter.sender in (person.email, *aliases_of(services, person))
        is_asked = bool(pending and letter.sender and letter.sender == pending.answerer)
        actor = Actor(
            services,
            Proof.TABLE if is_theirs else Proof.NONE,
            person.id,
            seat.game if seat else None,
            seat.id if seat else None,
            answered.prompt if is_theirs else None,
            via="reply",
            thread=_thread(letter, letter.subject if is_theirs else ""),
            message_id=letter.message_id or letter.fingerprint,
        )
        reader = move_reader(actor, answered)
        reply = (
            self._read(letter, actor, pending, reader.move_words())
            if is_theirs or is_asked
            else Reply()
        )
        interpreter = Interpreter(actor, answered, reader, reply, in_junk, letter.body.wrapping)
        if not (is_theirs or is_answer(reply) or (pending and pending.to_new_mailbox)):
            intent = Intent((), None, _offer_to_add(letter.sender))
        elif limit:
            intent = Intent((), None, interpreter.refusal(Problem("mail-too-large", limit=limit)))
        else:
            intent = interpreter.intent()
        key = f"{seat.id if seat else person.id}:{letter.fingerprint}"
        with taking_mail(services, key, person.id, actor.game) as is_new:
            return respond(interpreter, intent) if is_new else "duplicate"

    def _read(
        self, letter: Letter, actor: Actor, pending: Pending | None, moves: MoveWords
    ) -> Reply:
        seats = actor.table.seats if is_at_table(actor) else ()
        names = (letter.sender_name, *(seat.name for seat in seats))
        ignored = ignored_lines(self.services, actor.person_id)
        if pending and pending.odd_lines:  # the banner that we asked about is on the `yes` too
            sender = Sender(names, {*ignored, *pending.odd_lines})
            reply = read_reply(letter.body, PATTERNS, sender, moves)
            if is_answer(reply):
                return reply
        return read_reply(letter.body, PATTERNS, Sender(names, ignored), moves)

    def _take_tokenless(self, letter: Letter) -> Outcome:
        services = self.services
        person = person_sending_from(services, letter.sender)
        if person is None:
            return "stranger"
        thread = _thread(letter, letter.subject)
        actor = Actor(services, Proof.KNOWN, person.id, via="reply", thread=thread)
        requests = tuple(
            each
            for each in fresh_requests(letter)
            if is_possible(actor, COMMANDS[each.name].action)
        )
        if not (requests or has_played(services, person)):
            return "stranger"
        answered = AnsweredMail(person)
        reader = move_reader(actor, answered)
        interpreter = Interpreter(actor, answered, reader, Reply(requests=requests))
        intent = interpreter.intent() if requests else None
        with taking_mail(services, f"{person.id}:{letter.fingerprint}", person.id) as is_new:
            if not is_new:
                return "duplicate"
            if intent:
                return respond(interpreter, intent)
            if services.consume_quota(f"open-turns:{person.id}", 1, DAY):
                send(actor, OpenTurnsMail())
        return "no-token"


def fresh_requests(letter: Letter) -> tuple[Request, ...]:
    """The plain commands of a mail that answers none of ours, in its text or else its subject."""
    moves = reader_of(ENGLISH, default_title(), None).move_words()
    for body in (letter.body, Body(_GAMES_SUBJECT.sub("", letter.subject, count=1))):
        found = read_reply(body, PATTERNS, Sender((letter.sender_name,)), moves).requests
        plain = (each for each in found if each.name in COMMANDS and not each.is_guess)
        if requests := tuple(each for each in plain if COMMANDS[each.name].in_fresh_mail):
            return requests
    return ()


def _offer_to_add(sender: str) -> Answer:
    """That address may itself say yes, since the question's token goes only to the player."""
    try:
        email = clean_email(sender)
    except Problem:
        return Answer("stranger")
    pending = Pending(orders=(Order(AddSender(email).to_store()),), answerer=email)
    return Answer("unknown-sender", UnknownSenderMail(email), pending)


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
