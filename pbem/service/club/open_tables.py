"""A member offers a game, and it starts when enough others have joined."""

from pbem.games.titles import titles
from pbem.service.club.announcing import announce
from pbem.service.club.contacts import as_guest, require_member
from pbem.service.club.own_games import TablePlan, clean_table_name, count_new_game
from pbem.service.games.starting import (
    NewGame,
    checked_pace,
    checked_size,
    checked_title,
    open_game,
)
from pbem.service.games.table import Table
from pbem.service.notifications.club_kinds import TableFullMail, TableOffMail
from pbem.service.problems import Problem, require
from pbem.service.services import DAY, Services
from pbem.store.club import OpenTable, Waiting

OFFERED_FOR = 30 * DAY


def offer_table(services: Services, person_id: str, size: int | None, plan: TablePlan) -> OpenTable:
    title = checked_title(plan.title, plan.rules)
    with services.store.transaction():
        count_new_game(services, person_id)
        table = OpenTable(
            id=services.store.new_game_id(),
            person=person_id,
            title=title.name,
            name=clean_table_name(plan.name),
            size=checked_size(title, size),
            rules=plan.rules,
            pace=checked_pace(plan.pace),
            players=(Waiting(person_id, require_member(services, person_id).name),),
            expires=services.now() + OFFERED_FOR,
        )
        services.store.open_tables.add(table)
        announce(services, "open-table", table.id)
    return table


def offered_to(services: Services, person_id: str) -> list[OpenTable]:
    store = services.store
    offered = store.open_tables.offered(services.now()) if store.members.get(person_id) else []
    return [each for each in offered if each.title in titles()]


def _locked(services: Services, table_id: str) -> OpenTable:
    table = services.store.open_tables.get(table_id, lock=True)
    if table is None or table.expires <= services.now():
        raise Problem("table-gone")
    return table


def join_table(services: Services, person_id: str, table_id: str) -> OpenTable:
    """Joining twice is joining once. The table's lock decides who gets the last seat."""
    with services.store.transaction():
        member, table = require_member(services, person_id), _locked(services, table_id)
        if any(each.person == person_id for each in table.players):
            return table
        require(table.game is None, "table-full")
        table.players += (Waiting(person_id, member.name),)
        if len(table.players) == table.size:
            table.game = _begin(services, table).row.id
        services.store.open_tables.save(table)
    return table


def _begin(services: Services, offer: OpenTable) -> Table:
    guests = tuple(as_guest(services, each.person, each.name) for each in offer.players)
    plan = NewGame(guests, offer.rules, pace=offer.pace, title=offer.title)
    # With the offer's id, the game keeps its name.
    table = open_game(
        services, plan, len(guests), id=offer.id, starter=offer.person, name=offer.name
    )
    for seat in table.players:
        if not table.prompt_of(seat):  # whose turn mail says as much
            table.enqueue(TableFullMail(), seat)
    return table


def leave_table(services: Services, person_id: str, table_id: str) -> None:
    """If whoever offered it leaves, it is off."""
    with services.store.transaction():
        table = _locked(services, table_id)
        require(table.game is None, "already-begun")
        table.players = tuple(each for each in table.players if each.person != person_id)
        if table.person != person_id:
            services.store.open_tables.save(table)
            return
        services.store.open_tables.remove(table.id)
        for each in table.players:
            services.enqueue(TableOffMail(table.id), each.person)
