"""What any mail of a league's game says of its season."""

from pbem.mail.writing.views import MailView, Reader, Story
from pbem.present.club import standing_in_words
from pbem.present.league import league_lines, rules_in_words
from pbem.present.names import sanitize_name
from pbem.service.club.standings import standings_of
from pbem.service.games.table import Table
from pbem.service.notifications.club_kinds import RoundMail
from pbem.service.notifications.game_kinds import InvitationMail, TurnMail
from pbem.service.notifications.kind import MailKind
from pbem.store.club import Season

STANDINGS_IN_A_MAIL = 30


def standings_in_mail(reader: Reader, season: str) -> list[str]:
    own = reader.person.id if reader.person else None
    lines = standings_of(reader.services, season, STANDINGS_IN_A_MAIL, reader=own)
    return [standing_in_words(reader.words, line) for line in lines]


def standings_story(reader: Reader, season: Season) -> Story:
    heading = reader.words._("Standings of {season}", season=sanitize_name(season.name))
    return Story(heading, standings_in_mail(reader, season.id), None)


def rules_story(reader: Reader, season: Season) -> Story:
    return Story(reader.words._("The league's rules"), rules_in_words(reader.words, season), None)


def add_league(view: MailView, kind: MailKind, reader: Reader, table: Table) -> None:
    """The one mail that opens a round also has the standings and the rules."""
    season = table.services.store.seasons.get(table.row.season) if table.row.season else None
    if season is None:
        return
    lines = league_lines(reader.words, table, reader.zone)
    is_invitation = isinstance(kind, InvitationMail)
    view.paragraphs = lines + view.paragraphs if is_invitation else view.paragraphs + lines
    is_first_turn = isinstance(kind, TurnMail) and season.vouched and not table.aggregate.moves
    if (is_invitation or is_first_turn or isinstance(kind, RoundMail)) and not reader.brief:
        view.stories += [standings_story(reader, season)] if table.row.round != 1 else []
        view.stories.append(rules_story(reader, season))
