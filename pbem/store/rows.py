"""What lives beside the log and can be changed or erased. Times are seconds since 1970."""

from typing import Literal, TypeAlias

from msgspec import Struct, field

from pbem.log.aggregate import Status
from pbem.store.contents import Content

Blocked: TypeAlias = Literal["bounced", "unsubscribed"]


class Meta(Struct):
    id: str
    value: str


class Pace(Struct, frozen=True, forbid_unknown_fields=True):
    turn_hours: int = 72
    reminder_hours: tuple[int, ...] = (24, 72, 168)
    on_timeout: Literal["wait", "bot"] = "wait"


class Clock(Struct):
    """The open prompt's clock. Absence and extra time move `started` on."""

    started: int = 0
    reminded_hour: int = 0  # the last of the pace's reminders that was queued
    nudges: int = 0  # a queued reminder with a lower number is out of date
    snoozed_until: int | None = None
    warning_owed: bool = False
    warned_at: int | None = None  # when the warning really left
    overdue_told: bool = False


class Proposal(Struct):
    outcome: Literal["bot", "person", "end"]
    by: str  # a seat
    passes_at: int
    name: str = ""
    email: str = ""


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
    wake_at: int | None = None  # when the scheduler next has something to do
    bot_at: int | None = None
    share: str | None = None
    rematch: str | None = None
    damaged: bool = False


class Seat(Struct):
    """One occupant of a place. A successor gets a new row, so old links die with the old one."""

    id: str
    game: str
    place: int
    name: str
    person: str | None  # None for the bot
    status: Literal["invited", "seated", "declined", "left"]
    since: int
    colour: str | None = None
    reminded: bool = False
    notes: str = ""
    addition: str | None = None  # the digest of what they added to the dice


class Preferences(Struct, frozen=True):
    language: str | None = None
    timezone: str | None = None
    quiet_from: int = 22
    quiet_until: int = 8
    quiet_turns: bool = False
    digest: bool = False
    receipts: bool = True
    attach_log: bool = False
    own_choice: bool = False  # once true, a host's new game no longer sets language and zone


class Absence(Struct):
    until: int = 0
    year: int = 0
    days_used: int = 0


class Person(Struct):
    id: str
    email: str
    preferences: Preferences = Preferences()
    absence: Absence = field(default_factory=Absence)
    epoch: int = 0  # signed into every link, cookie and token; raising it revokes them
    blocked: Blocked | None = None


class Alias(Struct):
    """Another address that a person may send moves from."""

    id: str
    person: str
    email: str


class MailThread(Struct, frozen=True):
    """The incoming mail that an outgoing one answers."""

    references: tuple[str, ...]
    subject: str


class Mail(Struct):
    """A mail that is queued. It is rendered only when it is sent."""

    id: str
    due: int
    created: int
    content: Content
    person: str | None = None  # None for the host
    game: str | None = None
    seat: str | None = None
    prompt: str | None = None  # the seat's open prompt when the mail was queued
    thread: MailThread | None = None
    status: Literal["owed", "held", "sent", "dropped", "failed"] = "owed"
    attempts: int = 0
    leased_until: int = 0
    error: str | None = None


class Remark(Struct):
    id: str
    game: str
    seat: str
    said: int
    after_seq: int
    text: str


class Counter(Struct):
    id: str
    count: int
    expires: int


class SetAside(Struct):
    """An incoming mail that the reader failed on."""

    id: str
    received: int
    sender: str
    error: str
    raw: str  # base64
