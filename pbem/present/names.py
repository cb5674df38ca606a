"""What games and players are called."""

from unicodedata import bidirectional
from zlib import crc32

from pbem.service.games.table import Table
from pbem.store.seats import Seat
from pbem.translator import Translator

FENCES = "\u2068\u2069"  # what <bdi> is to HTML

_TOWNS = (
    *("Suzdal", "Vladimir", "Rostov", "Kostroma", "Uglich", "Pskov", "Novgorod", "Kolomna"),
    *("Murom", "Tver", "Vologda", "Ryazan", "Kazan", "Smolensk", "Torzhok", "Kaluga"),
)


def game_name(game: str) -> str:
    """Easier to tell apart than an id, and free of users' text, so it is safe in a subject."""
    number, town = divmod(crc32(game.encode()), len(_TOWNS))
    return f"{_TOWNS[town]} {number % 90 + 10}"


def name_of(words: Translator, seat: Seat) -> str:
    return sanitize_name(seat.name) or words._("A former player")


def sanitize_name(name: str) -> str:
    """A name that can stand in a sentence without turning it round or becoming a link."""
    name = name.replace("://", ": //")
    if any(bidirectional(letter) in ("R", "AL") for letter in name):
        return f"{FENCES[0]}{name}{FENCES[1]}"
    return name


def names_at(words: Translator, table: Table) -> dict[str, str]:
    return {seat.colour: name_of(words, seat) for seat in table.seats if seat.colour}


def full_name(table: Table) -> str:
    """With the name that its starter gave it, so not for a subject."""
    town = game_name(table.row.id)
    return f"{sanitize_name(table.row.name)} ({town})" if table.row.name else town
