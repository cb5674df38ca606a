"""A reader in their seat, and the parts that several mails about a game share."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import TypeAlias, TypeVar

from pbem.actions.actor import Actor, Proof
from pbem.actions.performing import offered_at_table
from pbem.games.interface import AnyTitle
from pbem.mail.writing.league_parts import add_league
from pbem.mail.writing.views import Button, MailView, Reader, view_of
from pbem.present.chronicle import as_last_seen, news
from pbem.present.exports import file_name
from pbem.present.links import with_move
from pbem.present.names import game_name, name_of, names_at
from pbem.service.games.table import Table
from pbem.service.notifications.kind import Dispatch, MailKind
from pbem.service.people.reply_tokens import reply_token
from pbem.service.people.tokens import TABLE
from pbem.store.seats import Seat

NEWS_LINES = 6  # so that the choices begin on the first screen


@dataclass(frozen=True)
class AtTable:
    reader: Reader
    table: Table
    seat: Seat
    prompt: str | None  # the open prompt that this mail may play

    @property
    def name(self) -> str:
        return game_name(self.table.row.id)

    @property
    def title(self) -> AnyTitle:
        return self.table.title

    def spelling(self, move: str) -> str:
        return self.title.spelling(self.reader.words, move)

    @property
    def actor(self) -> Actor:
        """The reader, for asking what they could do. Nothing is performed with it."""
        table, seat = self.table, self.seat
        return Actor(table.services, Proof.NONE, seat.person or "", table.row.id, seat.id)

    def offered(self) -> Collection[str]:
        return offered_at_table(self.actor)

    def link(self, detail: str | None = None) -> str:
        assert self.reader.person
        return self.reader.links.game(self.seat, self.reader.person, detail or self.prompt or TABLE)

    def button(self) -> Button:
        words = self.reader.words
        label = words._("Play your turn") if self.prompt else words._("See the game")
        return Button(label, self.link(), "board", self.reply_token if self.reader.brief else "")

    @property
    def reply_token(self) -> str:
        assert self.reader.person
        return reply_token(self.reader.services, self.seat, self.reader.person, self.prompt)

    def add_news(self, view: MailView) -> None:
        words, table = self.reader.words, self.table
        told = [" ".join(item.sentences) for item in news(words, table, self.seat)]
        older, recent = told[: 1 - NEWS_LINES], told[1 - NEWS_LINES :]
        view.news = [" ".join(older), *recent] if older else recent
        view.head = table.row.head

    def add_talk(self, view: MailView, mail: Dispatch) -> None:
        view.talk = [
            (name_of(self.reader.words, self.table.seat(r.seat)), r.text) for r in mail.talk
        ]

    def add_picture(self, view: MailView) -> None:
        words, table = self.reader.words, self.table
        if table.aggregate.has_begun and not self.reader.brief:
            before = as_last_seen(table, self.seat)
            game, names = table.aggregate.position, names_at(words, table)
            view.picture = self.title.picture(words, game, names, self.seat.colour, before)

    def add_board(self, view: MailView) -> None:
        """The board, and if it is their turn, the means to play it."""
        words, game = self.reader.words, self.table.aggregate.game
        view.buttons.insert(0, self.button())
        if game is None or self.reader.brief:
            return
        self.add_picture(view)
        names, scores = names_at(words, self.table), self.title.scores(game)
        view.board = self.title.text(words, game, names, self.seat.colour)
        if self.title.scores_unfinished:
            totals = ", ".join(f"{names[c]} {scores[c]}" for c in scores)
            view.standing = f"{words._('Score')}: {totals}"
        if self.prompt:
            view.notes = self.seat.notes
            offers = self.title.offers(words, game) if self.title.offers_in_mail else []
            link = self.link()
            view.ready_moves = [(each, with_move(link, each.move)) for each in offers]
            self.add_reply_hint(view)

    def add_reply_hint(self, view: MailView) -> None:
        if self.reader.may_reply:
            words = self.reader.words
            move = self.title.example_move(words, self.table.aggregate.position)
            if view.ready_moves:
                view.hint = words._(
                    "You can reply with a number, or with any move, such as “{move}”. "
                    "Reply “help” for more.",
                    move=move,
                )
            else:
                view.hint = words._(
                    "Reply with your move, written like “{move}”. Reply “help” for more.", move=move
                )

    def add_log(self, view: MailView) -> None:
        view.logs[file_name(self.table, "log")] = self.table.log()
        view.head = self.table.row.head


Kind = TypeVar("Kind", bound=MailKind)
Write: TypeAlias = Callable[[Kind, AtTable], MailView]


def game_mail(write: Write[Kind]) -> Write[Kind]:
    """Register the words of a kind of mail that goes to a seat. Its annotation names the kind."""

    def view(kind: Kind, reader: Reader, mail: Dispatch) -> MailView:
        at = AtTable(reader, mail.table, mail.seat, mail.prompt)
        written = write(kind, at)
        written.title = at.table.title_if_known
        at.add_talk(written, mail)
        add_league(written, kind, reader, at.table)
        if reader.brief:  # a digest's own reply address is about no one game
            written.buttons = [replace(each, token=at.reply_token) for each in written.buttons]
        return written

    view_of.register(next(iter(write.__annotations__.values())), view)
    return write
