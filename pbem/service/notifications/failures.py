"""What becomes of a mail that is refused or comes back, and of its address."""

from contextlib import suppress

from msgspec import DecodeError

from pbem.service.games.loading import lock_table
from pbem.service.notifications.blame import (
    BARE_SENDER,
    HOSTS_FAULTS,
    are_alike,
    wants_bare_sender,
    without_addresses,
)
from pbem.service.notifications.game_kinds import InvitationMail, TurnMail
from pbem.service.notifications.host_kinds import HostMail, UndeliveredMail
from pbem.service.notifications.kind import Dispatch, kind_of
from pbem.service.notifications.outbox import lock_recipient, release_lease
from pbem.service.people.addresses import address_refused
from pbem.service.people.subscription import resume_mail, stop_mail
from pbem.service.problems import Problem
from pbem.service.services import DAY, HOUR, Services
from pbem.store.application import DamagedGame
from pbem.store.outbox import Fault, Mail
from pbem.store.people import Person

GIVE_UP_AFTER = 5 * DAY
_FIRST_RETRY, _LONGEST_WAIT, _LONGEST_WAIT_FOR_HOST = 5, HOUR, 5 * 60
_TRIES_BEFORE_TELLING = 4  # of a temporary refusal, which may be greylisting


def record_refusal(
    services: Services, dispatch: Dispatch, answer: str, fault: Fault, permanent: bool
) -> bool:
    """Returns whether it is the host's trouble, for which mail waits as long as it takes."""
    mail, now = dispatch.mail, services.now()
    if alike := _refused_alike(services, mail.person, answer, fault):
        fault = "shared"
        _take_back(services, alike, send_again=True)
    is_hosts = fault in HOSTS_FAULTS
    mail.attempts, mail.error, mail.fault = mail.attempts + 1, answer, fault
    is_hopeless = permanent or (mail.attempts > 20 and now - mail.created > GIVE_UP_AFTER)
    with lock_recipient(services, mail.person):
        if is_hosts or not is_hopeless:
            longest = _LONGEST_WAIT_FOR_HOST if is_hosts else _LONGEST_WAIT
            mail.due = now + min(longest, _FIRST_RETRY * 3 ** min(mail.attempts - 1, 9))
            release_lease(services, mail)
            if is_hosts and (permanent or mail.attempts >= _TRIES_BEFORE_TELLING):
                _tell_host(services, fault, answer, None)
        else:
            for each in dispatch.mails:
                each.status, each.error = "failed", answer
                release_lease(services, each)
            if dispatch.person:
                _draw_conclusion(services, dispatch.person, dispatch.address, answer, fault)
    return is_hosts


def record_bounce(
    services: Services, person: Person, address: str, mail: Mail | None, answer: str, fault: Fault
) -> None:
    """`mail` is the one that came back, if that is known. Later mail is not held up."""
    if alike := _refused_alike(services, person.id, answer, fault):
        fault = "shared"
        _take_back(services, alike, send_again=False)
    with lock_recipient(services, person.id):
        if mail:
            _mark_as_bounced(services, mail, answer, fault)
        _draw_conclusion(services, person, address, answer, fault)


def _mark_as_bounced(services: Services, mail: Mail, answer: str, fault: Fault) -> None:
    mail.status, mail.error, mail.fault = "failed", answer, fault
    if fault == "quota" and services.now() - mail.created < GIVE_UP_AFTER:
        mail.status, mail.fault, mail.due = "owed", None, services.now() + HOUR
    if wants_bare_sender(answer):
        services.store.meta.put(BARE_SENDER, "yes")
        if services.claim_once(f"sent-bare:{mail.id}", GIVE_UP_AFTER):
            mail.status, mail.fault, mail.due = "owed", None, services.now()
    release_lease(services, mail)
    if mail.game and mail.prompt and kind_of(mail).starts_a_clock:
        with suppress(DamagedGame), lock_table(services, mail.game) as table:
            if table.aggregate.prompt == mail.prompt:
                table.row.clock.warned_at = None  # the bot plays only for someone who was warned


def _draw_conclusion(
    services: Services, person: Person, address: str, answer: str, fault: Fault
) -> None:
    is_bad = fault in ("address", "likely-address")
    if address != person.email:
        address_refused(services, person.id, address)
    elif is_bad:
        stop_mail(services, person.id, "bounced")
    if not is_bad:
        _tell_host(services, fault, answer, None if fault in HOSTS_FAULTS else person.id)


def _tell_host(services: Services, fault: Fault, answer: str, about: str | None) -> None:
    if services.consume_quota(f"undelivered:{about or fault}", 1, DAY):
        news = UndeliveredMail(fault, without_addresses(answer), about)
        services.store.outbox.drop_unsent_saying(news.as_json())  # yesterday's may still wait
        services.enqueue(news, None)


def _refused_alike(services: Services, reader: str | None, answer: str, fault: Fault) -> list[Mail]:
    """Other readers' mail that shows this refusal to be no one recipient's fault."""
    if fault in ("address", "unwritten", *HOSTS_FAULTS):
        return []
    lately = services.store.outbox.refused_since(services.now() - DAY)
    return [
        each for each in lately if each.person != reader and are_alike(each.error or "", answer)
    ]


def _take_back(services: Services, mails: list[Mail], send_again: bool) -> None:
    """They were blamed on their recipients, before it was known that others fare the same."""
    for seen in (each for each in mails if each.status == "failed" and each.fault != "shared"):
        with lock_recipient(services, seen.person):
            mail = services.store.outbox.get(seen.id, lock=True)
            if mail is None or mail.status != "failed":
                continue
            person = services.store.people.get(mail.person)
            was_stopped = person and person.blocked == "bounced" and mail.fault == "likely-address"
            mail.fault = "shared"
            if send_again:
                mail.status, mail.due = "owed", services.now()
            if person and was_stopped and _is_mailed_afresh(mail):
                mail.status = "dropped"
            services.store.outbox.save(mail)
            if person and was_stopped:
                _resume(services, person)


def _resume(services: Services, person: Person) -> None:
    for mail in filter(_is_mailed_afresh, services.store.outbox.failed_for(person.id)):
        mail.status = "dropped"
        services.store.outbox.save(mail)
    services.store.outbox.drop_unsent_saying(HostMail("bounced", person.id).as_json())
    resume_mail(services, person.id)


def _is_mailed_afresh(mail: Mail) -> bool:
    """When its reader's mail is resumed."""
    with suppress(DecodeError):
        return isinstance(kind_of(mail), InvitationMail | TurnMail)
    return False


def retry(services: Services, mail_id: str) -> None:
    with services.store.transaction():
        mail = services.store.outbox.get(mail_id, lock=True)
        if mail is None or mail.status not in ("failed", "owed"):
            raise Problem("no-such-mail")
        mail.status, mail.due = "owed", services.now()
        services.store.outbox.save(mail)
        services.store.database.after_commit(services.mail_queued.set)


def retry_all(services: Services) -> int:
    """Returns how many mails. Those that are out of date by now are dropped as usual."""
    with services.store.transaction():
        services.store.database.after_commit(services.mail_queued.set)
        return services.store.outbox.retry_all(services.now())


def resume_all(services: Services) -> int:
    """Returns how many addresses. Whoever has unsubscribed stays so."""
    stopped = [each for each in services.store.people.blocked() if each.blocked == "bounced"]
    for person in stopped:
        with lock_recipient(services, person.id):
            _resume(services, person)
    return len(stopped)
