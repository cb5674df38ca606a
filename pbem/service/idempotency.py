"""Lets a request that is sent twice be acted on once. The second gets the first one's answer."""

import time
from contextlib import suppress

from pbem.service.services import Services
from pbem.store.database import StoreUnavailable
from pbem.store.idempotency import IdempotencyRecord
from pbem.store.store import new_id

_REMEMBERED = 600  # seconds
_LEASE = 15  # real seconds after which another process's unanswered request counts as lost
_PAUSE, _MOST_PAUSES = 0.05, 400
_THIS_PROCESS = new_id()
_at_work: set[str] = set()  # the holders of this process that have not finished


def begin(services: Services, key: str) -> IdempotencyRecord:
    """Gives the record with its answer, or else without one: then the caller must `finish` it."""
    records = services.store.idempotency_records
    for _ in range(_MOST_PAUSES):
        earlier = records.get(key)
        if earlier and earlier.answer:
            return earlier
        if earlier is None or _is_abandoned(earlier):
            holder, expires = _THIS_PROCESS + new_id(), services.now() + _REMEMBERED
            record = IdempotencyRecord(key, expires, None, holder, int(time.time()))
            _at_work.add(holder)
            is_ours = False
            try:
                is_ours = records.claim(record, earlier.holder if earlier else "")
            finally:
                if not is_ours:
                    _at_work.discard(holder)
            if is_ours:
                return record
        time.sleep(_PAUSE)
    raise StoreUnavailable("the same form is still being acted on")


def _is_abandoned(record: IdempotencyRecord) -> bool:
    """A store that fails leaves the record behind, and so does a process that dies."""
    if record.holder.startswith(_THIS_PROCESS):
        return record.holder not in _at_work
    return abs(time.time() - record.began) > _LEASE


def finish(services: Services, record: IdempotencyRecord, answer: str | None) -> None:
    """With no answer nothing was done, and the request may be tried again."""
    record.answer = answer
    try:
        with suppress(StoreUnavailable), services.store.transaction():  # what was done stays done
            if answer:
                services.store.idempotency_records.save(record)
            else:
                services.store.idempotency_records.remove(record.id)
    finally:
        _at_work.discard(record.holder)
