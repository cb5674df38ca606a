"""Whether a queued mail should go now, later, in a digest, or not at all."""

import time
from contextlib import suppress

from pbem.service.games.loading import load_table
from pbem.service.games.talk import unmailed_talk
from pbem.service.notifications.advice_kinds import PlanPlayedMail
from pbem.service.notifications.game_kinds import NoticeMail
from pbem.service.notifications.kind import Dispatch, Timing, kind_of
from pbem.service.notifications.personal_kinds import DigestMail
from pbem.service.notifications.quiet import is_quiet, local, next_hour
from pbem.service.services import Services
from pbem.store.application import DamagedGame
from pbem.store.outbox import Mail
from pbem.store.people import Person


def route(services: Services, mail: Mail) -> Dispatch | None:
    """If the mail is not to go now, its `status` or `due` is changed to say so."""
    dispatch = _if_still_wanted(services, mail)
    if dispatch is None:
        mail.status = "dropped"
        if mail.role == "digest":
            _enclose_held(services, mail.person)  # which drops them, as it was dropped
    elif (person := dispatch.person) is None:
        return dispatch
    elif isinstance(dispatch.kind, DigestMail):
        return _digest(services, dispatch, person)
    elif person.preferences.digest and dispatch.kind.timing != Timing.AT_ONCE:
        _hold_for_digest(services, mail, person)
    elif _must_wait_for_morning(services, dispatch.kind.timing, person):
        mail.due = _next_morning(services, person)
    else:
        return dispatch
    return None


def _if_still_wanted(services: Services, mail: Mail) -> Dispatch | None:
    kind, person = kind_of(mail), services.store.people.get(mail.person) if mail.person else None
    table = load_table(services, mail.game) if mail.game else None
    dispatch = Dispatch(mail, kind, person, table, kind.address(person, services.host_email) or "")
    if table and mail.seat and not table.row.damaged:
        dispatch.talk = unmailed_talk(table, dispatch.seat)
    return dispatch if dispatch.address and kind.is_wanted(dispatch) else None


def _must_wait_for_morning(services: Services, timing: Timing, person: Person) -> bool:
    if timing == Timing.AT_ONCE:
        return False
    waits = timing == Timing.WAITS_FOR_MORNING or person.preferences.quiet_turns
    return waits and is_quiet(person.preferences, services.now(), services.timezone_of(person))


def _next_morning(services: Services, person: Person) -> int:
    return next_hour(person.preferences.quiet_until, services.now(), services.timezone_of(person))


def _hold_for_digest(services: Services, mail: Mail, person: Person) -> None:
    mail.status = "held"
    due = _next_morning(services, person)
    if not services.store.outbox.has_digest_due(person.id, due):
        services.enqueue(DigestMail(), person.id, role="digest", due=due)


def _digest(services: Services, dispatch: Dispatch, person: Person) -> Dispatch | None:
    mail, now, zone = dispatch.mail, services.now(), services.timezone_of(person)
    midnight = int(local(now, zone).replace(hour=0, minute=0, second=0).timestamp())
    had_one = services.store.outbox.has_digest_gone(person.id, midnight, int(time.time()))
    if had_one or is_quiet(person.preferences, now, zone):
        mail.due = _next_morning(services, person)
        return None
    dispatch.enclosed = _enclose_held(services, person.id)
    if not dispatch.enclosed:
        mail.status = "dropped"
    return dispatch if dispatch.enclosed else None


def _enclose_held(services: Services, person: str | None) -> tuple[Dispatch, ...]:
    """Each is checked again. What is no longer wanted, or is said twice, is dropped."""
    held = services.store.outbox.held_for(person)
    latest: dict[object, Dispatch] = {}
    for mail in held:
        with suppress(DamagedGame):
            if dispatch := _if_still_wanted(services, mail):
                is_news = isinstance(dispatch.kind, NoticeMail | PlanPlayedMail)
                news = mail.content if is_news else type(dispatch.kind)
                latest[mail.seat, news] = dispatch
    for mail in held:
        if not any(each.mail is mail for each in latest.values()):
            mail.status = "dropped"
            services.store.outbox.save(mail)
    return tuple(latest.values())


def expected_at(services: Services, timing: Timing, person: Person | None) -> int:
    """When a mail that is queued now will go, if the mail server takes it."""
    if person is None:
        return services.now()
    in_digest = person.preferences.digest and timing != Timing.AT_ONCE
    waits = in_digest or _must_wait_for_morning(services, timing, person)
    return _next_morning(services, person) if waits else services.now()
