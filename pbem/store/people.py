"""People, and the addresses that they write from."""

from typing import Literal, TypeAlias

from msgspec import Struct, field

from pbem.store.rows import Rows

AT_GAME = "id IN (SELECT person FROM seats WHERE game = ?)"
Blocked: TypeAlias = Literal["bounced", "unsubscribed"]


class Preferences(Struct, frozen=True):
    language: str | None = None
    timezone: str | None = None
    quiet_from: int = 22
    quiet_until: int = 8
    quiet_turns: bool = False
    digest: bool = False
    receipts: bool = True
    attach_log: bool = False
    own_choice: bool = False  # once true, the club's spreadsheet no longer sets the language


class Absence(Struct):
    until: int = 0
    year: int = 0
    days_used: int = 0  # in that year
    days_used_next: int = 0  # in the year after
    since: int = 0


class PendingAddress(Struct):
    """It takes effect once both the player and the new mailbox have said yes."""

    id: str
    email: str
    purpose: Literal["move", "alias"]
    expires: int  # 0 once it is done or cancelled
    player_agrees: bool = False
    mailbox_agrees: bool = False
    by_host: bool = False  # then the player's yes can be a code that the host tells them
    wrong_codes: int = 0


class Person(Struct):
    id: str
    email: str
    preferences: Preferences = Preferences()
    absence: Absence = field(default_factory=Absence)
    epoch: int = 0  # signed into every link, cookie and token; raising it revokes them
    blocked: Blocked | None = None
    pending: PendingAddress | None = None  # the latest
    revocations: int = 0  # unlike the epoch, these end even the links that unsubscribe


class People(Rows[Person]):
    name = "people"
    unique = ("email",)

    def at(self, email: str, lock: bool = False) -> Person | None:
        return self.first("email = ?", email, lock=lock)

    def sending_from(self, email: str, lock: bool = False) -> Person | None:
        aliased = "id IN (SELECT person FROM aliases WHERE email = ?)"
        return self.at(email, lock) or self.first(aliased, email, lock=lock)

    def of_game(self, game: str) -> list[Person]:
        return self.where(AT_GAME, game)

    def erase(self, person: str) -> None:
        self.remove(person)

    def with_pending_address(self) -> list[Person]:
        return self.where("pending <> 'null' ORDER BY email")

    def blocked(self) -> list[Person]:
        return self.where("blocked IS NOT NULL ORDER BY email")


class PlannedAbsence(Struct):
    id: str  # its person's, who has one at most
    person: str
    since: int
    days: int


class PlannedAbsences(Rows[PlannedAbsence]):
    name = "planned_absences"

    def begun(self, now: int) -> list[PlannedAbsence]:
        return self.where("since <= ?", now)


class Alias(Struct):
    """Another address that a person may send moves from."""

    id: str
    person: str
    email: str


class Aliases(Rows[Alias]):
    name = "aliases"
    indexes = {"aliases_by_person": "(person)", "aliases_by_email": "(email)"}

    def of(self, person: str) -> list[str]:
        return sorted(alias.email for alias in self.where("person = ?", person))

    def erase_mentions(self, email: str) -> None:
        self.delete("email = ?", email)


class FormerAddress(Struct):
    """It proves nothing, and only keeps an old list of members from adding this person again."""

    id: str  # the address
    person: str


class FormerAddresses(Rows[FormerAddress]):
    name = "former_addresses"

    def note(self, email: str, person: str) -> None:
        self.remove(email)
        self.add(FormerAddress(email, person))


class SignOut(Struct):
    """A cookie that no longer counts, whoever has a copy."""

    id: str
    person: str


class SignOuts(Rows[SignOut]):
    name = "sign_outs"
