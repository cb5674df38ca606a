"""The fields that every form for a new game has."""

from typing import Literal

from pbem.games.titles import DEFAULT_TITLE
from pbem.service.games.seats import BOT, EASY_BOT, Guest
from pbem.service.games.starting import MAX_HOURS, checked_pace, hours_from
from pbem.service.inputs import whole_number
from pbem.service.problems import about
from pbem.store.games import Pace
from pbem.web.context import field


def pace_from_form() -> Pace:
    with about("turn_hours"):
        hours = whole_number(field("turn_hours"), 1, MAX_HOURS)
    on_timeout: Literal["bot", "wait"] = "bot" if field("on_timeout") == "bot" else "wait"
    with about("reminder_hours"):
        return checked_pace(
            Pace(hours, hours_from(field("reminder_hours")), on_timeout, not field("strict"))
        )


def size_from_form() -> int | None:
    with about("size"):
        return whole_number(field("size"), 2, 4) if field("size") else None


def bots_from_form() -> list[Guest]:
    return [EASY_BOT if field("level") == "easy" else BOT] * whole_number(
        field("bots") or "0", 0, 4
    )


def game_from_form() -> tuple[str, str]:
    """Gives the title and the rules. One field holds both, and need not name the default title."""
    title, _, rules = field("rules").rpartition(":")
    return title or DEFAULT_TITLE, rules or "standard"
