"""The mails that are about a person, or for the host, rather than about one game."""

from collections.abc import Iterable

from pbem.mail.writing import game_mails
from pbem.mail.writing.parts import AtTable
from pbem.mail.writing.views import Button, MailView, Reader, Story
from pbem.present.names import game_title
from pbem.present.notices import trouble_in_words
from pbem.present.status import status_line
from pbem.service.games.loading import running_tables
from pbem.store import contents
from pbem.store.rows import Person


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


def _open_turns(reader: Reader, person: Person) -> list[tuple[AtTable, MailView]]:
    seats = [
        AtTable(reader, table, seat, table.prompt_of(seat), brief=True)
        for table, seat in running_tables(reader.services, person)
    ]
    return [(at, game_mails.turn(at)) for at in seats if at.prompt]


def open_turns(reader: Reader, person: Person) -> MailView:
    words = reader.words
    view = MailView("turns", words._("Your open turns"), words._("Nothing was played"))
    view.stories = [story(*each) for each in _open_turns(reader, person)]
    view.paragraphs = [
        words._(
            "Your mail was not a reply to a turn mail, so we cannot tell which game it is for."
        ),
        words._("These games wait for you:") if view.stories else words._("No game waits for you."),
    ]
    return view


def digest(
    reader: Reader, person: Person, enclosed: Iterable[tuple[AtTable, MailView]]
) -> MailView:
    """Each open turn once, in the words of its latest mail, and then the other news."""
    words = reader.words
    turns = {at.table.row.id: (at, view) for at, view in _open_turns(reader, person)}
    others = []
    for at, view in enclosed:
        if view.kind == "notice" or at.table.row.id not in turns:
            others.append((at, view))
        elif view.kind == "reminder":
            turns[at.table.row.id] = (at, view)
    count = len(turns)
    headline = words.ngettext("{n} game waits for you", "{n} games wait for you", count)
    headline = headline if count else words._("News from your games")
    today = words.day(reader.services.now(), reader.zone)
    subject = f"{words._('The Red Cathedral')}: {headline} ({today})"
    whole = MailView("digest", subject, headline)
    for at, view in (*turns.values(), *others):
        whole.stories.append(story(at, view))
        whole.logs |= view.logs
    return whole


def sign_in(reader: Reader, person: Person) -> MailView:
    words = reader.words
    view = MailView(
        "sign-in", words._("Your link to The Red Cathedral"), words._("Your games and settings")
    )
    view.paragraphs = [
        words._("This link works for an hour. If you did not ask for it, do nothing.")
    ]
    view.buttons = [Button(words._("Sign in"), reader.links.personal("sign-in", person))]
    return view


def address_check(reader: Reader, person: Person, content: contents.ConfirmAddress) -> MailView:
    words = reader.words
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


def trouble(reader: Reader, content: contents.Trouble, game: str | None) -> MailView:
    """It holds no host link, as that would hand the whole server to whoever reads the mail."""
    words = reader.words
    about = reader.services.store.people.get(content.about)
    headline = trouble_in_words(
        words, content, about.email if about else words._("A former player")
    )
    view = MailView("host", words._("Your Red Cathedral server needs you"), headline)
    if game:
        view.paragraphs.append(f"{game_title(game)} ({game})")
    view.paragraphs.append(words._("See the host's page. “pbem host-link” prints its address."))
    return view
