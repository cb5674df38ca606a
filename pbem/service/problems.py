"""Requests that are turned down for reasons outside the game's rules."""

from typing import Literal, TypeAlias

Cause: TypeAlias = Literal[
    "no-such-game",
    "no-such-person",
    "no-such-seat",
    "player-count",
    "name-missing",
    "email-missing",
    "too-long",
    "bad-email",
    "email-twice",
    "email-in-use",
    "bad-language",
    "bad-timezone",
    "bad-rules",
    "bad-number",
    "not-now",
    "not-playing",
    "no-such-mail",
    "link-is-old",
    "too-often",
    "allowance",
    "cannot-continue",
    "imported-before",
    "store-not-empty",
    "store-in-use",
    "mail-stopped",
    "game-over",
    "not-your-turn",
    "nobody-awaited",
    "nobody-declined",
    "is-away",
    "too-late-to-snooze",
    "not-overdue",
    "proposal-open",
    "proposal-changed",
    "object-by-moving",
    "link-used",
    "request-gone",
    "your-turn-now",
    "no-turn-left",
    "plan-with-reroll",
    "plan-changed",
    "no-hint",
    "card-costs-nothing",
    "too-many-towers",
    "box-has-mistakes",
    "not-a-member",
    "name-unknown",
    "name-unclear",
    "player-twice",
    "inviting-not-allowed",
    "not-the-starter",
    "already-begun",
    "table-gone",
    "pick-one",
    "table-full",
    "no-header",
    "column-twice",
    "row-twice",
    "list-too-large",
    "no-such-season",
    "season-exists",
    "too-few-members",
    "bad-chat-url",
    "chat-not-installed",
]


class Problem(Exception):
    """`present.problems` puts it into words."""

    def __init__(self, cause: Cause, **facts: object) -> None:
        super().__init__(cause, facts)
        self.cause = cause
        self.facts = facts


class Stale(Exception):
    """The prompt is not this seat's open one."""

    def __init__(self, played: str | None) -> None:
        super().__init__(played)
        self.played = played


def require(condition: object, cause: Cause = "not-now", **facts: object) -> None:
    if not condition:
        raise Problem(cause, **facts)
