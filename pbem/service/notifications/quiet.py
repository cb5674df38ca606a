"""Hours of the day in a reader's own time zone."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from pbem.store.people import Preferences


def local(instant: int, zone: str) -> datetime:
    return datetime.fromtimestamp(instant, ZoneInfo(zone))


def next_hour(hour: int, after: int, zone: str) -> int:
    """The next time that the reader's clock shows this hour, summer time included."""
    today = local(after, zone).date()
    days = (today + timedelta(days=ahead) for ahead in range(3))
    times = (int(datetime.combine(day, time(hour), ZoneInfo(zone)).timestamp()) for day in days)
    return next(each for each in times if each > after)


def is_quiet(preferences: Preferences, instant: int, zone: str) -> bool:
    since_start = (local(instant, zone).hour - preferences.quiet_from) % 24
    return since_start < (preferences.quiet_until - preferences.quiet_from) % 24
