"""Answers to a player's mail. They go to the registered address, and only so many a day."""

from msgspec.structs import replace

from pbem.actions.actor import Actor
from pbem.service.games.held import stop_held_move
from pbem.service.notifications.answer_kinds import AnswerMail, HeldMail, UnknownSenderMail
from pbem.service.people.questions import answers_left, ask
from pbem.store.games import HeldMove
from pbem.store.questions import Pending


def is_at_table(actor: Actor) -> bool:
    return actor.seat_status in ("seated", "invited")


def answer(actor: Actor, mail: AnswerMail, pending: Pending | None = None) -> None:
    """Sends it within the daily limit. With readings or a `pending` act, it gets its own token."""
    seat = actor.seat if is_at_table(actor) else None
    # Someone else's mail must not use up the player's own answers.
    whose = "other" if isinstance(mail, UnknownSenderMail) else "own"
    topic = f"{seat.id}:{actor.table.aggregate.prompt}" if seat else actor.person_id
    if (left := answers_left(actor.services, f"answers:{whose}:{topic}")) < 0:
        return
    if mail.readings or pending:
        prompt = actor.table.prompt_of(seat) if seat else None
        question = ask(
            actor.services, actor.person, seat.id if seat else None, prompt, mail.readings, pending
        )
        mail = replace(mail, question=question)
        if isinstance(mail, HeldMail):  # so no move is held whose player is not told
            with actor.locking_table():
                actor.table.row.held = HeldMove(mail.move, question)
    send(actor, replace(mail, is_last=left == 0))


def send(actor: Actor, mail: AnswerMail) -> None:
    if is_at_table(actor):
        actor.table.enqueue(mail, actor.seat, thread=actor.thread)
    else:
        actor.services.enqueue(mail, actor.person_id, thread=actor.thread)


def stop_held(actor: Actor) -> str:
    """Stops the actor's held move, and gives it, if they have one."""
    if actor.seat_status != "seated" or not actor.table.row.held:
        return ""
    with actor.locking_table():
        return stop_held_move(actor.table, actor.seat)
