"""The addresses that go into mail. Each must keep working in every later release."""

from urllib.parse import quote

from pbem.service.people.tokens import PersonPurpose, person_token, seat_token, spectator_token
from pbem.service.services import Services
from pbem.store.people import Person
from pbem.store.seats import Seat


class Links:
    def __init__(
        self, services: Services, base_url: str, only_by_mail_to: str | None = None
    ) -> None:
        self._services = services
        self.base = base_url
        self._only_by_mail_to = only_by_mail_to  # our address, if there is no public one on the web

    def game(self, seat: Seat, person: Person, detail: str) -> str:
        """`detail` is a prompt, or `tokens.TABLE`."""
        return f"{self.base}/t/{seat_token(self._services, 'link', seat, person, detail)}"

    def invitation(self, seat: Seat, person: Person) -> str:
        return f"{self.base}/i/{seat_token(self._services, 'invitation', seat, person)}"

    def spectator(self, game: str, share: str) -> str:
        return f"{self.base}/t/{spectator_token(self._services, game, share)}"

    def personal(self, purpose: PersonPurpose, person: Person, detail: str = "") -> str:
        return f"{self.base}/{purpose}/{person_token(self._services, purpose, person, detail)}"

    def settings(self, person: Person) -> str:
        return f"{self.base}/me/{person.id}"

    def join(self, code: str) -> str:
        if self._only_by_mail_to:
            return (
                f"mailto:{quote(self._only_by_mail_to, safe='@')}?subject=Join%20{code}&body=join"
            )
        return f"{self.base}/join/{code}"

    def host(self) -> str:
        return f"{self.base}/host/{self._services.keys.host_link_token}"


def with_move(link: str, move: str) -> str:
    return f"{link}?move={quote(move, safe='')}"
