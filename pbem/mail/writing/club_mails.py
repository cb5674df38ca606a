"""The club's mails."""

from pbem.mail.writing.at_table import AtTable, game_mail
from pbem.mail.writing.views import Button, MailView, Reader, view_of
from pbem.present.club import standing_in_words
from pbem.present.names import game_title, harmless
from pbem.present.words import words_in
from pbem.service.club.ratings import standings_of
from pbem.service.notifications.club_kinds import (
    JoinMail,
    LastDayMail,
    RoundMail,
    TableFullMail,
    TableOffMail,
)
from pbem.service.notifications.kind import Dispatch
from pbem.service.services import DAY

STANDINGS_IN_A_MAIL = 30


@view_of.register
def join(content: JoinMail, reader: Reader, mail: Dispatch) -> MailView:
    """It may reach someone who never asked for it, so it holds nothing that was typed."""
    words = words_in(content.language)
    view = MailView(
        "join", words._("Joining a Red Cathedral club"), words._("Is this your address?")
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
    words, title = reader.words, game_title(content.table)
    subject = words._("The open table {title} is off", title=title)
    return MailView("notice", subject, subject, [words._("Whoever offered it has withdrawn it.")])


@game_mail
def table_full(_: TableFullMail, at: AtTable) -> MailView:
    words = at.reader.words
    view = MailView(
        "notice", f"{at.title}: {words._('your table is full')}", words._("The game begins.")
    )
    view.buttons = [at.button()]
    return view


@game_mail
def last_day(_: LastDayMail, at: AtTable) -> MailView:
    words, services = at.reader.words, at.table.services
    time = words.moment(max(at.table.row.closes_at or 0, services.now() + DAY), at.reader.zone)
    view = MailView(
        "notice",
        f"{at.title}: {words._('the round is ending')}",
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
    view = MailView("round", f"{at.title}: {subject}", f"{harmless(season.name)}: {subject}")
    if row.closes_at and not content.final:
        view.paragraphs.append(
            words._("The round ends: {time}.", time=words.moment(row.closes_at, at.reader.zone))
        )
    lines = standings_of(services, season.id)
    if any(line.games for line in lines):
        shown = [
            standing_in_words(words, place, line)
            for place, line in enumerate(lines, 1)
            if place <= STANDINGS_IN_A_MAIL or line.person == at.seat.person
        ]
        view.paragraphs += [words._("Standings of {season}", season=harmless(season.name)), *shown]
    view.buttons = [at.button()] if at.seat.status == "seated" else []
    return view
