"""Mail that no person wrote. Only a bounce has any effect."""

from collections.abc import Iterator
from hashlib import sha256

from pbem.mail.addresses import token_in_message_id
from pbem.mail.reading.bounces import read_bounce
from pbem.mail.receiving.outcomes import Outcome
from pbem.service.people.reply_tokens import open_bounce, open_reply
from pbem.service.people.subscription import stop_mail
from pbem.service.services import DAY, Services
from pbem.store.people import Person

REMEMBER_MAIL = 30 * DAY


def take_automatic(
    services: Services, raw: bytes, bounced: Person | None, tokens: list[str]
) -> Outcome:
    bounce = read_bounce(raw)
    if bounce is None or not bounce.permanent:
        return "automatic"
    if bounced is None:  # the provider has replaced our envelope sender
        quoted = [*tokens, *filter(None, map(token_in_message_id, bounce.message_ids))]
        holders = _holders(services, quoted)
        bounced = next((each for each in holders if each.email in bounce.recipients), None)
    if bounced is None:
        return "automatic"
    with services.store.transaction():
        if not services.is_first(f"seen:{sha256(raw).hexdigest()}", REMEMBER_MAIL):
            return "duplicate"
        stop_mail(services, bounced.id, "bounced")
    return "bounce"


def _holders(services: Services, tokens: list[str]) -> Iterator[Person]:
    for token in tokens:
        key = open_reply(services, token)
        if person := key.person if key else open_bounce(services, token):
            yield person
