"""A game's name follows from its id, so an id is chosen whose name no other game has had."""

from collections.abc import Callable
from itertools import chain, repeat
from zlib import crc32

from msgspec import Struct

from pbem.store.rows import Rows

_TOWNS = (
    *("Suzdal", "Vladimir", "Rostov", "Kostroma", "Uglich", "Pskov", "Novgorod", "Kolomna"),
    *("Murom", "Tver", "Vologda", "Ryazan", "Kazan", "Smolensk", "Torzhok", "Kaluga"),
)
# An id that ends in one of these, which no random id does, has a longer number in its name.
_DIGITS = {"0": 3, "1": 4, "8": 5, "9": 7}


def game_name(game: str) -> str:
    """Easier to tell apart than an id, and free of users' text, so it is safe in a subject."""
    number, town = divmod(crc32(game.encode()), len(_TOWNS))
    lowest = 10 ** (_DIGITS.get(game[-1:], 2) - 1)
    return f"{_TOWNS[town]} {number % (9 * lowest) + lowest}"


class GameName(Struct):
    id: str  # the name
    game: str  # or the open table that is to become it


class GameNames(Rows[GameName]):
    name = "game_names"

    def claim(self, new_id: Callable[[], str]) -> str:
        """Gives an id for a new game. Names grow longer as the short ones run out."""
        endings = chain(["", ""], *([ending] * 2 for ending in _DIGITS), repeat("9"))
        while True:
            game, ending = new_id(), next(endings)
            game = game[:-1] + ending if ending else game
            self.add(wanted := GameName(game_name(game), game))
            if self.get(wanted.id) == wanted:
                return game
