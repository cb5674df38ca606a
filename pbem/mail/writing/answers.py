"""The mails that answer a player's reply."""

from pbem.mail.writing.at_table import AtTable, game_mail
from pbem.mail.writing.views import Button, MailView
from pbem.present.chronicle import item_at
from pbem.present.notation_help import notation_help
from pbem.service.games.playing import answer_to
from pbem.service.notifications.answer_kinds import (
    CommandMail,
    ReceiptMail,
    RefusalMail,
    TooLateMail,
    UnknownSenderMail,
)


def _answer(at: AtTable, kind: str, headline: str, *paragraphs: str) -> MailView:
    subject = at.reader.words._("Your game {game}", game=at.title)
    return MailView(kind, subject, headline, list(paragraphs))


@game_mail
def receipt(content: ReceiptMail, at: AtTable) -> MailView:
    words = at.reader.words
    played = item_at(words, at.table, content.seq)
    assert played.move
    headline = words._("Played: {move}", move=played.move.move)
    view = _answer(at, "receipt", headline, " ".join(played.sentences))
    if content.defaults:
        view.paragraphs.append(words._("Added by default: {steps}.", steps=content.defaults))
    view.buttons, view.head = [at.button()], played.entry.hash
    return view


@game_mail
def refusal(content: RefusalMail, at: AtTable) -> MailView:
    words = at.reader.words
    view = _answer(at, "refusal", words._("Nothing was played"), content.explanation)
    view.buttons = [at.button()]
    if at.prompt:
        view.hint = words._("Or reply to this mail with the whole move, on a line of its own.")
    return view


@game_mail
def too_late(content: TooLateMail, at: AtTable) -> MailView:
    words = at.reader.words
    if played := answer_to(at.table, content.answered):
        fate = words._("That turn has been played: {move}", move=played.move)
    else:
        fate = words._("The mail that you answered holds no open turn.")
    view = _answer(at, "refusal", words._("Nothing was played"), fate)
    if at.prompt:
        view.paragraphs.append(words._("It is your turn now, on the board below."))
        at.add_news(view)
        at.add_board(view)
    else:
        view.buttons = [at.button()]
    return view


@game_mail
def answer(content: CommandMail, at: AtTable) -> MailView:
    words = at.reader.words
    if content.command == "board":
        view = _answer(at, "board", words._("Today's board"))
        at.add_news(view)
        at.add_board(view)
        return view
    if content.command == "said":
        view = _answer(
            at, "receipt", words._("Your message is at the table"), words._("No move was played.")
        )
    else:
        view = _answer(at, "help", words._("How to write a move"))
        view.paragraphs = [
            words._("Reply with your steps, one to a line or with “;” between them."),
            words._(
                "Reply “board” for today's board. A line that starts with “say” goes to the table."
            ),
        ]
        view.help = notation_help(words)
    view.buttons = [at.button()]
    return view


@game_mail
def unknown_sender(content: UnknownSenderMail, at: AtTable) -> MailView:
    words, person = at.reader.words, at.reader.person
    assert person
    view = _answer(
        at,
        "refusal",
        words._("Nothing was played"),
        words._(
            "A reply came from {email}, which is not one of your addresses.", email=content.email
        ),
        words._("If that was you, add the address and send your move again. If not, do nothing."),
    )
    add = Button(
        words._("Add this address"), at.reader.links.personal("alias", person, content.email)
    )
    view.buttons = [add, at.button()]
    return view
