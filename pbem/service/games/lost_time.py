"""Makes up for a gap in the server's time, so that everybody has as long left as they had before.

An outage, a sleep, a restore and a clock that jumps all look the same from here: the clock now
reads far from what it last read. docs/health.md says which times move.
"""

from contextlib import suppress

from msgspec import Struct, json
from msgspec.structs import replace

from pbem.service.club.open_tables import OFFERED_FOR
from pbem.service.notifications.game_kinds import NoticeMail
from pbem.service.notifications.host_kinds import OutageMail
from pbem.service.notifications.kind import kind_of
from pbem.service.services import DAY, Services
from pbem.store.application import DamagedGame
from pbem.store.games import HELD_FOR, GameRow
from pbem.store.times import StoredTimes

LONG_GAP = DAY
_SET_BACK = "clock-set-back"


class Gap(Struct, frozen=True):
    before: int  # what the clock last read
    now: int

    @property
    def seconds(self) -> int:
        """The length is negative if the clock was set back."""
        return self.now - self.before

    @property
    def is_long(self) -> bool:
        return abs(self.seconds) >= LONG_GAP

    @property
    def shift(self) -> int:
        """Deadlines move by this much. A small step back leaves them, as mails have named them."""
        return self.seconds if self.seconds > 0 or self.is_long else 0

    def shift_since(self, began: int) -> int:
        """Something that began during the gap, as a restored turn does, lost only the rest."""
        return min(self.shift, max(0, self.now - began))


class _SetBack(Struct):
    """The last long step back is remembered until a step forward undoes it."""

    gap: Gap
    moved: list[str]  # the people whose days away went with it


def make_up_for(services: Services, gap: Gap) -> None:
    """Move every stored time that the gap affects. The caller holds the transaction."""
    times = StoredTimes(services.store, gap.now)
    if gap.is_long:
        _move_absences(services, gap)
    if gap.seconds < 0:
        times.set_back_outbox(-gap.seconds)
    times.move_unsent_mail(gap.shift)
    times.move_open_tables(gap.shift, min(gap.before, gap.now), gap.now + OFFERED_FOR)
    notices = times.unsent_mail_mentioning("more-time")
    games, moved_starts = times.lock_running_games(), {}
    for row in games:
        started = row.clock.started
        _move_game(services, row, gap)
        moved_starts[row.id, started] = row.clock.started
        services.store.games.save(row)
    for mail in notices:  # such a notice knows the turn's clock by its start
        notice = kind_of(mail)
        if isinstance(notice, NoticeMail) and notice.topic == "more-time":
            started = moved_starts.get((str(mail.game), notice.number), notice.number)
            services.store.outbox.save(
                replace(mail, content=replace(notice, number=started).as_json())
            )
    times.move_seats(gap.shift)
    if gap.seconds < 0:
        times.set_back_expiries(-gap.seconds)
    if gap.is_long and games:
        services.enqueue(OutageMail(gap.before, gap.now), None)


def _move_game(services: Services, row: GameRow, gap: Gap) -> None:
    clock = row.clock
    is_ahead = clock.started > gap.now

    def moved(deadline: int, shift: int) -> int:
        """One that a step back would make overdue may have been set by the new clock, and stays."""
        stays = shift < 0 and not is_ahead and deadline + shift < gap.now
        return deadline if stays else deadline + shift

    shift = _shift_of_turn(services, row, gap)
    clock.started += shift
    row.waits.since += shift
    if clock.warned_at is not None:
        clock.warned_at = min(clock.warned_at + gap.shift, gap.now)
    if clock.snoozed_until is not None:
        clock.snoozed_until = moved(clock.snoozed_until, gap.shift)
    if row.proposal:
        row.proposal.passes_at = moved(row.proposal.passes_at, gap.shift)
    if row.held and row.held.plays_at:
        row.held.plays_at = gap.now + HELD_FOR
    if row.closes_at:
        row.closes_at = moved(row.closes_at, gap.shift_since(row.created))
    if row.created > gap.now:  # or the step forward again would take it for a game of that gap
        row.created += min(gap.seconds, 0)
    if gap.is_long:
        _warn_again(row, gap)
    # The next tick looks at the game, and works both of these out afresh.
    row.wake_at = gap.now
    if row.bot_at is not None:
        row.bot_at = min(row.bot_at, gap.now)


def _shift_of_turn(services: Services, row: GameRow, gap: Gap) -> int:
    if gap.shift < 0:  # a turn that is not in the future may have opened by the new clock
        return gap.shift if row.clock.started > gap.now else 0
    if row.clock.started > gap.before:  # it opened in the gap, or was given more time
        with suppress(DamagedGame):
            for last in services.store.application.entries(row.id, row.version - 1, row.version):
                if last.at <= min(row.clock.started, gap.now):  # or the log is by another clock
                    return gap.shift_since(last.at)
    return gap.shift


def _warn_again(row: GameRow, gap: Gap) -> None:
    """Repeat the warnings that have gone out, each of which then leaves a whole day.

    Outages do so only once, or on a laptop that is seldom on, that day would never end.
    """
    is_set_back = gap.seconds < 0
    if row.clock.warned_at is not None and (is_set_back or not row.clock.warned_again):
        row.clock.take_back_reminders()
        row.clock.warned_again = True
    if row.last_day_told and (is_set_back or not row.last_day_told_again):
        row.last_day_told, row.last_day_told_again = False, True


def _move_absences(services: Services, gap: Gap) -> None:
    """Days away are dates in somebody's calendar, so only a wrong clock moves them.

    They go back with the clock if they would otherwise not have begun. When a later jump undoes
    that one, they go forward again, and so do those that were begun meanwhile.
    """
    store = services.store
    began = {each.id: each.absence.since for each in store.people.all() if each.absence.since}
    if gap.seconds < 0:
        ahead = [person for person, since in began.items() if since > gap.now]
        store.meta.put(_SET_BACK, json.encode(_SetBack(gap, ahead)).decode())
        _shift_absences(services, ahead, gap.seconds)
    elif noted := store.meta.value(_SET_BACK):
        back = json.decode(noted, type=_SetBack)
        if gap.seconds + back.gap.seconds > -LONG_GAP:
            store.meta.remove(_SET_BACK)
            meanwhile = [person for person, since in began.items() if since >= back.gap.now]
            _shift_absences(services, sorted({*back.moved, *meanwhile}), -back.gap.seconds)


def _shift_absences(services: Services, people: list[str], seconds: int) -> None:
    for key in people:
        if (person := services.store.people.get(key, lock=True)) and person.absence.since:
            person.absence.since += seconds
            person.absence.until += seconds
            services.store.people.save(person)
