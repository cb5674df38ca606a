"""Takes a mail that answers none of ours. Its sender is known by their address alone."""

import re

from pbem.actions.actor import Actor, Proof
from pbem.actions.answering import send
from pbem.actions.performing import is_possible
from pbem.games.titles import default_title
from pbem.mail.commands.commands import COMMANDS
from pbem.mail.commands.patterns import PATTERNS
from pbem.mail.reading.body import Body
from pbem.mail.reading.clauses import Request
from pbem.mail.reading.letter import Letter
from pbem.mail.reading.move_reader import reader_of
from pbem.mail.reading.reply import Reply, Sender, read_reply
from pbem.mail.receiving.conversation import respond
from pbem.mail.receiving.interpreting import Interpreter
from pbem.mail.receiving.numbered import move_reader
from pbem.mail.receiving.outcomes import Outcome
from pbem.mail.receiving.replies import thread_of
from pbem.service.notifications.answer_kinds import OpenTurnsMail
from pbem.service.notifications.incoming import taking_mail
from pbem.service.people.lookup import has_played, person_sending_from
from pbem.service.people.reply_tokens import AnsweredMail
from pbem.service.services import DAY, Services
from pbem.translator import ENGLISH

GAMES_SUBJECT = re.compile(r"\s*pbem\s*(?::|$)", re.IGNORECASE)


def take_fresh_mail(services: Services, letter: Letter) -> Outcome:
    person = person_sending_from(services, letter.sender)
    if person is None:
        return "stranger"
    thread = thread_of(letter, letter.subject)
    actor = Actor(services, Proof.KNOWN, person.id, via="reply", thread=thread)
    requests = tuple(
        each for each in _fresh_requests(letter) if is_possible(actor, COMMANDS[each.name].action)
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
            return respond(interpreter.answers, intent)
        if services.consume_quota(f"open-turns:{person.id}", 1, DAY):
            send(actor, OpenTurnsMail())
    return "no-token"


def _fresh_requests(letter: Letter) -> tuple[Request, ...]:
    """The plain commands of a mail that answers none of ours, in its text or else its subject."""
    moves = reader_of(ENGLISH, default_title(), None).move_words()
    for body in (letter.body, Body(GAMES_SUBJECT.sub("", letter.subject, count=1))):
        found = read_reply(body, PATTERNS, Sender((letter.sender_name,)), moves).requests
        plain = (each for each in found if each.name in COMMANDS and not each.is_guess)
        if requests := tuple(each for each in plain if COMMANDS[each.name].in_fresh_mail):
            return requests
    return ()
