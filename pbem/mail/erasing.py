"""Erases a person from the local mailbox."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from email.message import EmailMessage

from markupsafe import escape
from msgspec import Struct

from pbem.mail.addresses import token_in_message_id
from pbem.mail.reading.marks import defuse
from pbem.mail.sending.maildir import LocalMailbox
from pbem.present.names import game_name, sanitize_name
from pbem.service.services import Services
from pbem.store.people import Person


@contextmanager
def erasing_from(mailbox: LocalMailbox, services: Services, person: Person) -> Iterator[None]:
    """Their own mail goes. Other people's stays, with their name, talk and address blacked out."""
    traces = _traces(services, person)
    games = {seat.game for seat in services.store.seats.of_person(person.id)}
    yield
    titles = [game_name(game) for game in games]
    for key, headers in mailbox.newest():
        token = token_in_message_id(str(headers["Message-ID"]).strip()) or ""
        if (
            person.id in token
            or any(each in token for each in traces.seats)
            or str(headers["To"]) == person.email
        ):
            mailbox.discard(key)
        elif (mail := mailbox.read(key)) and _may_name_them(mail, titles, person):
            _black_out(mail, traces.pattern)
            mailbox.replace(key, mail.as_bytes())


class _Traces(Struct, frozen=True):
    seats: list[str]
    pattern: re.Pattern[str]


def _traces(services: Services, person: Person) -> _Traces:
    store = services.store
    seats = store.seats.of_person(person.id)
    texts = {person.email, *store.aliases.of(person.id), *(seat.name for seat in seats)}
    for seat in seats:
        texts |= {each.text for each in store.remarks.of_game(seat.game) if each.seat == seat.id}
    forms = {
        defuse(str(form)) for text in texts for form in (text, escape(text), sanitize_name(text))
    }
    longest_first = "|".join(map(re.escape, sorted(filter(None, forms), key=len, reverse=True)))
    return _Traces(
        [seat.id for seat in seats], re.compile(rf"(?<![\w/=-])(?:{longest_first})(?![\w-])")
    )


def _may_name_them(mail: EmailMessage, titles: list[str], person: Person) -> bool:
    text = mail.get_body(("plain",))
    content = f"{mail['Subject']} {text.get_content() if text else ''}"
    return any(each in content for each in (*titles, person.email))


def _black_out(mail: EmailMessage, traces: re.Pattern[str]) -> None:
    for part in mail.walk():
        if part.get_content_type() == "text/plain":
            part.set_content(traces.sub("…", part.get_content()))
        elif part.get_content_type() == "text/html":
            html = re.sub(r'<img [^>]*src="cid:[^>]*>', "", part.get_content())
            part.set_content(
                re.sub(r">[^<]+<", lambda text: traces.sub("…", text[0]), html), "html"
            )
        elif part.get_content_type() == "multipart/related":  # the picture shows their name
            part.set_payload([next(part.iter_parts())])
