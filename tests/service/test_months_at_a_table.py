"""A table lives through months of random doings, and its mails are read as they arrive."""

import html
import random
import re
from collections import Counter
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from itertools import cycle
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from pbem.backups.restoring import restore
from pbem.backups.taking import back_up
from pbem.games.cathedral.title import Cathedral
from pbem.log.events import GameEnded, MovePlayed, SeatChanged
from pbem.mail.sending.transport import ServerTrouble
from pbem.scheduler.once import run_once
from pbem.service.games import outages, pace, proposals, starting, transfer
from pbem.service.games.absence import set_days_away
from pbem.service.games.seats import BOT, Guest
from pbem.service.games.starting import accept, decline, replace_player
from pbem.service.games.timetable import awaited, timetable_of
from pbem.service.notifications.quiet import local
from pbem.service.people.tokens import TABLE
from pbem.service.problems import Problem
from tests.support.games import random_move
from tests.support.harness import Harness, address, possible

HOUR, DAY = 3600, 86400
ZONES = {"Anna": "Europe/Prague", "Boris": "Asia/Kolkata", "Cyril": "America/Lima", "Dana": "UTC"}
TIME = r"(\w{3} \d+ \w+ \d{4}, \d\d:\d\d)"
PROPOSAL = r"(?:You propose|\w+ proposes) (?:to|that) [^.]*\."
JUMPS = {
    "a night's sleep": [9 * HOUR],
    "an outage": [60 * HOUR],
    "an hour back": [-HOUR],
    "a year ahead": [365 * DAY, -365 * DAY],
    "a month behind": [-30 * DAY, 30 * DAY],
}


def instant(text, name):
    written = datetime.strptime(text.replace("Sept", "Sep") + "Z", "%a %d %b %Y, %H:%M%z")
    return written.replace(tzinfo=ZoneInfo(ZONES[name])).timestamp()


class Undo(Exception):
    pass


class Months(Harness):
    def __init__(self, environment, seed, on_timeout):
        super().__init__(environment)
        self.rng, self.seen = random.Random(seed), Counter()
        guests = [Guest(name, address(name), timezone=ZONES[name]) for name in list(ZONES)[:3]]
        self.guests, self.on_timeout = guests, on_timeout
        self.mail_is_down_until, self.mishaps = 0, cycle([*JUMPS, "restore"])
        self.sit_down()
        outages.record_heartbeat(self.services)

    def sit_down(self):
        self.game = self.new_game(*self.guests, on_timeout=self.on_timeout)
        self.told, self.latest, self.checked = {}, {}, 0

    # What the readers are told

    @contextmanager
    def session(self):
        if self.now < self.mail_is_down_until:
            raise ServerTrouble("down")
        with super().session() as deliver:
            yield deliver

    def read(self, letter):
        name, text = letter.to.partition("@")[0].title(), letter.text
        if name not in ZONES:
            return
        if letter.kind in ("reminder", "poke") or re.search(
            "still your turn|is waiting for your", text
        ):
            self.seen["chased"] += 1
            assert self.person(name).absence.until <= self.now, text
            assert 8 <= local(self.now, ZONES[name]).hour < 22
        if "it is still your turn" in text:
            assert self.now >= self.told.get((name, "reminder"), 0)
        for said in re.findall(rf"plays this turn for you: {TIME}", text):
            assert (
                0
                <= datetime.fromisoformat(letter["X-PBEM-Bot-At"]).timestamp() - instant(said, name)
                < 60
            )
        if letter["X-PBEM-Bot-At"]:
            self.told[name, "bot"] = datetime.fromisoformat(letter["X-PBEM-Bot-At"]).timestamp()
        for said in re.findall(rf"it passes: {TIME}", text):
            self.told[name, "proposal"] = instant(said, name)
        if "At the table:" in text:
            self.latest[name] = text

    # What must hold

    def check_what_the_clock_did(self):
        table = self.table(self.game)
        for entry in table.entries(after=self.checked):
            event = entry.event
            if isinstance(event, MovePlayed) and event.via == "bot":
                seat = next(each for each in self.seats_before if each.colour == event.player)
                if seat.person and table.seat(seat.id).status == "seated":
                    self.seen["stood in"] += 1
                    assert entry.at >= self.told[seat.name, "bot"]
                    assert entry.at >= self.told.get((seat.name, "reminder"), 0)
                    assert entry.at >= table.away_until(seat)
            if isinstance(event, SeatChanged | GameEnded) and event.why == "agreed":
                self.seen["passed"] += 1
                for seat in self.seats_before:
                    if seat.person and seat.status == "seated":
                        assert entry.at >= self.told[seat.name, "proposal"]

    def facts_in(self, text, name):
        away = re.findall(rf"(\w+) is away\. Back: {TIME}", text)
        still = {(who, back) for who, back in away if instant(back, name) > self.now}
        return still, set(re.findall(PROPOSAL, text))

    def check_that_mail_and_page_agree(self):
        table = self.table(self.game)
        for seat in table.players if table.running else ():
            if text := self.latest.get(seat.name):
                link = self.parts.links.game(seat, table.person(seat), TABLE)
                page = html.unescape(self.web.get(link).text)
                assert self.facts_in(text, seat.name) == self.facts_in(page, seat.name), text
                line = re.findall(r"At the table: (.*)", text)[-1]
                assert re.findall(r"((?:Bot )?\w+) \((\w+)\)", line) == [
                    (each.name, each.colour) for each in table.seats
                ]
                assert all(each.name in page for each in table.seats)
                self.seen["compared"] += 1

    def check_that_the_players_can_end_it(self):
        players = [seat.name for seat in self.table(self.game).players]
        self.now += DAY  # which renews the day's quota of proposals
        with suppress(Undo), self.store.transaction():
            for name in players:
                self.offer(name, "object", proposals.object_to_proposal)
            if players and self.table(self.game).running:
                self.act(self.game, players[0], proposals.propose, None)
                for name in players[1:]:
                    self.act(self.game, name, proposals.agree)
                assert self.table(self.game).row.status == "ended"
            raise Undo
        self.now -= DAY

    # What people do

    def offer(self, name, action, do, *arguments):
        """Whatever is on offer must work."""
        with self.seated(self.game, name) as (table, seat):
            if offered := action in possible(table, seat):
                do(table, seat, *arguments)
                self.seen[action] += 1
        return offered

    def somebody_acts(self):
        rng, table = self.rng, self.table(self.game)
        for seat in table.seats:
            if seat.status == "invited" and rng.random() < 0.3:
                self.act(self.game, seat.name, rng.choice([accept, accept, decline]))
                return
        if not table.players:
            return
        name, luck = rng.choice(table.players).name, rng.random()
        if luck < 0.05:
            is_lazy = self.on_timeout == "wait" and luck > 0.02  # or nobody would be overdue
            if table.to_move.person and table.to_move.status == "seated" and not is_lazy:
                self.told.pop((table.to_move.name, "reminder"), None)
                self.move(self.game, self.think(table.title, table.aggregate.game))
        elif luck < 0.13:
            with suppress(Problem):
                set_days_away(self.services, self.person(name).id, rng.choice([0, 0, 1, 3, 6]))
        elif luck < 0.33:
            if self.offer(name, "snooze", pace.snooze):
                self.told[name, "reminder"] = self.now + DAY
        elif luck < 0.5:
            self.offer(name, "poke", pace.poke)
        elif luck < 0.54:
            self.offer(name, "more-time", pace.give_more_time)
        elif luck < 0.75:
            dana = [Guest("Dana", address("Dana"))] * all(s.name != "Dana" for s in table.seats)
            self.offer(name, "propose-bot", proposals.propose, rng.choice([BOT, None, *dana]))
        elif luck < 0.77 and len(table.players) > 1:
            self.offer(name, "propose-end", proposals.propose, None, True)
        elif luck < 0.84:
            self.offer(name, "object", proposals.object_to_proposal)
        elif luck < 0.89:
            self.prefer(name, digest=rng.random() < 0.5, timezone=ZONES[name])
        elif luck < 0.895:
            self.offer(name, "resign", replace_player, BOT, "resigned")
        elif luck < 0.92:
            self.mail_is_down_until = self.now + rng.choice([3, 40]) * HOUR

    def think(self, title, position):
        return random_move(position, self.rng)

    # What happens to the machine

    def time_left(self):
        table = self.table(self.game)
        left = {"deadline": timetable_of(table).deadline} if awaited(table) else {}
        if table.row.proposal:
            left["proposal"] = table.row.proposal.passes_at
        left |= {seat.id: seat.since for seat in table.seats if seat.status == "invited"}
        return {what: at - self.now for what, at in left.items()} if table.running else {}

    def jump(self, seconds):
        self.now += seconds
        outages.record_heartbeat(self.services)

    def restore_on_another_machine(self, after):
        folder = Path(self.environment["PBEM_DATA_DIR"]) / "next"
        back_up(self.services, backup := folder.with_name("backup"))
        self.restart(PBEM_DATA_DIR=str(folder))
        taken, self.now = self.now, self.now + after
        restore(self.services, backup)
        self.store.meta.put(outages.HEARTBEAT, str(taken))
        outages.record_heartbeat(self.services)
        # A restore opens the turn anew, and drops the mail that was waiting.
        self.told = {key: at for key, at in self.told.items() if key[1] != "reminder"}
        self.latest.clear()

    def lose_time(self, mishap):
        """Everybody has as long left as before, and what they were promised moves as far."""
        outages.record_heartbeat(self.services)
        before, began = self.time_left(), self.now
        if mishap == "restore":
            self.restore_on_another_machine(after=3 * DAY)
        for seconds in JUMPS.get(mishap, ()):
            self.jump(seconds)
        after = self.time_left()
        if mishap == "restore":  # a turn begins afresh, and so may lose its extra days
            assert after.pop("deadline", 3 * DAY) >= 3 * DAY
            before = {what: before[what] for what in after}
        if mishap == "an hour back":
            assert all(0 <= after[what] - left <= HOUR for what, left in before.items())
        elif mishap == "restore":
            assert all(after[what] >= left for what, left in before.items())
        else:
            assert after == before
        lost = max(0, self.now - began)
        self.told = {key: at + lost if at > began else at for key, at in self.told.items()}
        self.seen[mishap] += 1

    def step(self, number):
        self.somebody_acts()
        if number % 25 == 24:
            self.lose_time(next(self.mishaps))
        table = self.table(self.game)
        self.checked, self.seats_before = table.row.version, table.seats
        hours = self.rng.choice([1, 1, 3, 8, 13, 22])
        self.now += hours * HOUR
        self.store.meta.put(outages.HEARTBEAT, str(self.now))  # the server ran all that while
        with suppress(ServerTrouble):
            list(run_once(self.services, self.parts.postman, self.think))
        self.check_what_the_clock_did()
        while self.sent:
            self.read(self.sent.pop(0))
        if not self.store.outbox.unsent_about(self.game):
            self.check_that_mail_and_page_agree()
        self.check_that_the_players_can_end_it()
        if not (self.table(self.game).running and self.table(self.game).players):
            self.mail_is_down_until = 0
            self.mail(hours=24), self.mail(hours=24), self.sent.clear()
            self.store.meta.put(outages.HEARTBEAT, str(self.now))
            self.sit_down()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("on_timeout", ["wait", "bot"])
def test_every_promise_is_kept(on_sqlite, monkeypatch, on_timeout, seed):
    monkeypatch.setattr(Cathedral, "picture", lambda *_: b"")  # nobody reads the picture
    monkeypatch.setattr(transfer, "new_secret", starting.new_secret)  # restored dice repeat too
    by_the_clock = "stood in" if on_timeout == "bot" else "passed"
    wanted = {"chased", "compared", "snooze", "restore", *JUMPS, by_the_clock}
    with closing(Months(on_sqlite, seed, on_timeout)) as months:
        for number in range(1200):
            months.step(number)
            if number >= 299 and wanted <= months.seen.keys():
                break
    assert wanted <= months.seen.keys()
