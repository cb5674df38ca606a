"""What the club's pages show of its seasons, its chat and a member's own record."""

from msgspec import Struct

from pbem.service.club.announcing import CHAT_TROUBLE, CHAT_TURNS, CHAT_URL
from pbem.service.services import Services
from pbem.store.club import Member, Season
from pbem.store.standings import ALL_TIME, Placing, Standing, rating_of

_PLACINGS_SHOWN = 50


class Record(Struct, frozen=True):
    member: Member | None
    standing: Standing | None
    rating: int
    rated: list[Placing]  # the latest first


class Chat(Struct, frozen=True):
    url: str
    hears_turns: bool
    is_in_trouble: bool


def record_of(services: Services, person: str) -> Record:
    store = services.store
    standing = store.standings.of(ALL_TIME, person)
    rated = [each for each in store.placings.latest_of(person, _PLACINGS_SHOWN) if each.rating]
    return Record(store.members.get(person), standing, rating_of(standing), rated)


def all_seasons(services: Services) -> list[Season]:
    """Running ones come first, then the newest."""
    return services.store.seasons.newest_first()


def season_with_id(services: Services, key: str) -> Season | None:
    return services.store.seasons.get(key) if key.isalnum() else None


def chat_of(services: Services) -> Chat:
    value = services.store.meta.value
    return Chat(value(CHAT_URL) or "", bool(value(CHAT_TURNS)), bool(value(CHAT_TROUBLE)))
