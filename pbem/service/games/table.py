"""A game together with the people at it."""

from contextlib import suppress
from typing import Any, Protocol

from pbem.games.interface import AnyTitle
from pbem.games.titles import default_title, titles
from pbem.games.values import Result
from pbem.log.aggregate import GameAggregate
from pbem.log.chain import Entry, log_line
from pbem.log.events import GameCreated
from pbem.service.problems import Problem
from pbem.service.services import Queued, Services
from pbem.store.application import DamagedGame
from pbem.store.games import GameRow
from pbem.store.people import Person
from pbem.store.seats import PlannedMove, Seat


class Notice(Queued, Protocol):
    @property
    def by(self) -> str | None:
        """The seat whose doing it reports."""


class Table:
    """Change one only inside `lock_table`, which holds the game's lock and saves its row."""

    def __init__(
        self,
        services: Services,
        row: GameRow,
        seats: list[Seat] | None = None,
        people: list[Person] | None = None,
    ) -> None:
        self.services = services
        self.row = row
        # Loaded when needed. Not `cached_property`: in Python 3.11 all tables would share its lock.
        self._aggregate: GameAggregate | None = None
        self._seats, self._people = seats, people

    @property
    def aggregate(self) -> GameAggregate:
        if self._aggregate is None:
            self._aggregate = self.services.store.application.load(self.row)
        return self._aggregate

    @property
    def title(self) -> AnyTitle:
        return self.aggregate.title

    @property
    def title_if_known(self) -> AnyTitle:
        """A damaged game's log cannot say, so it is shown under the default title."""
        return default_title() if self.row.damaged else self.title

    @property
    def missing_title(self) -> str | None:
        """Gives the name of the game that its log is of, if that game is not installed."""
        with suppress(DamagedGame):
            for entry in self.entries(upto=1):
                if isinstance(entry.event, GameCreated) and entry.event.title_name not in titles():
                    return entry.event.title_name
        return None

    @property
    def all_seats(self) -> list[Seat]:
        """Past occupants too."""
        if self._seats is None:
            self._seats = self.services.store.seats.of_game(self.row.id)
        return self._seats

    @property
    def seats(self) -> list[Seat]:
        present = (seat for seat in self.all_seats if seat.status != "left")
        return sorted(present, key=lambda seat: seat.place)

    @property
    def players(self) -> list[Seat]:
        """The people who have accepted."""
        return [seat for seat in self.seats if seat.person and seat.status == "seated"]

    @property
    def running(self) -> bool:
        return self.row.status in ("inviting", "playing")

    @property
    def to_move(self) -> Seat | None:
        if self.row.status != "playing":
            return None
        colour = self.aggregate.to_move
        return next(s for s in self.all_seats if s.colour == colour and s.status != "left")

    @property
    def result(self) -> Result | None:
        """Of a finished game, or of one that was scored as it stood."""
        aggregate = self.aggregate
        return aggregate.standing if aggregate.scored or aggregate.status == "finished" else None

    def seat_of(self, person: str | None) -> Seat | None:
        return next((seat for seat in self.seats if person and seat.person == person), None)

    def seat(self, seat_id: str | None) -> Seat:
        for seat in self.all_seats:
            if seat.id == seat_id:
                return seat
        raise Problem("no-such-seat")

    def person(self, seat: Seat) -> Person | None:
        if seat.person is None:
            return None
        people = self.services.store.people
        if self._people is None:
            self._people = people.of_game(self.row.id)
        known = (each for each in self._people if each.id == seat.person)
        return next(known, None) or people.get(seat.person)

    def away_until(self, seat: Seat) -> int:
        person = self.person(seat)
        return person.absence.until if person else 0

    def is_away(self, seat: Seat) -> bool:
        return self.away_until(seat) > self.services.now()

    def prompt_of(self, seat: Seat) -> str | None:
        """The open prompt, if it is this seat's."""
        mover = self.to_move
        return (
            self.aggregate.prompt
            if mover and mover.id == seat.id and mover.status == "seated"
            else None
        )

    def entries(self, after: int = 0, upto: int | None = None) -> list[Entry]:
        last = self.row.version if upto is None else min(upto, self.row.version)
        return self.services.store.application.entries(self.row.id, after, last)

    def log(self) -> bytes:
        return b"".join(map(log_line, self.entries(upto=self.aggregate.version)))

    def advance_to(self, aggregate: GameAggregate) -> None:
        self._aggregate = aggregate
        self.row.version, self.row.head, self.row.status = (
            aggregate.version,
            aggregate.head,
            aggregate.status,
        )
        self.services.store.application.cache.put(self.row.id, aggregate)

    def set_plan(self, seat: Seat, plan: PlannedMove | None, played: str = "") -> None:
        seat.plan, seat.plan_played = plan, played
        self.services.store.seats.save(seat)

    def enqueue(self, kind: Queued, seat: Seat, **details: Any) -> None:
        prompt = None if self.row.damaged else self.prompt_of(seat)
        about = {"game": self.row.id, "seat": seat.id, "prompt": prompt}
        self.services.enqueue(kind, seat.person, **about, **details)

    def notify_players(self, notice: Notice, but: Seat | None = None) -> None:
        for seat in self.players:
            if but is None or seat.id != but.id:
                self.notify(notice, seat)

    def notify(self, notice: Notice, seat: Seat) -> None:
        self.enqueue(notice, seat, role="own" if notice.by == seat.id else "usual")

    def notify_host(self, trouble: Queued) -> None:
        self.services.enqueue(trouble, None, game=self.row.id)
