"""Erase a person from the store and from the local mailbox."""

from collections.abc import Collection
from email.message import EmailMessage

from pbem.mail.addresses import token_in_message_id
from pbem.mail.sending.maildir import LocalMailbox
from pbem.present.names import game_title
from pbem.service.people.erasure import erase
from pbem.service.people.lookup import known_person
from pbem.service.services import Services
from pbem.store.people import Person


def erase_person(services: Services, mailbox: LocalMailbox, address: str) -> None:
    person = known_person(services, address)
    games = erase(services, person)
    for key, headers in mailbox.newest():
        if _concerns(headers, person, games) or _names_a_game(mailbox.read(key), games):
            mailbox.discard(key)


def _concerns(headers: EmailMessage, person: Person, games: Collection[str]) -> bool:
    """Mail to any address that they have had, about one of their games, or to the host."""
    token = token_in_message_id(str(headers["Message-ID"]).strip()) or ""
    return person.id in token or headers["X-PBEM-Game"] in games or headers["X-PBEM-Kind"] == "host"


def _names_a_game(mail: EmailMessage | None, games: Collection[str]) -> bool:
    """A mail about several games, such as a digest, names them only in its text."""
    text = mail.get_body(("plain",)) if mail else None
    content = text.get_content() if text else ""
    return any(game_title(game) in content for game in games)
