"""What a mail shows. One pair of templates, text and HTML, lays these out."""

from dataclasses import dataclass, field
from functools import singledispatch

from pbem.games.interface import AnyTitle
from pbem.games.titles import default_title
from pbem.games.values import Offer, TextBlock
from pbem.present.links import Links
from pbem.present.status import ScoreLine
from pbem.service.notifications.kind import Dispatch, MailKind
from pbem.service.services import Services
from pbem.store.people import Person
from pbem.store.questions import Pending
from pbem.translator import Translator


@dataclass(frozen=True)
class Reader:
    services: Services
    links: Links
    words: Translator
    zone: str
    person: Person | None
    may_reply: bool
    mail_only: bool = False  # no web address may be named
    brief: bool = False  # for a digest, which has no room for boards


@dataclass(frozen=True)
class Button:
    label: str
    url: str
    reply: str = ""  # the command that does the same by mail
    token: str = ""  # for that reply, where the mail's own is not about this game


@dataclass(frozen=True)
class Story:
    """One entry of a list of games, as in a digest."""

    title: str
    lines: list[str]
    button: Button | None
    is_short: bool = False  # one paragraph, with its title as the button


@dataclass
class MailView:
    kind: str
    subject: str  # never holds users' text, which a quoted header could turn into a step
    headline: str
    paragraphs: list[str] = field(default_factory=list)
    title: AnyTitle = field(default_factory=default_title)  # for its banner, and to spell moves
    news: list[str] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    hint: str = ""
    stories: list[Story] = field(default_factory=list)
    scores: list[ScoreLine] = field(default_factory=list)
    talk: list[tuple[str, str]] = field(default_factory=list)
    notes: str = ""
    picture: bytes = b""
    standing: str = ""  # everyone's score, in one line
    board: list[TextBlock] = field(default_factory=list)
    ready_moves: list[tuple[Offer, str]] = field(default_factory=list)  # with its link
    on_yes: Pending | None = None  # for a mail that asks of its own accord
    choices_title: str = ""  # in place of "Ready moves"
    help: list[tuple[str, str]] = field(default_factory=list)  # moves, with their meanings
    commands: list[tuple[str, str]] = field(default_factory=list)  # likewise
    status: str = ""
    table: list[str] = field(default_factory=list)  # who sits where, who is away, what is proposed
    head: str = ""
    bot_at: int | None = None  # when it says that the bot may play its reader's turn
    logs: dict[str, bytes] = field(default_factory=dict)  # to attach, by file name


@singledispatch
def view_of(kind: MailKind, reader: Reader, dispatch: Dispatch) -> MailView:
    """Each kind of mail registers its words here."""
    raise TypeError(f"{kind} has no words")
