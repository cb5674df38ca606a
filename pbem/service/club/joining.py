"""Joining by the link that the host posts in the club's chat."""

from pbem.service.club.members import enrol
from pbem.service.games.seats import Guest, cleaned, person_for
from pbem.service.keys import same
from pbem.service.notifications.club_kinds import JoinMail, WelcomeMail
from pbem.service.problems import Problem, require
from pbem.service.services import DAY, Services
from pbem.store.club import JoinRequest
from pbem.store.people import Person
from pbem.store.store import new_id

REQUESTS_A_DAY = 50  # for all addresses together
REQUESTS_AN_ADDRESS = 2  # a day
JOIN_CODE = "join-code"


def join_code(services: Services) -> str:
    """Empty while nobody can join."""
    return services.store.meta.value(JOIN_CODE) or ""


def set_joining(services: Services, wanted: bool) -> None:
    services.store.meta.put(JOIN_CODE, (join_code(services) or new_id(16)) if wanted else "")


def is_join_code(services: Services, code: str) -> bool:
    return bool(code) and same(code, join_code(services))


def ask_to_join(services: Services, code: str, guest: Guest) -> None:
    """The answer is the same for a member as for a stranger, and so tells nobody who is in."""
    require(is_join_code(services, code), "request-gone")
    guest = cleaned(guest)
    with services.store.transaction():
        address = services.keys.sign("join", guest.email)
        require(services.consume_quota(f"join:{address}", REQUESTS_AN_ADDRESS, DAY), "too-often")
        require(services.consume_quota("join", REQUESTS_A_DAY, DAY), "too-often")
        language, expires = guest.language or services.language, services.now() + 7 * DAY
        request = JoinRequest(new_id(26), guest.email, guest.name, language, code, expires)
        services.store.join_requests.add(request)
        services.enqueue(JoinMail(request.id, guest.email, language), None)


def join_request(services: Services, request_id: str) -> JoinRequest:
    request = services.store.join_requests.get(request_id)
    if not (
        request and request.expires > services.now() and is_join_code(services, request.invitation)
    ):
        raise Problem("request-gone")
    require(not request.is_used, "already-joined")
    return request


def confirm_joining(services: Services, request_id: str) -> Person:
    """Somebody who is known here already keeps their name and language."""
    store = services.store
    with store.transaction():
        request = join_request(services, request_id)
        store.join_requests.use_up(request.email)
        person = person_for(services, Guest(request.name, request.email, request.language))
        require(person.email == request.email, "email-in-use", email=request.email)
        if store.members.get(person.id) is None:
            enrol(services, Guest(request.name, request.email))
        services.enqueue(WelcomeMail(), person.id)
    return person
