"""The doctor's round, for `pbem doctor` and the host's page."""

from collections.abc import Iterator

from pbem.bootstrap import Parts
from pbem.mail.doctor.findings import Finding
from pbem.mail.doctor.links import check_links
from pbem.mail.doctor.round_trip import RoundTripCheck
from pbem.mail.doctor.store import check_server, check_store, store_finding
from pbem.present.words import words_in
from pbem.store.database import StoreUnavailable
from pbem.store.retirement import Retired


def examine(parts: Parts, wait: float) -> Iterator[Finding]:
    """This raises `Retired`."""
    try:
        yield from _examine(parts, wait)
    except Retired:
        raise
    except StoreUnavailable as error:
        yield store_finding(words_in(parts.settings.language), error)


def _examine(parts: Parts, wait: float) -> Iterator[Finding]:
    settings, dkim, words = parts.settings, parts.dkim, words_in(parts.settings.language)
    if unwell := check_server(words, parts.links.base):
        yield unwell
        return  # the other checks would only fail for the same cause
    yield check_store(parts.services)
    if settings.mail_only:
        yield Finding("ok", "Links", words._("None are needed, as players play by mail alone."))
    else:
        is_set = settings.base_url is not None
        yield check_links(parts.services, parts.links, is_set, settings.smtp_url)
    if dkim:
        from pbem.mail.doctor.dns import dkim_record  # keeps dkimpy out of `pbem serve`

        yield dkim_record(words, dkim)
    round_trip = RoundTripCheck(
        parts.receiver, parts.postman.transport, settings.inbound_url, dkim, wait
    )
    yield from round_trip.findings()
