"""A provider that takes only so many mails a day, or none for a while."""

from contextlib import suppress

import pytest

from pbem.mail.sending.transport import ServerTrouble
from pbem.service.games.timetable import timetable_of
from pbem.service.services import DAY
from tests.support.harness import Letter
from tests.support.league import begin, flat
from tests.support.servers import MailServer


class Limited(MailServer):
    def __init__(self):
        super().__init__()
        self.allowance, self.letters = 0, []

    async def handle_DATA(self, server, session, envelope):
        if self.allowance == 0:
            return "550 5.4.5 Daily user sending limit exceeded"
        if (letter := Letter(envelope.content)).kind != "host":
            self.allowance -= 1
            self.letters.append(letter)
        return "250 OK"


@pytest.fixture
def provider(system):
    with Limited() as server:
        system.restart(PBEM_SMTP_URL=server.url)
        yield server


def next_day(system, provider, allowance, hours=24):
    provider.allowance = allowance
    for step in (hours, 0.01, 0.1):
        with suppress(ServerTrouble):
            system.mail(step)


def test_no_reminder_overtakes_a_first_invitation_and_none_lapses_unsent(system, provider):
    begin(system, members=8, vouched=False, days=None, table_size=2)
    next_day(system, provider, 2, hours=0)
    for _ in range(3):
        next_day(system, provider, 2)
    assert [each.kind for each in provider.letters] == ["invitation"] * 8
    last = provider.letters[-1]
    table = system.table(last["X-PBEM-Game"])
    (seat,) = (each for each in table.all_seats if each.name.lower() == last.to.split("@")[0])
    assert (seat.forfeit, seat.since > system.now - DAY) == (None, True)


def test_a_turns_time_starts_when_its_mail_has_left(system, provider):
    game = system.new_game()
    next_day(system, provider, 0, hours=0)
    next_day(system, provider, 0, hours=48)
    provider.allowance = 9
    system.now += 2 * DAY
    system.now -= system.now % 3600
    system.mail()
    (turn,) = provider.letters
    assert "Deadline for your move: Tue 12 Jan 2027, 12:00" in flat(turn)
    assert timetable_of(system.table(game)).deadline == system.now + 3 * DAY
    system.mail(hours=24)
    assert [each.kind for each in provider.letters] == ["turn", "reminder"]
