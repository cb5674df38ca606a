"""Setting up and playing chess."""

import chess

from pbem.games.chess.rules import Position
from pbem.games.titles import title_named
from pbem.present.words import words_in
from pbem.service.games.starting import NewGame, create_game
from tests.support.harness import address, guest

CHESS = title_named("chess")
ENGLISH, CZECH = words_in("en"), words_in("cs")


def position_after(moves="", start=chess.STARTING_FEN):
    position = Position(start=start)
    for move in moves.split():
        position = CHESS.apply(position, CHESS.preview(position, move).effects[0])
    return position


class Game:
    def __init__(self, site, players=("Anna", "Boris"), start=True):
        self.site = site
        plan = NewGame(tuple(map(guest, players)), start=start, title="chess")
        self.id = create_game(site.services, plan).row.id

    @property
    def table(self):
        return self.site.table(self.id)

    @property
    def moves(self):
        return [each.san for each in self.table.aggregate.position.played]

    def play(self, moves):
        for move in moves.split():
            self.site.move(self.id, move)

    def latest(self, name, kind=None):
        self.site.mail()
        letters = (each for each in reversed(self.site.sent) if each.to == address(name))
        return next(each for each in letters if kind in (None, each.kind))

    def reply(self, name, text, to=None):
        """Answers their latest mail, or the latest of a kind, and gives the mail that follows."""
        self.site.receive(self.latest(name, to).reply(text))
        return self.site.mail()

    def agree(self, name, text, to=None):
        """Replies, and says yes to the question that must follow."""
        assert [each.kind for each in self.reply(name, text, to)] == ["confirm"]
        return self.reply(name, "yes")
