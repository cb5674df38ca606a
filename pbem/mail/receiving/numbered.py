"""Reads a move against the moves that the answered mail numbered or asked about."""

from pbem.actions.actor import Actor
from pbem.actions.answering import is_at_table
from pbem.games.titles import default_title
from pbem.games.values import Offer
from pbem.mail.reading.move_reader import MoveReader, Reading, reader_of
from pbem.mail.reading.reply import Reply
from pbem.present.words import words_in
from pbem.service.people.reply_tokens import AnsweredMail, digest_of_choices


def move_reader(actor: Actor, answered: AnsweredMail) -> MoveReader:
    """Gives the game's reader, with the position only if the answered mail holds the open turn."""
    words = words_in(actor.services.language_of(actor.person))
    title = actor.table.title if is_at_table(actor) else default_title()
    if not actor.holds_open_turn:
        return reader_of(words, title, None)
    position = actor.table.aggregate.position
    if answered.question:
        offered = title.labelled(words, position, answered.question.moves)
    else:
        offered = title.offers(words, position) if answered.choices_digest else []
        if digest_of_choices(each.move for each in offered) != answered.choices_digest:
            offered = []
    listed = [Offer(title.spelling(words, each.move), each.label) for each in offered]
    return reader_of(words, title, position, listed)


def moves_asked_about(answered: AnsweredMail) -> tuple[str, ...]:
    """Gives the move that the answered mail asked about, or else those that it numbered."""
    question = answered.question
    if question and question.pending and question.pending.move:
        return (question.pending.move,)
    return question.moves if question else ()


def reading_of(reply: Reply, reader: MoveReader, answered: AnsweredMail) -> Reading:
    asked = moves_asked_about(answered)
    reading = reader.read_answer(reply, asked) if asked else reader.read(reply)
    is_settled = reading.is_certain or (answered.choices_digest and reader.listed)
    if reader.title.offers_in_mail and not is_settled:
        # A number that this mail lacks may be the turn mail's, and is then never exact.
        offers = reader.title.offers(reader.words, reader.position)
        of_turn = reader_of(reader.words, reader.title, reader.position, offers).read(reply)
        if of_turn.is_certain or (of_turn.move and not (reading.move or reading.candidates)):
            # An upgrade may have changed the list that the mail had, so then we ask.
            had_own_list = answered.question or answered.choices_digest
            return Reading(of_turn.move) if had_own_list else of_turn
    return reading
