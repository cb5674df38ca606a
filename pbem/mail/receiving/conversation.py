"""Carries out what a reply was found to ask for, and sends the answer."""

import msgspec
from msgspec.structs import replace

from pbem.actions.action import from_store
from pbem.actions.actor import Actor, Proof
from pbem.actions.answering import answer, send, stop_held
from pbem.actions.performing import NotProven, Unconfirmed, perform_part
from pbem.actions.personal import IgnoreLines
from pbem.actions.turn import Play
from pbem.games.values import IllegalMove
from pbem.mail.reading.move_reader import Reading
from pbem.mail.receiving.answers import Answers, excerpts
from pbem.mail.receiving.intents import Answer, CarryOut, Intent
from pbem.mail.receiving.outcomes import Outcome
from pbem.service.notifications.answer_kinds import Deed, DoneMail, ReceiptMail
from pbem.service.notifications.incoming import drop_own_copies
from pbem.service.people.questions import close_question
from pbem.service.problems import Problem, Stale, require
from pbem.store.questions import Order


def respond(answers: Answers, intent: Intent) -> Outcome:
    """Call it inside `taking_mail`. The game may have moved on since the reply was read."""
    actor, then = answers.actor, intent.then
    actor.forget_table()
    stopped = stop_held(actor) if intent.may_object else ""
    try:
        for action in intent.first:
            perform_part(actor, action)
        if intent.closes:
            require(close_question(actor.services, intent.closes), "question-closed")
        if isinstance(then, CarryOut):
            then = _carry_out(answers, then, stopped)
    except Problem as problem:
        then = answers.refusal(problem)
    if stopped and then.mail is None and then.outcome == "answered":
        then = answers.refusal(Problem("answered-no"), of_move=True)
    if then.mail:
        answer(actor, replace(then.mail, stopped=stopped), then.pending)
    return then.outcome


def _carry_out(answers: Answers, what: CarryOut, stopped: str) -> Answer:
    actor, pending = answers.actor, what.pending
    if what.is_agreed:
        actor.proof = Proof.NEW_MAILBOX if pending.to_new_mailbox else Proof.PERSON
    if what.signature:
        perform_part(actor, IgnoreLines(what.signature), agreed=True)
    try:
        move = Play(pending.move, actor.prompt or "")
        played = perform_part(actor, move) if pending.move else None
    except (Stale, NotProven):
        return answers.too_late()
    except IllegalMove as refusal:
        return answers.refusal_of_move(Reading(refusal=refusal.explain(answers.reader.words)))
    deeds: list[Deed] = []
    for order in pending.orders:
        try:
            deeds.append(_do(actor, order, what.is_agreed))
        except Problem as problem:
            if not (played or deeds):
                raise
            deeds.append(Deed(order.action, problem=problem.to_store()))
    # The address's own mails tell how it went, and a stranger's word is no news for the player.
    is_told = actor.person.preferences.receipts or (stopped and not played)
    if is_told and not pending.to_new_mailbox:
        not_said = excerpts(answers.reply.small_talk)
        if deeds:
            drop_own_copies(actor.services, actor.person_id)
        if played:
            send(actor, ReceiptMail(played.number, played.text, tuple(deeds), not_said=not_said))
        else:
            despite_stop = any(from_store(each.action).despite_stop for each in deeds)
            done = DoneMail(tuple(deeds), not_said=not_said, despite_stop=despite_stop)
            send(actor, replace(done, stopped=stopped))
    return Answer("played" if played else "done")


def _do(actor: Actor, order: Order, is_agreed: bool) -> Deed:
    try:
        outcome = perform_part(actor, from_store(order.action), order.shown, is_agreed)
    except Unconfirmed:
        raise Problem("changed") from None  # it did not need a yes when the reply was read
    return Deed(order.action, msgspec.to_builtins(outcome))
