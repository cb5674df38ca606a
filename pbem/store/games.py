"""Each game's row: its head, its clock, and when it next needs attention."""

from typing import Literal

from msgspec import Struct, field

from pbem.log.aggregate import Status
from pbem.store.rows import Rows

RUNNING = "status IN ('inviting', 'playing')"

_UNCOUNTED = "NOT counted AND status IN ('finished', 'ended')"


class Pace(Struct, frozen=True, forbid_unknown_fields=True):
    turn_hours: int = 72
    reminder_hours: tuple[int, ...] = (24, 72, 168)
    on_timeout: Literal["wait", "bot"] = "wait"
    free_undo: bool = True  # a slip can be taken back without the others' leave


class Clock(Struct):
    """The open prompt's clock. Absence and extra time move `started` on."""

    started: int = 0
    earlier_start: int = 0  # of the turn before, which goes on if its move is taken back
    reminded_hour: int = 0  # the last of the pace's reminders that was queued
    nudges: int = 0  # a queued reminder with a lower number is out of date
    snoozed_until: int | None = None
    warning_owed: bool = False
    warned_at: int | None = None  # when the warning really left
    overdue_told: bool = False
    warned_again: bool = False  # after a long outage

    def take_back_reminders(self) -> None:
        """Any that is queued is out of date, and the bot needs a new warning."""
        self.nudges += 1
        self.warning_owed, self.warned_at = False, None


class Waits(Struct):
    """How long a league's table has waited for each seat. Days away count, and lost time not."""

    seat: str = ""  # that it waits for now
    since: int = 0
    earlier: dict[str, int] = {}  # seconds, by seat

    def totals(self, now: int) -> dict[str, int]:
        open_turn = {self.seat: self.earlier.get(self.seat, 0) + max(0, now - self.since)}
        return self.earlier | (open_turn if self.seat else {})

    def turn_to(self, seat: str, now: int) -> None:
        self.earlier, self.seat, self.since = self.totals(now), seat, now


TIME_TO_OBJECT = 72 * 3600


class Proposal(Struct):
    outcome: Literal["bot", "person", "end", "score", "undo", "draw"]
    by: str  # a seat
    passes_at: int  # or lapses, if it needs everyone
    id: str
    name: str = ""
    email: str = ""
    needs_everyone: bool = False  # otherwise somebody is overdue, and silence is consent
    agreed: tuple[str, ...] = ()  # seats

    def count_from(self, told: int) -> None:
        """Whoever is told then has the whole time. A few minutes in the outbox change nothing."""
        if told + TIME_TO_OBJECT > self.passes_at + 300:
            self.passes_at = told + TIME_TO_OBJECT


HELD_FOR = 10 * 60


class HeldMove(Struct):
    """A move that was understood from a player's own words, and waits in case they stop it."""

    move: str
    question: str  # of the mail that tells them
    plays_at: int | None = None  # it is set once that mail has really left


class GameRow(Struct):
    id: str
    created: int
    pace: Pace
    secret: str
    status: Status = "inviting"
    version: int = 0
    head: str = ""
    clock: Clock = field(default_factory=Clock)
    proposal: Proposal | None = None
    held: HeldMove | None = None
    wake_at: int | None = None  # when the scheduler next has something to do
    bot_at: int | None = None
    share: str | None = None
    rematch: str | None = None  # the game that this table went on to
    damaged: bool = False
    starter: str | None = None  # the person who set the table up, unless that was the host
    name: str = ""  # which its starter gave it
    season: str | None = None
    round: int | None = None
    closes_at: int | None = None  # its round's last day
    counted: bool = False  # it is over, and in the standings if it belongs there
    announced: int = 0  # the version whose turn the club's chat has heard of
    last_day_told: bool = False
    last_day_told_again: bool = False  # after a long outage
    waits: Waits = field(default_factory=Waits)
    out_of_time: bool = False  # its round's last day ended it


class Games(Rows[GameRow]):
    name = "games"
    indexes = {
        "games_to_wake": "(wake_at) WHERE wake_at IS NOT NULL",
        "games_for_bot": "(bot_at) WHERE bot_at IS NOT NULL",
        "games_to_count": f"(id) WHERE {_UNCOUNTED}",
        "games_by_season": "(season, status) WHERE season IS NOT NULL",
    }

    def running(self) -> list[str]:
        return self.ids(RUNNING)

    def running_then_newest(self, limit: int, offset: int) -> list[str]:
        order = f"TRUE ORDER BY NOT {RUNNING}, created DESC, id LIMIT ? OFFSET ?"
        return self.ids(order, limit, offset)

    def damaged(self) -> list[str]:
        return self.ids("damaged")

    def due(self, now: int) -> list[str]:
        return self.ids("wake_at <= ? ORDER BY wake_at", now)

    def longest_due(self, now: int) -> GameRow | None:
        return self.first("wake_at <= ? ORDER BY wake_at LIMIT 1", now)

    def due_for_bot(self, now: int) -> list[str]:
        """Whichever has waited longest comes first, so no game holds up another."""
        return self.ids("bot_at <= ? ORDER BY bot_at LIMIT 50", now)

    def with_proposal(self) -> list[GameRow]:
        return self.where("proposal <> 'null'")

    def shared_with(self, person: str) -> list[str]:
        theirs = "id IN (SELECT game FROM seats WHERE person = ? AND status = 'seated')"
        return self.ids(f"share IS NOT NULL AND {theirs} ORDER BY id", person)

    def shares(self) -> dict[str, str]:
        sql = "SELECT id, share FROM games WHERE share IS NOT NULL ORDER BY id"
        return {row[0]: row[1] for row in self.database.execute(sql)}

    def set_share(self, game: str, share: str | None) -> None:
        self.change("share = ?", "id = ?", share, game)

    def after(self, game: str, limit: int) -> list[str]:
        return self.ids("id > ? ORDER BY id LIMIT ?", game, limit)

    def uncounted(self) -> list[str]:
        return self.ids(_UNCOUNTED)

    def mark_counted(self, game: str) -> None:
        self.change("counted = TRUE", "id = ?", game)

    def mark_all_uncounted(self) -> None:
        self.change("counted = FALSE", "counted")

    def of_season(self, season: str) -> list[GameRow]:
        return self.where("season = ? ORDER BY round, id", season)

    def of_round(self, season: str, round: int) -> list[GameRow]:
        return self.where("season = ? AND round = ? ORDER BY id", season, round)

    def running_in(self, season: str) -> list[GameRow]:
        return self.where(f"season = ? AND {RUNNING} ORDER BY id", season)

    def unannounced(self) -> list[GameRow]:
        return self.where("status = 'playing' AND announced < version LIMIT 50")

    def mark_announced(self, game: str, version: int) -> None:
        self.change("announced = ?", "id = ?", version, game)

    def erase(self, person: str) -> None:
        """A rematch has another starter, but may bear the name that this person gave."""
        theirs = "name IN (SELECT name FROM games WHERE starter = ? AND name <> '')"
        self.change("name = ''", f"id IN (SELECT rematch FROM games) AND {theirs}", person)
        self.change("starter = NULL, name = ''", "starter = ?", person)

    def postpone(self, game: str, until: int) -> None:
        self.change("wake_at = ?", "id = ?", until, game)
