"""The mails that are about a person rather than about one game."""

from dataclasses import replace

from pbem.mail.writing import game_mails
from pbem.mail.writing.at_table import AtTable
from pbem.mail.writing.views import MailView, Reader, Story, view_of
from pbem.present.league import rounds_missed
from pbem.present.status import bot_time, status_line, table_lines
from pbem.present.words import server_name, words_in
from pbem.service.games.loading import running_tables
from pbem.service.notifications.answer_kinds import OpenTurnsMail
from pbem.service.notifications.game_kinds import InvitationMail, TurnMail
from pbem.service.notifications.kind import Dispatch
from pbem.service.notifications.personal_kinds import (
    AbsenceMail,
    DigestMail,
    ErasedMail,
)

FULL_STORIES = 10  # the rest are short, or Gmail would clip a digest of a hundred games


def story(at: AtTable, view: MailView, is_short: bool) -> Story:
    lines = [view.headline, *view.paragraphs, *([] if is_short else view.news)]
    lines += [f"{line.name}: {line.total}" for line in view.scores]
    talk = [f"{name}: {text}" for name, text in view.talk]
    if at.table.running and not at.table.row.damaged and at.seat.status == "seated":
        lines.append(status_line(at.reader.words, at.table, at.reader.zone, at.seat))
        lines += [] if is_short else table_lines(at.reader.words, at.table, at.reader.zone, at.seat)
    if view.kind == "invitation":
        lines.append(view.hint)
    if view.head and not is_short:
        lines.append(f"{at.reader.words._('Latest hash')}: {view.head}")
    return Story(
        at.name,
        [*dict.fromkeys(filter(None, lines)), *talk],
        next(iter(view.buttons), None),
        is_short,
    )


def _add_stories(whole: MailView, told: list[tuple[AtTable, MailView]]) -> None:
    for at, view in told:
        whole.stories.append(story(at, view, len(whole.stories) >= FULL_STORIES))
        whole.logs |= view.logs
        times = (whole.bot_at, bot_time(at.table, at.seat) if at.prompt else None)
        whole.bot_at = min(filter(None, times), default=None)


def _seats(reader: Reader) -> list[AtTable]:
    assert reader.person
    return [
        AtTable(replace(reader, brief=True), table, seat, table.prompt_of(seat))
        for table, seat in running_tables(reader.services, reader.person)
    ]


def _open_turns(reader: Reader) -> list[tuple[AtTable, MailView]]:
    return [(at, game_mails.turn(TurnMail(), at)) for at in _seats(reader) if at.prompt]


def _invitations(reader: Reader) -> list[tuple[AtTable, MailView]]:
    invited = (at for at in _seats(reader) if at.seat.status == "invited")
    views = [(at, game_mails.invitation(InvitationMail(), at)) for at in invited]
    for at, view in views:
        view.buttons = [replace(each, token=at.reply_token) for each in view.buttons]
    return views


def games(reader: Reader) -> MailView:
    """Lists first the games that wait for the reader."""
    words = reader.words
    view = MailView("turns", "", words._("Your games"))
    others = (at for at in _seats(reader) if at.seat.status == "seated" and not at.prompt)
    waiting = [(at, MailView("notice", "", "", buttons=[at.button()])) for at in others]
    _add_stories(view, [*_open_turns(reader), *_invitations(reader), *waiting])
    view.paragraphs = [] if view.stories else [words._("No game waits for you.")]
    return view


@view_of.register
def open_turns(_: OpenTurnsMail, reader: Reader, mail: Dispatch) -> MailView:
    words = reader.words
    view = MailView("turns", words._("Your open turns"), words._("Nothing was played"))
    _add_stories(view, [*_open_turns(reader), *_invitations(reader)])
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
    subject = f"{server_name(words)}: {headline} ({today})"
    whole = MailView("digest", subject, headline)
    for at, view in (*turns.values(), *others):
        view.talk = talk.pop(at.table.row.id, [])
        _add_stories(whole, [(at, view)])
    return whole


@view_of.register
def absence(content: AbsenceMail, reader: Reader, mail: Dispatch) -> MailView:
    words = reader.words
    if content.until > mail.mail.created:
        time = words.moment(content.until, reader.zone)
        view = MailView(
            "notice", words._("You are away"), words._("Your days away end: {time}.", time=time)
        )
        view.paragraphs = [words._("Until then your clocks stand still, and nobody reminds you.")]
        assert reader.person
        view.paragraphs += rounds_missed(words, reader.services, reader.person, content.until)
    else:
        view = MailView(
            "notice", words._("Welcome back"), words._("Your clocks are running again.")
        )
    _add_stories(view, _open_turns(reader))
    return view


@view_of.register
def erased(content: ErasedMail, reader: Reader, mail: Dispatch) -> MailView:
    words = words_in(content.language)
    subject = f"{server_name(words)}: {words._('your data is erased')}"
    view = MailView("notice", subject, words._("The host has erased your data"))
    view.paragraphs = [
        words._("Your name, addresses and talk are gone, and the bot has any seat that you had."),
        words._("This is the last mail. Your address is forgotten as soon as it has left."),
    ]
    return view
