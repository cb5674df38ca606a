"""Whether the links in our mail lead to this server."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import HTTPSHandler, OpenerDirector, ProxyHandler, build_opener

from pbem.mail.doctor.findings import Finding
from pbem.mail.endpoint import Endpoint, is_loopback
from pbem.mail.tls import tls_context
from pbem.present.links import Links
from pbem.present.words import words_in
from pbem.service.services import Services
from pbem.store.people import Person
from pbem.store.store import new_id
from pbem.translator import Translator

_TIMEOUT = 10
_ok = partial(Finding, "ok", "Links")
_note = partial(Finding, "note", "Links")
_fix = partial(Finding, "FIX", "Links", settings="PBEM_BASE_URL")


def check_links(services: Services, links: Links, is_set: bool, smtp: Endpoint | None) -> Finding:
    base, words = links.base, words_in(services.language)
    try:
        fault = _fault(words, services, links)
    except (OSError, HTTPException, UnicodeError) as error:
        if not (is_set or smtp):
            return _note(words._("Not tried, as the server is not running at {url}.", url=base))
        fault = words._(
            "{url} does not answer ({cause}). Start the server, or correct its public address.",
            url=base,
            cause=error.reason if isinstance(error, URLError) else error,
        )
    if fault:
        return _fix(fault)
    if smtp and _is_local(base):  # a mail server on this machine may be part of a trial
        text = words._(
            "{url} reaches this server, but only from this machine. "
            "Give a public address that your friends can open.",
            url=base,
        )
        return _note(text) if is_loopback(smtp.host) else _fix(text)
    return _ok(words._("{url} reaches this server.", url=base))


def _fault(words: Translator, services: Services, links: Links) -> str | None:
    """Only this server opens a link exactly as long as its person is in this store.

    The host's link would prove as much, but would hand the key to whoever has a mistyped address.
    """
    with _passing_person(services) as person:
        link = links.personal("unsubscribe", person)
        status, landed = _visit(link)
    if status >= 500:
        return words._(
            "{url} answers {status}. Start the server, and point the web proxy at its port.",
            url=links.base,
            status=status,
        )
    if status != 200 or _visit(link)[0] == 200:
        return words._(
            "{url} leads to another server than this one. Correct the public address or the web "
            "proxy, and run the doctor with the server's own settings.",
            url=links.base,
        )
    if landed != link:
        return words._(
            "{url} redirects, which breaks one-click unsubscribe. "
            "Change the public address to {target}",
            url=links.base,
            target=landed.removesuffix(link.removeprefix(links.base)),
        )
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
    return build_opener(
        ProxyHandler({} if _is_local(url) else None), HTTPSHandler(context=tls_context())
    )


def _is_local(url: str) -> bool:
    return is_loopback(urlsplit(url).hostname or "")
