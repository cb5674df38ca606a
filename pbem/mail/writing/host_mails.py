"""What the host is told of trouble."""

from pbem.mail.writing.views import MailView, Reader, view_of
from pbem.present.chronicle import ending_in_words
from pbem.present.names import game_title
from pbem.present.words import Words
from pbem.service.notifications.host_kinds import HostMail
from pbem.service.notifications.kind import Dispatch


@view_of.register
def trouble(content: HostMail, reader: Reader, mail: Dispatch) -> MailView:
    """It holds no host link, as that would hand the whole server to whoever reads the mail."""
    words = reader.words
    about = reader.services.store.people.get(content.about)
    headline = _in_words(words, content, about.email if about else words._("A former player"))
    view = MailView("host", words._("Your Red Cathedral server needs you"), headline)
    if game := mail.mail.game:
        view.paragraphs.append(f"{game_title(game)} ({game})")
    view.paragraphs.append(words._("See the host's page. “pbem host-link” prints its address."))
    return view


def _in_words(words: Words, trouble: HostMail, email: str) -> str:
    match trouble.topic:
        case "declined":
            return words._(
                "{email} declines the invitation. You can invite someone else or cancel.",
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
        case "rejected":
            return words._("A mail to {email} could not be sent.", email=email)
        case "damaged":
            return words._("A game's record is damaged. Restore a backup, or end that game.")
        case "unreadable":
            return words._("An incoming mail could not be read, and was set aside.")
