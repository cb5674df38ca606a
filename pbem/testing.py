"""The contract that every game keeps. Its author calls `check_title("NAME")` in one test."""

import random
from collections.abc import Iterator
from functools import reduce
from hashlib import sha256
from io import BytesIO

from babel.messages.pofile import read_po

from pbem.audit.verify import verify
from pbem.games.interface import AnyTitle, Title
from pbem.games.titles import folder_of, title_named
from pbem.games.values import EMBLEMS, IllegalMove, Names, Setup
from pbem.log import commands
from pbem.log.aggregate import GameAggregate, project
from pbem.log.chain import NO_HASH, Entry, log_line, seal, unseal
from pbem.log.events import Event, SecretRevealed
from pbem.mail.commands.patterns import PATTERNS
from pbem.mail.reading.body import Body
from pbem.mail.reading.move_reader import reader_of
from pbem.mail.reading.reply import Sender, read_reply
from pbem.present.words import words_in
from pbem.resources import LANGUAGES
from pbem.translator import ENGLISH

_PNG = b"\x89PNG"
_MOVES_BETWEEN_PICTURES = 25


class BrokenContract(AssertionError):
    pass


def check_title(name: str, games: int = 2, most_moves: int = 2000) -> None:
    """Plays this many seeded games for each rule set and number of players.

    It raises `BrokenContract`, or whatever the game itself raises, with a note of where.
    """
    title = title_named(name)
    _expect(2 <= title.fewest_players <= len(title.colours) <= len(EMBLEMS), "it seats two to four")
    _expect(len(title.colours) == 2 or not title.is_duel, "a duel seats two")
    _check_catalogues(title)
    components = title.load_components(None)
    for rules in title.rule_sets:
        for players in range(title.fewest_players, len(title.colours) + 1):
            for seed in range(games):
                game = _Trial(title, Setup(rules, players, components), seed)
                try:
                    game.play_out(most_moves)
                except Exception as error:
                    moves = game.aggregate.moves
                    error.add_note(f"{rules} rules, {players} players, seed {seed}, move {moves}")
                    raise


def _expect(condition: object, promise: str) -> None:
    if not condition:
        raise BrokenContract(f"a game must see to it that {promise}")


def _check_catalogues(title: AnyTitle) -> None:
    """A text has one translation on a server, and the server's own or an earlier game's wins."""
    folder = folder_of(title, "locales")
    for file in folder.glob("*.po") if folder else ():
        if file.stem not in LANGUAGES:
            continue
        in_use = words_in(file.stem).catalogue
        for message in read_po(BytesIO(file.read_bytes())):
            both = message.id, message.string or ""
            text, own = (each if isinstance(each, str) else each[0] for each in both)
            if text and own and not message.context and not message.fuzzy:
                _expect(
                    in_use.gettext(text) == own,
                    f"{text!r} has a context in {file.name}, as another catalogue translates it",
                )


class _Trial:
    def __init__(self, title: AnyTitle, setup: Setup, seed: int) -> None:
        self._title, self._random = title, random.Random(seed)
        self._secret = sha256(f"{setup.rules} {setup.players} {seed}".encode()).hexdigest()
        self._entries: list[Entry] = [
            seal(1, 0, commands.create(title, setup, self._secret), NO_HASH)
        ]
        self.aggregate: GameAggregate = project(None, self._entries[0])
        self._replied: set[str] = set()
        self._names: Names = {each: f"Player {each}" for each in self.aggregate.colours}

    def _append(self, event: Event) -> None:
        self._entries.append(seal(self.aggregate.version + 1, 0, event, self.aggregate.head))
        self.aggregate = project(self.aggregate, self._entries[-1])

    def play_out(self, most_moves: int) -> None:
        self._append(commands.start(self.aggregate, self._secret, draw_seating=True))
        while self.aggregate.to_move:
            _expect(self.aggregate.moves < most_moves, f"games end within {most_moves} moves")
            _expect(self.aggregate.to_move in self._names, "the mover is one of the players")
            self._check_views()
            self._play(self._choose())
        self._check_views()
        self._check_result()
        self._append(SecretRevealed(self._secret))
        replayed = reduce(project, (unseal(each.canonical) for each in self._entries), None)
        _expect(
            replayed and replayed.game == self.aggregate.game, "a replay gives the same position"
        )
        verify(b"".join(map(log_line, self._entries)))

    def _offered(self) -> Iterator[str]:
        for language in LANGUAGES:
            for offer in self._title.offers(words_in(language), self.aggregate.position):
                _expect(offer.label, "each offer has a label")
                yield offer.move

    def _choose(self) -> str:
        """Random moves alone may never end a game, so a game's own easy bot makes half of them."""
        offered, before = list(dict.fromkeys(self._offered())), repr(self.aggregate.position)
        _expect(offered, "the player to move is offered a move")
        for move in offered:
            try:
                commands.move(self.aggregate, self._secret, move, "api")
            except IllegalMove as refusal:
                raise BrokenContract(f"the offered move {move!r} is refused: {refusal}") from None
        self._check_replies()
        _expect(repr(self.aggregate.position) == before, "deciding a move changes no position")
        if self._random.random() < 0.5 and type(self._title).easy_move is not Title.easy_move:
            return self._title.easy_move(self.aggregate.position)
        return self._random.choice(offered)

    def _check_replies(self) -> None:
        """A spelling that the server takes for a command or a number would play something else."""
        title, position = self._title, self.aggregate.position
        offers = title.offers(ENGLISH, position)
        reader = reader_of(ENGLISH, title, position, offers)
        for number, offer in enumerate(offers, 1):
            _expect(
                not offer.move.isdecimal() or offer.move == str(number),
                f"no move is a lone number like {offer.move}, which means a place in the list",
            )
            if offer.move not in self._replied:
                self._replied.add(offer.move)
                reply = read_reply(Body(offer.move), PATTERNS, Sender(), reader.move_words())
                _expect(
                    reply.mentions_a_move and not reply.requests,
                    f"the reply {offer.move!r} is read as a move, and not as a command",
                )

    def _play(self, text: str) -> None:
        before, shown = self.aggregate.position, repr(self.aggregate.position)
        event, _ = commands.move(self.aggregate, self._secret, text, "api")
        self._append(event)
        _expect(repr(before) == shown, "applying an effect leaves the old position as it was")
        effects = self._title.effects_from(event.effects)
        for words in map(words_in, LANGUAGES):
            _expect(
                self._title.tell(words, self._names, event.player, effects), "each move is told"
            )

    def _check_views(self) -> None:
        title, position, you = self._title, self.aggregate.position, self.aggregate.to_move
        for words in map(words_in, LANGUAGES):
            _expect(title.text(words, position, self._names, you), "the board has a text")
            if you is None or self.aggregate.moves % _MOVES_BETWEEN_PICTURES == 0:
                picture = title.picture(words, position, self._names, you, None)
                _expect(picture.startswith(_PNG), "its picture is a PNG")
                title.board(words, position, self._names, you, None)
                if you:
                    title.turn(words, position, self._names, "no such move", None)

    def _check_result(self) -> None:
        result = self.aggregate.standing
        _expect(result.scores.keys() == self._names.keys(), "each player has a score")
        _expect(result.winners and set(result.winners) <= set(self._names), "a player wins")
