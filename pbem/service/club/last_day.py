"""A round's last day: the warning, and the end of the games that have not finished."""

from collections.abc import Iterator

from pbem.service.club.forfeits import record_stalling
from pbem.service.games.ending import end_game, report_damage
from pbem.service.games.loading import lock_table
from pbem.service.games.table import Table
from pbem.service.notifications.club_kinds import LastDayMail, OrganiserMail
from pbem.service.notifications.kind import kind_of
from pbem.service.services import DAY, Services
from pbem.store.application import DamagedGame
from pbem.store.pieces import giving_way

LAST_DAY_WARNING = 2 * DAY


def attend_to_last_day(services: Services, season: str) -> Iterator[str]:
    for row in giving_way(services.store.games.running_in(season)):
        is_short = (row.closes_at or 0) - row.created <= LAST_DAY_WARNING
        ahead = 0 if row.last_day_told else DAY if is_short else LAST_DAY_WARNING
        if row.closes_at and row.closes_at - ahead <= services.now():
            try:
                with lock_table(services, row.id) as table:
                    done = list(_warn_or_close(table))
            except DamagedGame as damage:
                report_damage(services, damage)
            else:
                yield from done


def _warn_or_close(table: Table) -> Iterator[str]:
    row, services = table.row, table.services
    if not (table.running and row.closes_at) or row.damaged:
        return
    if not row.last_day_told:
        row.last_day_told = True
        row.closes_at = max(row.closes_at, services.now() + DAY)
        for seat in table.players:
            table.enqueue(LastDayMail(), seat)
        if services.claim_once(f"round-ending:{row.season}:{row.round}", LAST_DAY_WARNING):
            services.enqueue(OrganiserMail(str(row.season), "last-day"), None)
        yield f"game {row.id}: its last day is announced"
    unsent = map(kind_of, services.store.outbox.unsent_about(row.id))
    if row.closes_at <= services.now() and not any(isinstance(k, LastDayMail) for k in unsent):
        record_stalling(table)
        row.out_of_time = True
        # A deal is no score, so a game in which nobody has moved has no winner.
        scored = table.title.scores_unfinished and bool(table.aggregate.last_turns)
        end_game(table, "host", scored=scored)
        yield f"game {row.id}: its round is over"
