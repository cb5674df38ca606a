"""The club's mails."""

from pbem.games.titles import titles
from pbem.mail.writing.at_table import AtTable, game_mail
from pbem.mail.writing.views import Button, MailView, Reader, Story, view_of
from pbem.present.club import open_table_in_words, standing_in_words
from pbem.present.names import game_name, sanitize_name
from pbem.present.words import server_name, words_in
from pbem.service.club.open_tables import offered_to
from pbem.service.club.ratings import StandingsLine, standings_of
from pbem.service.notifications.club_kinds import (
    JoinMail,
    LastDayMail,
    RoundMail,
    TableFullMail,
    TableOffMail,
)
from pbem.service.notifications.kind import Dispatch
from pbem.service.services import DAY
from pbem.store.standings import ALL_TIME, all_time
from pbem.translator import Translator

STANDINGS_IN_A_MAIL = 30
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


@game_mail
def last_day(_: LastDayMail, at: AtTable) -> MailView:
    words, services = at.reader.words, at.table.services
    time = words.moment(max(at.table.row.closes_at or 0, services.now() + DAY), at.reader.zone)
    view = MailView(
        "notice",
        f"{at.name}: {words._('the round is ending')}",
        words._("The round ends: {time}.", time=time),
    )
    view.paragraphs = [words._("If your game is not over by then, it is scored as it stands.")]
    view.buttons = [at.button()]
    return view


@game_mail
def new_round(content: RoundMail, at: AtTable) -> MailView:
    words, services, row = at.reader.words, at.table.services, at.table.row
    season = services.store.seasons.get(row.season)
    assert season
    if content.final:
        subject = words._("The season is over")
    else:
        subject = words._("Round {round} of {rounds}", round=row.round, rounds=season.rounds)
    view = MailView("round", f"{at.name}: {subject}", f"{sanitize_name(season.name)}: {subject}")
    if row.closes_at and not content.final:
        view.paragraphs.append(
            words._("The round ends: {time}.", time=words.moment(row.closes_at, at.reader.zone))
        )
    lines = standings_of(services, season.id)
    if any(line.games for line in lines):
        title = words._("Standings of {season}", season=sanitize_name(season.name))
        view.paragraphs += [title, *_first_and_own(words, lines, at.seat.person)]
    view.buttons = [at.button()] if at.seat.status == "seated" else []
    return view


def _first_and_own(words: Translator, lines: list[StandingsLine], person: str | None) -> list[str]:
    return [
        standing_in_words(words, place, line)
        for place, line in enumerate(lines, 1)
        if place <= STANDINGS_IN_A_MAIL or line.person == person
    ]


def standings(reader: Reader) -> MailView:
    assert reader.person
    words, services = reader.words, reader.services
    view = MailView("standings", "", words._("Standings"))
    seasons = {all_time(name): words.lookup(each.label) for name, each in titles().items()}
    seasons |= {ALL_TIME: words._("All games")} if len(seasons) == 1 else {}
    seasons |= {
        each.id: sanitize_name(each.name) for each in services.store.seasons.newest_first()[:1]
    }
    for season, title in reversed(seasons.items()):
        lines = _first_and_own(words, standings_of(services, season), reader.person.id)
        view.stories += [Story(title, lines, None)] if lines else []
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
