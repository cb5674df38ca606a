"""A form that is sent twice is acted on once, and both presses get the first one's answer."""

import json
from hashlib import sha256

from flask import Response, g, request

from pbem.service import idempotency
from pbem.web.context import needs_store, services
from pbem.web.forms.origin import PAGE_ID


def earlier_answer() -> Response | None:
    """The answer to this very press, if it has had one. If not, the press is now under way."""
    is_form = request.method == "POST" and request.blueprint != "api" and needs_store()
    if not (is_form and PAGE_ID in request.form):
        return None
    sent = json.dumps([request.path, *request.form.items(multi=True)])
    record = idempotency.begin(services(), sha256(sent.encode()).hexdigest())
    if record.answer is None:
        g.press = record
        return None
    g.is_second_press = True
    return Response(status=303, headers=[tuple(each) for each in json.loads(record.answer)])


def is_second_press() -> bool:
    return "is_second_press" in g


def remember(response: Response) -> Response:
    """Only a redirect means that something was done. After any other answer, one may try again."""
    if press := g.pop("press", None):
        kept = [each for each in response.headers if each[0] in ("Location", "Set-Cookie")]
        answer = json.dumps(kept) if response.status_code == 303 else None
        idempotency.finish(services(), press, answer)
    return response
