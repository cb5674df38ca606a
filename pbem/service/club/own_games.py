"""A player starts a game, and looks after its table until it begins."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct

from pbem.games.titles import DEFAULT_TITLE
from pbem.service.club.contacts import Contact, as_guest, own_name
from pbem.service.club.inviting import check_invitation, count_invitation
from pbem.service.games.seats import Guest, cleaned
from pbem.service.games.starting import NewGame, open_game, replace_player
from pbem.service.games.table import Table
from pbem.service.inputs import MAX_NAME, one_line, within
from pbem.service.problems import Problem, require
from pbem.service.services import DAY, Services
from pbem.store.games import Pace
from pbem.store.seats import Seat

GAMES_A_DAY = 10


class TablePlan(Struct, frozen=True):
    name: str = ""
    rules: str = "standard"
    pace: Pace = Pace()
    title: str = DEFAULT_TITLE


def clean_table_name(name: str) -> str:
    return within(one_line(name), MAX_NAME)


def _guest_for(services: Services, starter: str, pick: Contact | Guest) -> Guest:
    if isinstance(pick, Contact):
        return as_guest(services, pick.person, pick.name)
    if not pick.bot:
        check_invitation(services, starter, cleaned(pick))
        count_invitation(services, starter)
    return pick


def count_new_game(services: Services, person_id: str) -> None:
    require(services.consume_quota(f"new-game:{person_id}", GAMES_A_DAY, DAY), "too-often")


def start_game(
    services: Services, person_id: str, others: Sequence[Contact | Guest], plan: TablePlan
) -> Table:
    with services.store.transaction(), _hiding_addresses():
        count_new_game(services, person_id)
        guests = [as_guest(services, person_id, own_name(services, person_id))]
        guests += [_guest_for(services, person_id, pick) for pick in others]
        game = NewGame(tuple(guests), plan.rules, pace=plan.pace, title=plan.title)
        return open_game(services, game, 1, starter=person_id, name=clean_table_name(plan.name))


@contextmanager
def _hiding_addresses() -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        raise Problem("player-twice") if problem.cause == "email-twice" else problem from None


def fill_seat(table: Table, starter: str, seat: Seat, pick: Contact | Guest) -> None:
    """Gives away a seat whose guest has declined, or has not answered."""
    require(seat.status in ("invited", "declined"), "nobody-declined")
    with _hiding_addresses():
        count_new_game(table.services, starter)
        replace_player(table, seat, _guest_for(table.services, starter, pick), "agreed")
