"""Takes a mail that answers one of ours: reads it with no lock held, and then acts on it."""

import re

from pbem.actions.actor import Actor, Proof
from pbem.actions.addresses import AddSender
from pbem.actions.answering import is_at_table
from pbem.mail.addresses import token_in_message_id, without_tokens
from pbem.mail.commands.patterns import PATTERNS
from pbem.mail.reading.letter import Letter
from pbem.mail.reading.limits import OverLimit
from pbem.mail.reading.move_words import MoveWords
from pbem.mail.reading.reply import Reply, Sender, read_reply
from pbem.mail.receiving.conversation import respond
from pbem.mail.receiving.intents import Answer, Intent
from pbem.mail.receiving.interpreting import Interpreter, is_answer
from pbem.mail.receiving.numbered import move_reader
from pbem.mail.receiving.outcomes import Outcome
from pbem.service.inputs import clean_email, one_line
from pbem.service.notifications.answer_kinds import UnknownSenderMail
from pbem.service.notifications.incoming import taking_mail
from pbem.service.people.addresses import aliases_of
from pbem.service.people.questions import ignored_lines
from pbem.service.people.reply_tokens import AnsweredMail, is_question_token
from pbem.service.problems import Problem
from pbem.service.services import Services
from pbem.store.outbox import MailThread
from pbem.store.questions import Order, Pending

_REPLY_MARKS = re.compile(r"^(?:re: ?)+", re.IGNORECASE)


def take_reply(
    services: Services,
    letter: Letter,
    answered: AnsweredMail,
    limit: OverLimit | None,
    in_junk: bool,
) -> Outcome:
    person, seat = answered.person, answered.seat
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
        thread=thread_of(letter, letter.subject if is_theirs else ""),
        message_id=letter.message_id or letter.fingerprint,
    )
    reader = move_reader(actor, answered)
    reply = _read(letter, actor, pending, reader.move_words()) if is_theirs or is_asked else Reply()
    interpreter = Interpreter(actor, answered, reader, reply, in_junk, letter.body.wrapping)
    if not (is_theirs or is_answer(reply) or (pending and pending.to_new_mailbox)):
        intent = Intent((), None, _offer_to_add(letter.sender))
    elif limit:
        refusal = interpreter.answers.refusal(Problem("mail-too-large", limit=limit))
        intent = Intent((), None, refusal, may_object=True)
    else:
        intent = interpreter.intent()
    key = f"{seat.id if seat else person.id}:{letter.fingerprint}"
    with taking_mail(services, key, person.id, actor.game) as is_new:
        return respond(interpreter.answers, intent) if is_new else "duplicate"


def _read(letter: Letter, actor: Actor, pending: Pending | None, moves: MoveWords) -> Reply:
    seats = actor.table.seats if is_at_table(actor) else ()
    names = (letter.sender_name, *(seat.name for seat in seats))
    ignored = ignored_lines(actor.services, actor.person_id)
    if pending and pending.odd_lines:  # the banner that we asked about is on the `yes` too
        sender = Sender(names, {*ignored, *pending.odd_lines})
        reply = read_reply(letter.body, PATTERNS, sender, moves)
        if is_answer(reply):
            return reply
    return read_reply(letter.body, PATTERNS, Sender(names, ignored), moves)


def _offer_to_add(sender: str) -> Answer:
    """That address may itself say yes, since the question's token goes only to the player."""
    try:
        email = clean_email(sender)
    except Problem:
        return Answer("stranger")
    pending = Pending(orders=(Order(AddSender(email).to_store()),), answerer=email)
    return Answer("unknown-sender", UnknownSenderMail(email), pending)


def thread_of(letter: Letter, subject: str) -> MailThread:
    """The token of a `confirm` must reach no other mail, by either of these ways."""
    earlier = (e for e in letter.references if not is_question_token(token_in_message_id(e) or ""))
    references = (*list(earlier)[:8][::-1], letter.message_id)
    # `=?` would be decoded a second time when the header is written.
    subject = one_line(without_tokens(subject)).replace("=?", "= ?")[:200]
    if subject:
        subject = f"Re: {_REPLY_MARKS.sub('', subject)}"
    return MailThread(tuple(filter(None, references)), subject)
