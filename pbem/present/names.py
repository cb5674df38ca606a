"""What games and players are called."""

from unicodedata import bidirectional

from pbem.service.club.contacts import marked
from pbem.service.games.table import Table
from pbem.store.game_names import game_name as game_name
from pbem.store.seats import Seat
from pbem.translator import Translator

FENCES = "\u2068\u2069"  # what <bdi> is to HTML


def name_of(words: Translator, seat: Seat) -> str:
    name = marked(seat.name, seat.person) if seat.has_namesake and seat.person else seat.name
    return sanitize_name(name) or words._("A former player")


def sanitize_name(name: str) -> str:
    """A name that can stand in a sentence without turning it round or becoming a link."""
    name = name.replace("://", ": //")
    if any(bidirectional(letter) in ("R", "AL") for letter in name):
        return f"{FENCES[0]}{name}{FENCES[1]}"
    return name


def names_at(words: Translator, table: Table) -> dict[str, str]:
    return {seat.colour: name_of(words, seat) for seat in table.seats if seat.colour}


def full_name(table: Table) -> str:
    """With its season and round, or the name that its starter gave it, so not for a subject."""
    row, town = table.row, game_name(table.row.id)
    if row.season and (season := table.services.store.seasons.get(row.season)):
        return f"{sanitize_name(season.name)}, {row.round}/{season.rounds} ({town})"
    return f"{sanitize_name(row.name)} ({town})" if row.name else town
