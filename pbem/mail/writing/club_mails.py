"""The club's mails."""

from pbem.games.titles import titles
from pbem.mail.writing.at_table import AtTable, game_mail
from pbem.mail.writing.league_mails import season_stories
from pbem.mail.writing.league_parts import standings_in_mail
from pbem.mail.writing.views import Button, MailView, Reader, Story, view_of
from pbem.present.club import open_table_in_words
from pbem.present.names import game_name
from pbem.present.words import server_name, words_in
from pbem.service.club.open_tables import offered_to
from pbem.service.notifications.club_kinds import (
    JoinMail,
    TableFullMail,
    TableOffMail,
    WelcomeMail,
)
from pbem.service.notifications.kind import Dispatch
from pbem.store.standings import all_time

TABLES_IN_A_MAIL = 50


@view_of.register
def join(content: JoinMail, reader: Reader, mail: Dispatch) -> MailView:
    """It may reach someone who never asked for it, so it holds nothing that was typed."""
    words = words_in(content.language)
    view = MailView(
        "join",
        words._("Joining a club: {game}", game=server_name(words)),
        words._("Is this your address?"),
    )
    view.paragraphs = [
        words._("Confirm it, and you are a member. If you did not ask to join, do nothing.")
    ]
    view.buttons = [
        Button(
            words._("Join the club"), f"{reader.links.base}/join/confirm/{content.request}", "yes"
        )
    ]
    return view


@view_of.register
def table_off(content: TableOffMail, reader: Reader, mail: Dispatch) -> MailView:
    words, title = reader.words, game_name(content.table)
    subject = words._("The open table {title} is off", title=title)
    return MailView("notice", subject, subject, [words._("Whoever offered it has withdrawn it.")])


@game_mail
def table_full(_: TableFullMail, at: AtTable) -> MailView:
    words = at.reader.words
    view = MailView(
        "notice", f"{at.name}: {words._('your table is full')}", words._("The game begins.")
    )
    view.buttons = [at.button()]
    return view


@view_of.register
def welcome(content: WelcomeMail, reader: Reader, mail: Dispatch) -> MailView:
    assert reader.person
    words = reader.words
    view = MailView("receipt", words._("Welcome to the club"), words._("Welcome to the club"))
    view.paragraphs = [words._("You get a mail whenever a game or a league's round waits for you.")]
    if reader.may_reply:
        view.paragraphs.append(
            words._(
                "You are a member. Reply “tables” for the open tables, "
                "or “help” for all that you can do."
            )
        )
    if not reader.mail_only:
        view.buttons = [Button(words._("Start a game"), reader.links.settings(reader.person))]
    return view


def standings(reader: Reader) -> MailView:
    """It has all that the latest season's page has, and the ratings."""
    assert reader.person
    words, services = reader.words, reader.services
    view = MailView("standings", "", words._("Standings"))
    for season in services.store.seasons.newest_first()[:1]:
        view.stories += season_stories(reader, season)
    for name, title in titles().items():
        heading = words.lookup(title.label) if len(titles()) > 1 else words._("All games")
        lines = standings_in_mail(reader, all_time(name))
        view.stories += [Story(heading, lines, None)] if lines else []
    view.paragraphs = [] if view.stories else [words._("No game has counted yet.")]
    return view


def open_tables(reader: Reader) -> MailView:
    assert reader.person
    words, services = reader.words, reader.services
    view = MailView("tables", "", words._("Open tables"))
    offered = offered_to(services, reader.person.id)[:TABLES_IN_A_MAIL]
    for table in offered:
        is_seated = any(each.person == reader.person.id for each in table.players)
        title = game_name(table.id)
        typed = (
            words.pgettext("command", "leave table {title}", title=title)
            if is_seated
            else words.pgettext("command", "join {title}", title=title)
        )
        view.commands.append((typed, open_table_in_words(words, services, table)))
    view.paragraphs = [] if offered else [words._("No table is open just now.")]
    view.paragraphs.append(words._("To offer one, reply “offer a table for 3”."))
    return view
