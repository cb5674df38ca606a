"""The league's own mails. `league_parts` adds the season and its news to those about a table."""

from pbem.mail.writing.at_table import AtTable, game_mail
from pbem.mail.writing.host_mails import host_view
from pbem.mail.writing.league_parts import rules_story, standings_story
from pbem.mail.writing.views import Button, MailView, Reader, Story, view_of
from pbem.present.league import progress_in_words, round_in_words, unfinished_in_words
from pbem.present.names import sanitize_name
from pbem.present.rounds import round_report, table_in_words
from pbem.service.notifications.club_kinds import (
    LastDayMail,
    LeagueMail,
    OrganiserMail,
    RoundMail,
    SeasonMail,
)
from pbem.service.notifications.kind import Dispatch
from pbem.service.services import Services
from pbem.store.club import Season

TABLES_IN_A_MAIL = 60  # of all rounds together, besides the reader's own


def _season(services: Services, key: str | None) -> Season:
    season = services.store.seasons.get(key)
    assert season
    return season


def _notice(at: AtTable, subject: str, headline: str, *paragraphs: str) -> MailView:
    view = MailView("notice", f"{at.name}: {subject}", headline, list(paragraphs))
    view.buttons = [at.button()] if at.seat.status == "seated" else []
    return view


@game_mail
def new_round(_: RoundMail, at: AtTable) -> MailView:
    words, row = at.reader.words, at.table.row
    subject = round_in_words(words, _season(at.table.services, row.season), row.round)
    view = _notice(at, subject, words._("Your table for this round is seated"))
    view.kind = "round"
    return view


@game_mail
def last_day(_: LastDayMail, at: AtTable) -> MailView:
    words = at.reader.words
    outcome = unfinished_in_words(words, at.title.scores_unfinished)
    return _notice(at, words._("the round is ending"), words._("The round is ending"), outcome)


@game_mail
def league_news(content: LeagueMail, at: AtTable) -> MailView:
    words = at.reader.words
    if content.topic == "extended":
        headline = words._("The organiser has extended the round")
        return _notice(at, words._("the round is longer"), headline)
    if content.topic == "ruling":
        headline = words._("The organiser has decided your table's result")
        return _notice(at, words._("the result is changed"), headline)
    assert at.reader.person
    view = _notice(
        at,
        words._("you have lost your seat"),
        words._("We had no answer from you, so your table went on without you"),
        words._("You are left out of the next rounds, until you ask to play again."),
    )
    link = at.reader.links.settings(at.reader.person)
    view.buttons = [Button(words._("Play in the league again"), link, "league")]
    return view


@view_of.register
def season_news(content: SeasonMail, reader: Reader, mail: Dispatch) -> MailView:
    words, season = reader.words, _season(reader.services, content.season)
    is_bye = content.topic == "bye"
    subject = (
        round_in_words(words, season, season.round) if is_bye else words._("The season is over")
    )
    view = MailView("round", subject, f"{sanitize_name(season.name)}: {subject}")
    if is_bye:
        view.paragraphs = [words._("You have a bye: no game this round, and a win's points.")]
    view.stories = [standings_story(reader, season)]
    view.stories += [rules_story(reader, season)] if is_bye else []
    return view


@view_of.register
def for_organiser(content: OrganiserMail, reader: Reader, mail: Dispatch) -> MailView:
    words, season = reader.words, _season(reader.services, content.season)
    name = sanitize_name(season.name)
    if content.topic == "forfeit":
        headline = words._("Somebody in the league {season} has lost their seat.", season=name)
        advice = words._("The season's page shows who, and lets you seat someone else.")
    else:
        headline = words._("A round of {season} is ending with games unfinished.", season=name)
        advice = words._("The season's page shows them, and lets you extend the round.")
    progress = progress_in_words(words, reader.services, season, reader.zone)
    return host_view(words, headline, progress, advice)


def season_stories(reader: Reader, season: Season) -> list[Story]:
    words, services, zone = reader.words, reader.services, reader.zone
    standings = standings_story(reader, season)
    standings.lines.insert(0, progress_in_words(words, services, season, zone))
    stories, room, own = [standings], TABLES_IN_A_MAIL, reader.person.id if reader.person else None
    for number in range(season.round, 0, -1):
        report = round_report(words, services, season, number, zone, slice(max(room, 1)), own)
        room -= len(report.tables)
        lines = [table_in_words(words, each) for each in report.tables]
        if left_off := report.count - len(lines):
            lines.append(words._("Further tables: {n}.", n=left_off))
        lines += [report.byes] if report.byes else []
        stories.append(Story(round_in_words(words, season, number), lines, None))
    return [*stories, rules_story(reader, season)]
