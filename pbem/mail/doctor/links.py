"""Whether the links in our mail lead to this server."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import OpenerDirector, ProxyHandler, build_opener

from pbem.mail.doctor.findings import Finding
from pbem.mail.endpoint import Endpoint, is_loopback
from pbem.present.links import Links
from pbem.service.services import Services
from pbem.store.people import Person
from pbem.store.store import new_id

_TIMEOUT = 10
_ok = partial(Finding, "ok", "Links")
_note = partial(Finding, "note", "Links")
_fix = partial(Finding, "FIX", "Links")


def check_links(services: Services, links: Links, is_set: bool, smtp: Endpoint | None) -> Finding:
    base = links.base
    try:
        fault = _fault(services, links)
    except (OSError, HTTPException, UnicodeError) as error:
        if not (is_set or smtp):
            return _note(f"not tried, as `pbem serve` is not running at {base}.")
        cause = error.reason if isinstance(error, URLError) else error
        fault = f"does not answer ({cause}). Start `pbem serve`, or correct PBEM_BASE_URL."
    if fault:
        return _fix(f"{base} {fault}")
    if smtp and _is_local(base):  # a mail server on this machine may be part of a trial
        return (_note if is_loopback(smtp.host) else _fix)(
            f"{base} reaches this server, but only from this machine. "
            "Set PBEM_BASE_URL to an address that your friends can open."
        )
    return _ok(f"{base} reaches this server.")


def _fault(services: Services, links: Links) -> str | None:
    """Only this server opens a link exactly as long as its person is in this store.

    The host's link would prove as much, but would hand the key to whoever has a mistyped address.
    """
    with _passing_person(services) as person:
        link = links.personal("unsubscribe", person)
        status, landed = _visit(link)
    if status >= 500:
        return f"answers {status}. Start `pbem serve`, and point the web proxy at its port."
    if status != 200 or _visit(link)[0] == 200:
        return (
            "leads to another server than this one. Correct PBEM_BASE_URL or the web proxy, "
            "and run doctor with the settings of `pbem serve`."
        )
    if landed != link:
        target = landed.removesuffix(link.removeprefix(links.base))
        return f"redirects, which breaks one-click unsubscribe. Set PBEM_BASE_URL to {target}"
    return None


@contextmanager
def _passing_person(services: Services) -> Iterator[Person]:
    person = Person(new_id(), f"{new_id()}@doctor.invalid")
    with services.store.transaction():
        services.store.people.add(person)
    try:
        yield person
    finally:
        with services.store.transaction():
            services.store.people.remove(person.id)


def _visit(url: str) -> tuple[int, str]:
    """The status, and the address after redirects."""
    try:
        with opener_for(url).open(url, timeout=_TIMEOUT) as answer:
            return answer.status, answer.url
    except HTTPError as error:
        with error:
            return error.code, url


def opener_for(url: str) -> OpenerDirector:
    return build_opener(ProxyHandler({} if _is_local(url) else None))


def _is_local(url: str) -> bool:
    return is_loopback(urlsplit(url).hostname or "")
