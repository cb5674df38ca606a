"""The scheduler's jobs go on, whatever the wall clock does."""

from datetime import datetime, timedelta

import pytest
from apscheduler.schedulers import base

from pbem.scheduler import intervals, running
from tests.support.servers import eventually


@pytest.mark.parametrize("jump", [timedelta(hours=-1), timedelta(days=36500)], ids=["back", "on"])
def test_the_tick_goes_on_after_the_clock_jumps(site, monkeypatch, jump):
    class Clock(datetime):
        offset = timedelta()

        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + cls.offset

    ticks = []
    for module in (base, intervals):
        monkeypatch.setattr(module, "datetime", Clock)
    monkeypatch.setattr(running, "TICK_SECONDS", 0.05)
    monkeypatch.setattr(running, "tick", lambda _: ticks.append(True) or [])
    with running.background_work(site.services, site.parts.postman, lambda: None, mails_host=False):
        eventually(lambda: ticks)
        Clock.offset = jump
        ticks.clear()
        eventually(lambda: len(ticks) > 3)
