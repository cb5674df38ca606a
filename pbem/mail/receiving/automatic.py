"""Mail that no person wrote. Only a bounce has any effect."""

from collections.abc import Iterator
from hashlib import sha256

from pbem.mail.addresses import start_of_message_id, token_in_message_id, tokens_in_text
from pbem.mail.reading.bounces import Bounce, read_bounce
from pbem.mail.receiving.outcomes import Outcome
from pbem.service.keys import same
from pbem.service.notifications.blame import classify_smtp_failure
from pbem.service.notifications.failures import record_bounce
from pbem.service.notifications.incoming import last_sent_to, taking_mail
from pbem.service.people.lookup import find_person
from pbem.service.people.reply_tokens import bounce_token, holder_of
from pbem.service.services import Services
from pbem.store.outbox import Mail
from pbem.store.people import Person
from pbem.store.store import ID_LENGTH


def take_automatic(
    services: Services, raw: bytes, bounced: Person | None, tokens: list[str]
) -> Outcome:
    bounce = read_bounce(raw)
    if bounce is None or not bounce.permanent:
        return "automatic"
    found = (bounced, bounced.email) if bounced else next(_readers(services, bounce, tokens), None)
    if found is None:
        return "automatic"
    person, address = found
    answer = bounce.reason if bounce.status in bounce.reason else f"{bounce.reason} {bounce.status}"
    fault = classify_smtp_failure(answer, permanent=True, about_recipient=True)
    with taking_mail(services, sha256(raw).hexdigest()) as is_new:
        if not is_new:
            return "duplicate"
        record_bounce(services, person, address, _mail(services, person, bounce), answer, fault)
    return "bounce"


def _readers(services: Services, bounce: Bounce, tokens: list[str]) -> Iterator[tuple[Person, str]]:
    """For when our envelope sender was replaced, or names an address that is not yet confirmed."""
    in_ids = filter(None, map(token_in_message_id, bounce.message_ids))
    for token in (*tokens, *in_ids, *tokens_in_text(bounce.subject)):
        if holder := holder_of(services, token):
            if holder.email in bounce.recipients:
                yield holder, holder.email
        elif person := find_person(services, token[1 : 1 + ID_LENGTH]):
            for address in bounce.recipients:
                if same(token, bounce_token(services, person.id, address)):
                    yield person, address


def _mail(services: Services, person: Person, bounce: Bounce) -> Mail | None:
    """The one whose Message-ID it quotes; failing that, the latest."""
    sent = last_sent_to(services, person.id)
    quoted = " ".join(bounce.message_ids)
    named = (mail for mail in sent if start_of_message_id(mail.id) in quoted)
    return next(named, sent[0] if sent else None)
