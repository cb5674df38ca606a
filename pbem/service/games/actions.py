"""What a player can do at a table now, so that no door offers what would be refused."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Literal, TypeAlias

from pbem.service.games import hints, pace, plans, proposals, regrouping
from pbem.service.games.table import Table
from pbem.service.problems import Problem, require
from pbem.store.seats import Seat

Action: TypeAlias = Literal[
    "snooze",
    "poke",
    "more-time",
    "propose-seat",
    "propose-end",
    "agree",
    "object",
    "fill-seat",
    "start-now",
    "resign",
    "rematch",
    "plan",
    "hint",
]

_CHECKS: dict[Action, Callable[[Table, Seat], object]] = {
    "snooze": pace.check_snooze,
    "poke": pace.check_poke,
    "more-time": pace.check_more_time,
    "propose-seat": partial(proposals.check_proposal, for_seat=True),
    "propose-end": proposals.check_proposal,
    "agree": proposals.check_agreement,
    "object": proposals.check_objection,
    "fill-seat": lambda table, _: regrouping.declined_seat(table),
    "start-now": regrouping.check_start_as_we_are,
    "plan": plans.check_planning,
    "hint": lambda table, seat: require(hints.may_hint(table, seat)),
    "resign": lambda table, _: require(table.running),
    "rematch": lambda table, _: require(regrouping.may_rematch(table)),
}


def possible(table: Table, seat: Seat) -> set[Action]:
    found = set()
    for action, check in (
        _CHECKS.items() if seat.status == "seated" and not table.row.damaged else ()
    ):
        with suppress(Problem):
            check(table, seat)
            found.add(action)
    return found
