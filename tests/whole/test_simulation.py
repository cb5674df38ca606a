"""A club's year on a fake clock. SIMULATED_GAMES sets its size."""

import heapq
import os
import random
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime
from itertools import count, cycle

from pbem.audit.verify import verify
from pbem.games.cathedral.title import Cathedral
from pbem.log.events import MovePlayed
from pbem.scheduler.once import run_once
from pbem.service.club.inviting import allow_inviting
from pbem.service.games import outages
from pbem.service.games.absence import set_days_away
from pbem.service.games.seats import Guest
from pbem.service.notifications.quiet import local
from tests.support.games import random_move
from tests.support.harness import Harness, address

GAMES = int(os.environ.get("SIMULATED_GAMES", "14"))
HOUR = 3600
BEFORE_THE_CLOCKS_CHANGE = datetime(2027, 3, 10, 12, tzinfo=UTC)
ZONES = ["Europe/Prague", "America/New_York", "Australia/Sydney", "Asia/Kolkata"]
HOURS_TO_ANSWER = {
    "prompt": (1, 8),
    "slow": (10, 110),
    "away": (1, 8),
    "bouncing": (1, 8),
    "gone": (1, 8),
}
WILLING = ("prompt", "slow", "away")
DIGEST_READER = address("Digest")


class Crowd(Harness):
    """Its people act only on the mail that reaches them."""

    def __init__(self, environment):
        super().__init__(environment)
        self.now = int(BEFORE_THE_CLOCKS_CHANGE.timestamp())
        self.rng = random.Random(1)
        self.people, self.plans, self.order = {}, [], count()
        self.seen = Counter()
        self.last_reminder, self.cause_of_warning = {}, {}

    def person_of(self, temper, name=None, zones=ZONES):
        name = name or f"{temper}{len(self.people)}"
        zone, leaves = self.rng.choice(zones), self.now + self.rng.randint(0, 200) * HOUR
        self.people[address(name)] = (temper, zone, leaves)
        if temper == "away":
            self.plan(leaves, lambda: set_days_away(self.services, self.person(name).id, 14))
        if temper == "bouncing":
            self.plan(leaves, lambda: self.unknown_addresses.add(address(name)))
        return Guest(name, address(name), timezone=zone)

    def plan(self, at, action):
        heapq.heappush(self.plans, (at, next(self.order), action))

    def _deliver(self, envelope):
        super()._deliver(envelope)
        letter = self.sent.pop()
        self.seen[letter["Message-ID"]] += 1
        self.seen[letter.kind] += 1
        if letter.to in self.people:
            self.check(letter)
            self.react(letter)

    def check(self, letter):
        time = local(self.now, self.people[letter.to][1])
        assert self.seen[letter["Message-ID"]] == 1
        if letter.to == DIGEST_READER or letter.kind == "digest":
            self.seen[letter.to, time.date()] += 1
            assert (letter.kind, self.seen[letter.to, time.date()]) == ("digest", 1)
        if letter.kind == "reminder":
            assert 8 <= time.hour < 22
            assert self.now > self.last_reminder.get(letter.link, 0)
            self.last_reminder[letter.link] = self.now
            self.seen[letter.link] += 1
            if "/i/" in letter.link:
                assert self.seen[letter.link] == 1
            else:
                self.check_turn_reminder(letter)

    def check_turn_reminder(self, letter):
        table = self.table(letter["X-PBEM-Game"])
        assert f"-{table.aggregate.prompt}-" in letter.link
        assert table.away_until(table.to_move) <= self.now
        if "the bot plays this turn for you" not in letter.text:
            self.seen[letter.link, "plain"] += 1
            passed = table.row.pace.reminder_hours.index(table.row.clock.reminded_hour) + 1
            assert self.seen[letter.link, "plain"] <= passed
            return
        # The pace's own reminders repeat the warning. Any other needs an outage or an absence.
        cause = (table.row.clock.reminded_hour, table.row.clock.started, self.seen["outage"])
        assert self.cause_of_warning.get(letter.link) != cause
        self.cause_of_warning[letter.link] = cause

    def react(self, letter):
        temper, _, leaves = self.people[letter.to]
        if temper not in WILLING and self.now >= leaves:
            return
        at = self.now + self.rng.randint(*HOURS_TO_ANSWER[temper]) * HOUR
        if letter.kind in ("turn", "digest"):
            for link in {each for each in letter.links if "/t/" in each and "?" not in each}:
                self.plan(at, lambda link=link: self.play(link))
        elif letter.kind == "invitation":
            self.plan(at, lambda: self.web.post(letter.link))
        elif "waiting for over a week" in letter.text:
            outcome = self.rng.choice(["bot", "bot", "person", "end"])
            new = self.person_of(
                self.rng.choice(["prompt", "gone"]), zones=[self.services.timezone]
            )
            form = {"name": new.name, "email": new.email}
            allow_inviting(self.services, True)
            url = f"{letter.link}/propose-{outcome}"
            self.plan(at, lambda: self.signed_in(letter.to).post(url, data=form))

    def signed_in(self, email):
        client = self.app.test_client()
        person = self.store.people.at(email)
        client.post(self.parts.links.personal("sign-in", person, str(next(self.order))))
        return client

    def play(self, link):
        seat = self.store.seats.get(link.rpartition("/")[2].partition("-")[0])
        table = self.table(seat.game)
        if (back := table.away_until(seat)) > self.now:
            self.plan(back, lambda: self.play(link))
        elif f"-{table.prompt_of(seat)}-" in link:
            assert (
                self.web.post(
                    link, data={"move": self.think(table.title, table.aggregate.game)}
                ).status_code
                == 303
            )

    def think(self, title, position):
        return random_move(position, self.rng)

    def live_an_hour(self):
        self.now += HOUR
        if self.rng.random() < 0.002:
            hours_down = self.rng.choice([0, 5, 60])
            self.now += hours_down * HOUR
            self.seen["outage"] += hours_down > 0
            self.restart()
            self.seen["restart"] += 1
        while self.plans and self.plans[0][0] <= self.now:
            heapq.heappop(self.plans)[2]()
        outages.record_heartbeat(self.services)
        list(run_once(self.services, self.parts.postman, self.think))


def test_every_game_with_a_willing_player_ends_and_nobody_is_nagged(on_sqlite, monkeypatch):
    # The picture would take nine tenths of the time, and is not at issue.
    monkeypatch.setattr(Cathedral, "picture", lambda *_: b"")
    monkeypatch.setattr(outages, "_OUTAGE_SECONDS", HOUR)  # the clock moves by whole hours
    with closing(Crowd(on_sqlite)) as system:
        reader = system.person_of("prompt", "Digest")
        digested = [
            system.new_game(
                reader, system.person_of("prompt") if n % 2 else "bot", on_timeout="bot"
            )
            for n in range(10)
        ]
        system.prefer("Digest", digest=True, timezone=reader.timezone)
        tempers = cycle(["gone", "bouncing", "away", "slow", "prompt"])
        for number in range(GAMES - 10):
            others = [
                system.person_of(next(tempers)) for _ in range(system.rng.choice([1, 1, 2, 3]))
            ]
            willing = system.person_of(system.rng.choice(WILLING))
            system.new_game(willing, *others, on_timeout=["wait", "bot"][number % 2])
            if number % 3 == 0:
                system.prefer(others[0].name, digest=True, timezone=others[0].timezone)

        for _ in range(24 * 365 * 4):
            system.live_an_hour()
            if not system.store.games.count("status = 'playing'"):
                break
        statuses = Counter(
            verify(system.table(game).log()).aggregate.status
            for game in system.store.games.ids("TRUE")
        )
        assert statuses["finished"] + statuses["ended"] == GAMES
        assert not system.store.outbox.count("status = 'failed' AND error NOT LIKE '550%'")
        assert all(
            system.seen[each] for each in ("reminder", "digest", "notice", "host", "restart")
        )
        for game in digested:
            hers = [
                e.event
                for e in system.table(game).entries()
                if isinstance(e.event, MovePlayed) and e.event.player == "red"
            ]
            assert {move.via for move in hers} == {"link"}
        print(
            dict(statuses),
            {
                kind: system.seen[kind]
                for kind in ("turn", "reminder", "digest", "notice", "restart")
            },
        )
