"""What the club's pages show of its seasons, its chat and a member's own record."""

from msgspec import Struct

from pbem.games.titles import titles
from pbem.service.club.announcing import CHAT_TROUBLE, CHAT_TURNS, CHAT_URL
from pbem.service.services import Services
from pbem.store.club import Season
from pbem.store.standings import Placing, Standing, all_time, rating_of

_PLACINGS_SHOWN = 50


class Record(Struct, frozen=True):
    """A member's games of one title."""

    label: str  # the title's
    standing: Standing
    rating: int
    rated: list[Placing]  # the latest first


class Chat(Struct, frozen=True):
    url: str
    hears_turns: bool
    is_in_trouble: bool


def records_of(services: Services, person: str) -> list[Record]:
    placings = services.store.placings.latest_of(person, _PLACINGS_SHOWN)
    return [
        Record(
            title.label,
            standing,
            rating_of(standing),
            [each for each in placings if each.rating and each.title == name],
        )
        for name, title in titles().items()
        if (standing := services.store.standings.of(all_time(name), person))
    ]


def all_seasons(services: Services) -> list[Season]:
    """Running ones come first, then the newest."""
    return services.store.seasons.newest_first()


def season_with_id(services: Services, key: str) -> Season | None:
    return services.store.seasons.get(key) if key.isalnum() else None


def chat_of(services: Services) -> Chat:
    value = services.store.meta.value
    return Chat(value(CHAT_URL) or "", bool(value(CHAT_TURNS)), bool(value(CHAT_TROUBLE)))
