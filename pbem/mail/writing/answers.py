"""The mails that answer a player's reply."""

from collections.abc import Callable, Iterator
from typing import TypeAlias, TypeVar

import msgspec

from pbem.actions.action import Outcome, from_store
from pbem.actions.actor import Actor, Proof
from pbem.mail.writing.at_table import AtTable
from pbem.mail.writing.league_parts import add_league
from pbem.mail.writing.views import Button, MailView, Reader, view_of
from pbem.present.chronicle import item_at
from pbem.present.links import with_move
from pbem.present.names import names_at
from pbem.present.problems import stored_problem_in_words
from pbem.present.words import server_name
from pbem.service.games.playing import answer_to
from pbem.service.notifications.answer_kinds import (
    AnswerMail,
    ConfirmMail,
    Deed,
    DoneMail,
    HeldMail,
    ReceiptMail,
    RefusalMail,
    TooLateMail,
    UnknownSenderMail,
)
from pbem.service.notifications.kind import Dispatch
from pbem.service.people.questions import pending_of
from pbem.translator import Translator

Answer = TypeVar("Answer", bound=AnswerMail)
WriteAnswer: TypeAlias = Callable[[Answer, Reader, AtTable | None], MailView]


def answer_mail(write: WriteAnswer[Answer]) -> WriteAnswer[Answer]:
    """Register the words of an answer, which has no table if the reply was about no game."""

    def view(kind: Answer, reader: Reader, mail: Dispatch) -> MailView:
        words = reader.words
        at = AtTable(reader, mail.table, mail.seat, mail.prompt) if mail.game else None
        written = write(kind, reader, at)
        written.subject = words._("Your game {game}", game=at.name) if at else server_name(words)
        if at:
            written.title = at.table.title_if_known
            at.add_talk(written, mail)
            add_league(written, kind, reader, at.table)
        if at and kind.stopped:
            stopped = words._("The move [{move}] is stopped.", move=at.spelling(kind.stopped))
            written.paragraphs.insert(0, stopped)
        if at and at.prompt and kind.readings:
            offers = at.title.labelled(words, at.table.aggregate.position, kind.readings)
            written.ready_moves = [(each, with_move(at.link(), each.move)) for each in offers]
        if kind.remark:
            _offer_to_pass_on(words, written, kind)
        elif kind.not_said:
            written.paragraphs.append(
                words._(
                    "This did not go to the table: {lines} To talk, begin a line with “say”.",
                    lines=" ".join(_quoted(words, kind.not_said)),
                )
            )
        if kind.is_last:
            written.paragraphs.append(
                words._(
                    "This is our last answer for today, in case we are talking to a machine. "
                    "A clear move is still played, and a “yes” still counts."
                )
            )
        return written

    view_of.register(next(iter(write.__annotations__.values())), view)
    return write


def _offer_to_pass_on(words: Translator, view: MailView, kind: AnswerMail) -> None:
    if isinstance(kind, ConfirmMail):
        offer = words._(
            "Reply “yes, and pass it on” to tell the table this too: “{text}”", text=kind.remark
        )
    else:
        offer = words._("Reply “pass it on” to tell the table this: “{text}”", text=kind.remark)
    view.paragraphs.append(offer)


def answer_view(kind: str, headline: str, *paragraphs: str) -> MailView:
    return MailView(kind, "", headline, list(paragraphs))


def actor_of(reader: Reader, at: AtTable | None) -> Actor:
    """The reader as an action's words need them. Nothing is performed with it."""
    assert reader.person
    return at.actor if at else Actor(reader.services, Proof.NONE, reader.person.id)


def _deeds(reader: Reader, at: AtTable | None, deeds: tuple[Deed, ...]) -> Iterator[str]:
    words = reader.words
    for deed in deeds:
        if deed.problem:
            yield stored_problem_in_words(words, reader.services, deed.problem)
            continue
        action = from_store(deed.action)
        yield words._("Done: {act}.", act=action.meaning(words, actor_of(reader, at)))
        if report := action.report(words, msgspec.convert(deed.outcome, Outcome)):
            yield report


def _orders(reader: Reader, at: AtTable | None, question: str | None) -> Iterator[str]:
    """What a yes would do, and all that a page would say before it."""
    pending, actor = pending_of(reader.services, question), actor_of(reader, at)
    for order in pending.orders if pending else ():
        action = from_store(order.action)
        yield f"{action.meaning(reader.words, actor)}."
        yield from action.confirmation(reader.words, actor).details


def _quoted(words: Translator, lines: tuple[str, ...]) -> list[str]:
    return [words._("“{text}”", text=line) for line in lines]


def _doubts(words: Translator, lines: tuple[str, ...]) -> list[str]:
    lead = words._("We are not sure of this, and it did not go to the table:")
    return [lead, *_quoted(words, lines)] if lines else []


@answer_mail
def receipt(content: ReceiptMail, reader: Reader, at: AtTable | None) -> MailView:
    assert at
    words = reader.words
    played = item_at(words, at.table, content.seq)
    assert played.move
    headline = words._("Played: {move}", move=at.spelling(played.move.move))
    view = answer_view("receipt", headline, " ".join(played.sentences))
    if content.defaults:
        added = at.spelling(content.defaults)
        view.paragraphs.append(words._("Added by default: {steps}.", steps=added))
    view.paragraphs += _deeds(reader, at, content.deeds)
    view.buttons, view.head = [at.button()], played.entry.hash
    return view


@answer_mail
def done(content: DoneMail, reader: Reader, at: AtTable | None) -> MailView:
    view = answer_view("receipt", reader.words._("Done"), *_deeds(reader, at, content.deeds))
    view.buttons = [at.button()] if at else []
    return view


@answer_mail
def confirm(content: ConfirmMail, reader: Reader, at: AtTable | None) -> MailView:
    words = reader.words
    view = answer_view("confirm", words._("Shall we do this?"))
    yes = Button(words._("Yes, do it"), "", "yes")
    orders = list(_orders(reader, at, content.question))
    if content.move and at:
        game, move = at.table.aggregate.position, at.spelling(content.move)
        is_question = content.why == "question"
        view.headline = (
            words._("This is what it would do") if is_question else words._("Shall we play this?")
        )
        told = at.title.foretell(words, game, names_at(words, at.table), content.move)
        view.paragraphs += [words._("The move: [{move}]", move=move), " ".join(told)]
        link = "" if orders else with_move(at.link(), content.move)
        yes = Button(words._("Yes, play it"), link, "yes")
    view.paragraphs += orders
    if content.why == "junk":
        view.paragraphs.append(words._("We ask because your mail was filed as junk."))
    view.paragraphs += _doubts(words, content.doubts)
    view.paragraphs.append(words._("Nothing is done yet. Reply “yes” to go ahead."))
    view.buttons = [yes]
    hints = [words._("Or reply with the whole move that you mean.")] if content.move else []
    if content.offers_always:
        hints.append(
            words._(
                "If all your mail has such lines, reply “always”: that goes ahead too, "
                "and they are ignored from then on."
            )
        )
    if content.doubts and not content.remark:
        hints.append(words._("To talk to the table, begin a line with “say”."))
    view.choices_title = words._("Or reply with the number of one of these")
    view.hint = " ".join(hints)
    return view


@answer_mail
def held(content: HeldMail, reader: Reader, at: AtTable | None) -> MailView:
    assert at
    words, game = reader.words, at.table.aggregate.position
    view = answer_view(
        "held",
        words._("We will play this in ten minutes"),
        words._("The move: [{move}]", move=at.spelling(content.move)),
        " ".join(at.title.foretell(words, game, names_at(words, at.table), content.move)),
        words._("If that is what you meant, you need not write again."),
    )
    view.buttons = [
        Button(words._("Stop it"), at.link(), "no"),
        Button(words._("Play it now"), "", "yes"),
    ]
    view.hint = words._("Or reply with the whole move that you mean.")
    return view


@answer_mail
def refusal(content: RefusalMail, reader: Reader, at: AtTable | None) -> MailView:
    words = reader.words
    headline = words._("Nothing was played") if content.of_move else words._("Nothing was done")
    why = stored_problem_in_words(words, reader.services, content.problem)
    view = answer_view("refusal", headline, why, *_doubts(words, content.doubts))
    if at and at.seat.status == "invited":
        view.buttons = [Button(words._("Accept the invitation"), "", "accept")]
    elif at:
        view.buttons = [at.button()]
    if at and at.prompt and content.of_move:
        view.hint = words._("Reply with the whole move, or with “help”.")
        if content.readings:
            view.choices_title = words._("Did you mean one of these?")
            view.hint = words._("Reply with its number, or with the whole move.")
    return view


@answer_mail
def too_late(content: TooLateMail, reader: Reader, at: AtTable | None) -> MailView:
    assert at
    words = reader.words
    if played := answer_to(at.table, content.answered):
        fate = words._("That turn has been played: {move}", move=at.spelling(played.move))
    else:
        fate = words._("The mail that you answered holds no open turn.")
    view = answer_view("refusal", words._("Nothing was played"), fate)
    if at.prompt:
        view.paragraphs.append(words._("It is your turn now, on the board below."))
        at.add_news(view)
        at.add_board(view)
    else:
        view.buttons = [at.button()]
    return view


@answer_mail
def unknown_sender(content: UnknownSenderMail, reader: Reader, at: AtTable | None) -> MailView:
    words, person = reader.words, reader.person
    assert person
    view = answer_view(
        "confirm",
        words._("Nothing was played"),
        words._(
            "A reply came from {email}, which is not one of your addresses.", email=content.email
        ),
        words._(
            "If that was you, reply “yes” to add the address, and then send your reply again. "
            "If not, do nothing."
        ),
    )
    link = reader.links.personal("alias", person, content.email)
    view.buttons = [
        Button(words._("Add this address"), link, "yes"),
        *([at.button()] if at else []),
    ]
    return view
