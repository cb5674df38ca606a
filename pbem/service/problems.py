"""Requests that are turned down for reasons outside the game's rules."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from pbem.translator import Translator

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
    "bad-title",
    "bad-number",
    "not-now",
    "not-playing",
    "no-such-mail",
    "link-is-old",
    "too-often",
    "allowance",
    "too-far-ahead",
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
    "plan-changed",
    "no-hint",
    "no-draw",
    "no-score-yet",
    "no-such-format",
    "game-has-no-hints",
    "game-has-no-plans",
    "worded-by-game",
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
    "list-empty",
    "column-twice",
    "row-twice",
    "list-too-large",
    "workbook-too-large",
    "list-format",
    "list-cards",
    "list-encoding",
    "no-such-season",
    "season-exists",
    "too-few-members",
    "season-over",
    "no-last-day",
    "no-round-left",
    "in-this-round",
    "not-in-a-season",
    "reason-missing",
    "round-ends-first",
    "already-joined",
    "columns-unclear",
    "bad-chat-url",
    "chat-not-installed",
    "changed",
    "nothing-said",
    "no-plan",
    "plan-played",
    "move-refused",
    "no-undo",
    "period-missing",
    "opponents-missing",
    "table-unclear",
    "question-closed",
    "answered-no",
    "invitation-unanswered",
    "nothing-to-do",
    "mail-too-large",
    "in-winmail",
    "in-envelope",
]


class ProblemFacts(Struct, frozen=True):
    """A problem as a queued mail keeps it. It holds people's ids, and never their names."""

    cause: Cause
    facts: dict[str, str] = {}
    people: tuple[str, ...] = ()


class Problem(Exception):
    """A refusal, which `present.problems` puts into words.

    One that names people gives their `names`, and their ids as `people`.
    """

    def __init__(self, cause: Cause, people: Sequence[str] = (), **facts: object) -> None:
        super().__init__(cause, facts)
        self.cause, self.people, self.facts = cause, tuple(people), facts
        self.argument: str | None = None  # the one at fault, if that is known

    def to_store(self) -> ProblemFacts:
        facts = {k: str(v) for k, v in self.facts.items() if not (self.people and k == "names")}
        return ProblemFacts(self.cause, facts, self.people)


class GameProblem(Problem):
    """A refusal on a page of a game's own, which that game puts into words."""

    def __init__(self) -> None:
        super().__init__("worded-by-game")

    def explain(self, words: Translator) -> str:
        raise NotImplementedError


@contextmanager
def about(argument: str) -> Iterator[None]:
    """Blames a problem in this block on this argument, so that a form shows it at that field."""
    try:
        yield
    except Problem as problem:
        problem.argument = problem.argument or argument
        raise


class Stale(Exception):
    """The prompt is not this seat's open one."""

    def __init__(self, played: str | None) -> None:
        super().__init__(played)
        self.played = played


def require(condition: object, cause: Cause = "not-now", **facts: Any) -> None:
    if not condition:
        raise Problem(cause, **facts)
