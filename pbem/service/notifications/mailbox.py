"""Whether replies may lie unread in an IMAP mailbox. While they may, nobody is late."""

from pbem.service.copies import SKIP_READ_MAIL
from pbem.service.notifications.host_kinds import MAILBOX_TROUBLE, MailboxMail
from pbem.service.services import DAY, Services

_READ_AT = "mailbox-read"  # 0 while it cannot be read; absent if there is no mailbox to read
_TOLD = "mailbox-trouble-told"
_FRESH_SECONDS, _NOTE_SECONDS = 60, 20
_MAILS_A_DAY = 4


def replies_may_wait(services: Services) -> bool:
    """True after a start, a sleep or a jump of the clock too, until the mailbox has been read."""
    read_at = services.store.meta.value(_READ_AT)
    return read_at is not None and abs(services.now() - int(read_at)) > _FRESH_SECONDS


def note_unread(services: Services) -> None:
    services.store.meta.put(_READ_AT, "0")


def note_read(services: Services, began: int) -> None:
    """Everything has been read that arrived before `began`."""
    meta = services.store.meta
    is_recent = 0 <= began - int(meta.value(_READ_AT) or 0) < _NOTE_SECONDS
    if not is_recent:
        with services.store.transaction():
            meta.put(_READ_AT, str(began))
            _clear_trouble(services)


def last_uid(services: Services, place: str, validity: int) -> int | None:
    """The result is None on a first start, and when the server has numbered its mail anew."""
    noted, _, uid = (services.store.meta.value(f"imap-place:{place}") or "").partition(" ")
    return int(uid) if noted == str(validity) else None


def note_last_uid(services: Services, place: str, validity: int, uid: int) -> None:
    services.store.meta.put(f"imap-place:{place}", f"{validity} {uid}")


def must_skip_read_mail(services: Services) -> bool:
    """After a restore, a mail's flag is all that tells whether the lost store dealt with it."""
    return bool(services.store.meta.value(SKIP_READ_MAIL))


def stop_skipping_read_mail(services: Services) -> None:
    with services.store.transaction():
        services.store.meta.remove(SKIP_READ_MAIL)


def note_trouble(services: Services, text: str) -> None:
    with services.store.transaction():
        note_unread(services)
        services.store.meta.put(MAILBOX_TROUBLE, text)
        if services.claim_once(_TOLD, DAY) and services.consume_quota("mailbox", _MAILS_A_DAY, DAY):
            services.enqueue(MailboxMail(), None)


def note_no_mailbox(services: Services) -> None:
    with services.store.transaction():
        services.store.meta.remove(_READ_AT)
        _clear_trouble(services)


def _clear_trouble(services: Services) -> None:
    if services.store.meta.value(MAILBOX_TROUBLE):
        services.store.meta.remove(MAILBOX_TROUBLE)
        services.store.counters.remove(_TOLD)
        services.store.outbox.drop_unsent_saying(MailboxMail().as_json())  # a laptop was offline
