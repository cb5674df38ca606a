"""Choose the words and the headers for a queued mail."""

from dataclasses import dataclass
from datetime import UTC, datetime
from email.headerregistry import Address
from typing import Any

from pbem.log.chain import iso_time
from pbem.mail.addresses import Addresses
from pbem.mail.writing.signing import DkimKey
from pbem.mail.writing.views import MailView, Reader, view_of
from pbem.mail.writing.wire import to_bytes
from pbem.present.links import Links
from pbem.present.status import status_line
from pbem.present.words import words_in
from pbem.service.games.table import turn_mail_id
from pbem.service.notifications.game_kinds import PokeMail, ReminderMail
from pbem.service.notifications.kind import Dispatch
from pbem.service.people.reply_tokens import bounce_token, reply_token
from pbem.service.services import Services


@dataclass(frozen=True)
class Envelope:
    sender: str
    recipient: str
    raw: bytes


@dataclass(frozen=True)
class Composer:
    services: Services
    links: Links
    addresses: Addresses
    takes_replies: bool
    dkim: DkimKey | None
    mail_only: bool = False

    def compose(self, dispatch: Dispatch) -> Envelope:
        services, person = self.services, dispatch.person
        words, zone = words_in(services.language_of(person)), services.timezone_of(person)
        reader = Reader(services, self.links, words, zone, person, may_reply=self.takes_replies)
        view = view_of(dispatch.kind, reader, dispatch)
        if _shows_status(dispatch) and (table := dispatch.game):
            view.status = status_line(words, table, zone, table.seat(dispatch.mail.seat))
        settings_url = self.links.settings(person) if self._is_theirs(dispatch) and person else ""
        raw = to_bytes(words, view, self._headers(dispatch, view), settings_url)
        return Envelope(
            self._return_path(dispatch),
            dispatch.address,
            self.dkim.signed(raw) if self.dkim else raw,
        )

    @staticmethod
    def _is_theirs(dispatch: Dispatch) -> bool:
        """False for an address that has not confirmed itself yet."""
        return dispatch.person is not None and dispatch.person.email == dispatch.address

    def _return_path(self, dispatch: Dispatch) -> str:
        if dispatch.person is None or not self.takes_replies:
            return self.addresses.sender.addr_spec
        return self.addresses.with_token(
            bounce_token(self.services, dispatch.person.id, dispatch.address)
        )

    def _token(self, dispatch: Dispatch) -> str:
        mail, person = dispatch.mail, dispatch.person
        if person and dispatch.game and mail.seat:
            return reply_token(self.services, dispatch.game.seat(mail.seat), person, mail.prompt)
        return bounce_token(self.services, person.id, dispatch.address) if person else ""

    def _headers(self, dispatch: Dispatch, view: MailView) -> dict[str, Any]:
        mail, token = dispatch.mail, self._token(dispatch)
        headers: dict[str, Any] = {
            "From": self.addresses.sender,
            "To": dispatch.address,
            "Subject": (mail.thread and mail.thread.subject) or view.subject,
            "Date": datetime.fromtimestamp(self.services.now(), UTC),
            "Message-ID": self.addresses.message_id(mail.id, token),
            "Auto-Submitted": "auto-replied" if mail.thread else "auto-generated",
            "X-Auto-Response-Suppress": "All",
            "X-PBEM-Kind": view.kind,
            "X-PBEM-Game": mail.game,
            "X-PBEM-Head": view.head,
            "X-PBEM-Bot-At": view.bot_at and iso_time(view.bot_at),
        }
        if references := self._references(dispatch, token):
            headers |= {"In-Reply-To": references[-1], "References": " ".join(references)}
        if self.takes_replies and mail.seat:
            name = self.addresses.sender.display_name
            headers["Reply-To"] = Address(name, addr_spec=self.addresses.with_token(token))
        if dispatch.person and self._is_theirs(dispatch):
            headers["List-Unsubscribe"] = f"<{self.links.personal('unsubscribe', dispatch.person)}>"
            headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        return headers

    def _references(self, dispatch: Dispatch, token: str) -> tuple[str, ...]:
        mail = dispatch.mail
        if isinstance(dispatch.kind, ReminderMail | PokeMail) and mail.seat and mail.prompt:
            return (self.addresses.message_id(turn_mail_id(mail.seat, mail.prompt), token),)
        return mail.thread.references if mail.thread else ()


def _shows_status(dispatch: Dispatch) -> bool:
    table, seat = dispatch.game, dispatch.mail.seat
    if not (table and seat and table.running) or table.row.damaged:
        return False
    return table.seat(seat).status == "seated"
