"""The mails that are about a person rather than about one game."""

from dataclasses import replace

from pbem.mail.writing import game_mails, host_mails  # noqa: F401
from pbem.mail.writing.at_table import AtTable
from pbem.mail.writing.views import Button, MailView, Reader, Story, view_of
from pbem.present.status import status_line
from pbem.service.games.loading import running_tables
from pbem.service.notifications.answer_kinds import OpenTurnsMail
from pbem.service.notifications.game_kinds import TurnMail
from pbem.service.notifications.kind import Dispatch
from pbem.service.notifications.personal_kinds import (
    AddressMail,
    AddressNewsMail,
    DigestMail,
    SignInMail,
)


def story(at: AtTable, view: MailView) -> Story:
    lines = [view.headline, *view.paragraphs, *view.news]
    lines += [f"{line.name}: {line.total}" for line in view.scores]
    lines += [f"{name}: {text}" for name, text in view.talk]
    if at.table.running:
        lines.append(status_line(at.reader.words, at.table, at.reader.zone, at.seat))
    if view.kind == "invitation":
        lines.append(view.hint)
    if view.head:
        lines.append(f"{at.reader.words._('Latest hash')}: {view.head}")
    return Story(at.title, lines, next(iter(view.buttons), None))


def _open_turns(reader: Reader) -> list[tuple[AtTable, MailView]]:
    assert reader.person
    seats = [
        AtTable(replace(reader, brief=True), table, seat, table.prompt_of(seat))
        for table, seat in running_tables(reader.services, reader.person)
    ]
    return [(at, game_mails.turn(TurnMail(), at)) for at in seats if at.prompt]


@view_of.register
def open_turns(_: OpenTurnsMail, reader: Reader, mail: Dispatch) -> MailView:
    words = reader.words
    view = MailView("turns", words._("Your open turns"), words._("Nothing was played"))
    view.stories = [story(*each) for each in _open_turns(reader)]
    view.paragraphs = [
        words._(
            "Your mail was not a reply to a turn mail, so we cannot tell which game it is for."
        ),
        words._("These games wait for you:") if view.stories else words._("No game waits for you."),
    ]
    return view


@view_of.register
def digest(_: DigestMail, reader: Reader, mail: Dispatch) -> MailView:
    """Each open turn once, in the words of its latest mail, and then the other news."""
    words = reader.words
    turns = {at.table.row.id: (at, view) for at, view in _open_turns(reader)}
    others, talk = [], {}
    for each in mail.enclosed:
        at = AtTable(replace(reader, brief=True), each.table, each.seat, each.prompt)
        view, game = view_of(each.kind, at.reader, each), each.table.row.id
        talk[game], view.talk = view.talk, []
        if view.kind == "notice" or game not in turns:
            others.append((at, view))
        elif view.kind == "reminder":
            turns[game] = (at, view)
    count = len(turns)
    headline = words.ngettext("{n} game waits for you", "{n} games wait for you", count)
    headline = headline if count else words._("News from your games")
    today = words.day(reader.services.now(), reader.zone)
    subject = f"{words._('The Red Cathedral')}: {headline} ({today})"
    whole = MailView("digest", subject, headline)
    for at, view in (*turns.values(), *others):
        view.talk = talk.pop(at.table.row.id, [])
        whole.stories.append(story(at, view))
        whole.logs |= view.logs
    return whole


@view_of.register
def sign_in_link(_: SignInMail, reader: Reader, mail: Dispatch) -> MailView:
    words, person = reader.words, reader.person
    assert person
    view = MailView(
        "sign-in", words._("Your link to The Red Cathedral"), words._("Your games and settings")
    )
    view.paragraphs = [
        words._("This link works for an hour. If you did not ask for it, do nothing.")
    ]
    view.buttons = [Button(words._("Sign in"), reader.links.personal("sign-in", person))]
    return view


@view_of.register
def address_check(content: AddressMail, reader: Reader, mail: Dispatch) -> MailView:
    words, person = reader.words, reader.person
    assert person
    view = MailView(
        "address",
        words._("Your new address for The Red Cathedral"),
        words._("Is this your address?"),
    )
    view.paragraphs = [
        words._("Confirm it, and your turns will come here. If you do not play, do nothing.")
    ]
    view.buttons = [
        Button(
            words._("Confirm this address"), reader.links.personal("address", person, content.email)
        )
    ]
    return view


@view_of.register
def address_news(content: AddressNewsMail, reader: Reader, mail: Dispatch) -> MailView:
    words = reader.words
    subject = words._("Your new address cannot be reached")
    return MailView(
        "address",
        subject,
        words._("Mail to {email} is refused", email=content.email),
        [words._("Check its spelling, and ask again. Your mail still comes here.")],
    )
