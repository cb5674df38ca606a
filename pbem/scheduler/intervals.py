"""Runs jobs at intervals with APScheduler, whatever happens to the wall clock that it goes by."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger


class _AfterPause(BaseTrigger):  # type: ignore[misc]
    """The library's own trigger would list every missed run: six million after a year's jump."""

    def __init__(self, seconds: float) -> None:
        self.pause = timedelta(seconds=seconds)

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return now + self.pause


class IntervalJobs:
    def __init__(self) -> None:
        # By default APScheduler drops a job that is a second late.
        self.scheduler = BackgroundScheduler(
            timezone=UTC, job_defaults={"misfire_grace_time": None}
        )

    def add(self, work: Callable[[], object], seconds: float, at_once: bool = False) -> None:
        first = datetime.now(UTC) + timedelta(seconds=0 if at_once else seconds)
        self.scheduler.add_job(work, _AfterPause(seconds), next_run_time=first)

    def follow_clock(self) -> None:
        """Keep the jobs running after a jump or a sleep. Call this every second or so."""
        for job in self.scheduler.get_jobs():
            now = datetime.now(UTC)
            if job.next_run_time > now + job.trigger.pause:  # the clock was set back
                job.modify(next_run_time=now)
        self.scheduler.wakeup()
