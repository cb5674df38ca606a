"""A form that is sent twice is acted on once, and both presses get the first one's answer."""

import json
import time
from contextlib import suppress
from hashlib import sha256

from flask import Response, g, request

from pbem.store.database import StoreUnavailable
from pbem.store.idempotency import IdempotencyRecord
from pbem.web.context import services
from pbem.web.forms.origin import PAGE_ID

_REMEMBERED = 600  # seconds
_PAUSE, _MOST_PAUSES = 0.05, 200


def earlier_answer() -> Response | None:
    """The answer to this very press, if it has had one. If not, the press is now under way."""
    if request.method != "POST" or request.blueprint == "api" or PAGE_ID not in request.form:
        return None
    sent = json.dumps([request.path, *request.form.items(multi=True)])
    key, presses = sha256(sent.encode()).hexdigest(), services().store.idempotency_records
    for _ in range(_MOST_PAUSES):
        press, expires = presses.get(key), services().now() + _REMEMBERED
        if press is None and presses.begin(key, expires):
            g.press = IdempotencyRecord(key, expires)
            return None
        if press and press.answer:
            g.is_second_press = True
            return Response(status=303, headers=[tuple(each) for each in json.loads(press.answer)])
        time.sleep(_PAUSE)
    raise StoreUnavailable("the same form is still being acted on")


def is_second_press() -> bool:
    return "is_second_press" in g


def remember(response: Response) -> Response:
    """Only a redirect means that something was done. After any other answer, one may try again."""
    if press := g.pop("press", None):
        store = services().store
        kept = [each for each in response.headers if each[0] in ("Location", "Set-Cookie")]
        press.answer = json.dumps(kept)
        with suppress(StoreUnavailable), store.transaction():  # what was done stays done
            if response.status_code == 303:
                store.idempotency_records.save(press)
            else:
                store.idempotency_records.remove(press.id)
    return response
