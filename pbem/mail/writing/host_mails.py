"""What the host is told of trouble."""

from pbem.mail.writing.views import MailView, Reader, view_of
from pbem.present.chronicle import ending_in_words
from pbem.present.health import trouble_in_words
from pbem.present.names import game_name
from pbem.present.remedies import remedy
from pbem.present.status import damage_in_words
from pbem.present.words import server_name
from pbem.service.games.loading import load_table
from pbem.service.notifications.host_kinds import (
    MAILBOX_TROUBLE,
    HealthMail,
    HostMail,
    MailboxMail,
    OutageMail,
    UndeliveredMail,
)
from pbem.service.notifications.kind import Dispatch
from pbem.translator import Translator


def host_view(words: Translator, headline: str, *details: str | None) -> MailView:
    """It holds no host link, as that would hand the whole server to whoever reads the mail."""
    view = MailView(
        "host", words._("Your server for {game} needs you", game=server_name(words)), headline
    )
    view.paragraphs += filter(None, details)
    view.paragraphs.append(
        words._(
            "See the host's page. Starting pbem again opens it, "
            "and “pbem host-link” prints its address."
        )
    )
    return view


def _address_of(reader: Reader, person: str | None) -> str:
    about = reader.services.store.people.get(person)
    return about.email if about else reader.words._("A former player")


@view_of.register
def trouble(content: HostMail, reader: Reader, mail: Dispatch) -> MailView:
    headline = _in_words(reader.words, content, _address_of(reader, content.about))
    game = mail.mail.game
    if content.topic == "damaged" and game:
        table = load_table(reader.services, game)
        headline = damage_in_words(reader.words, table) if table.missing_title else headline
    return host_view(reader.words, headline, game and f"{game_name(game)} ({game})")


@view_of.register
def undelivered(content: UndeliveredMail, reader: Reader, mail: Dispatch) -> MailView:
    words = reader.words
    headline = (
        words._("A mail to {email} could not be sent.", email=_address_of(reader, content.about))
        if content.about
        else words._("Your server's mail has been refused. No player's address is stopped for it.")
    )
    return host_view(words, headline, content.answer, remedy(words, content.fault))


@view_of.register
def mailbox(_: MailboxMail, reader: Reader, mail: Dispatch) -> MailView:
    words, cause = reader.words, reader.services.store.meta.value(MAILBOX_TROUBLE)
    headline = words._("Replies cannot be read. Until they can, nobody is reminded or played for.")
    return host_view(words, headline, cause or words._("This has since mended itself."))


@view_of.register
def outage(content: OutageMail, reader: Reader, mail: Dispatch) -> MailView:
    words = reader.words
    before, after = (words.moment(each, reader.zone) for each in (content.before, content.after))
    if content.after < content.before:
        headline = words._(
            "The server's clock went back from {before} to {after}.", before=before, after=after
        )
    else:
        headline = words._(
            "The games stood still from {before} to {after}.", before=before, after=after
        )
    return MailView(
        "host",
        words._("Your server has made up for lost time"),
        headline,
        [
            words._("The deadlines have moved too, so everybody has as much time left as before."),
            words._("If that second time is not right, correct the machine's clock."),
        ],
    )


@view_of.register
def health(content: HealthMail, reader: Reader, mail: Dispatch) -> MailView:
    return host_view(reader.words, *trouble_in_words(reader.words, content.trouble))


def _in_words(words: Translator, trouble: HostMail, email: str) -> str:
    match trouble.topic:
        case "declined":
            return words._(
                "{email} declines the invitation. You can invite someone else or cancel.",
                email=email,
            )
        case "not-taken":
            return words._(
                "{email} has not taken the seat, so the bot has it. You can invite someone else.",
                email=email,
            )
        case "lapsed":
            return ending_in_words(words, "lapsed")
        case "bounced":
            return words._(
                "Mail to {email} comes back, so no more is sent. You can set a new address.",
                email=email,
            )
        case "unsubscribed":
            return words._("{email} has unsubscribed, so no more mail is sent there.", email=email)
        case "damaged":
            return words._("A game's record is damaged. Restore a backup, or end that game.")
        case "unreadable":
            return words._("An incoming mail could not be read, and was set aside.")
