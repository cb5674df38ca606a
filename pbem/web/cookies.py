"""Being signed in. One browser can hold several people, as in a family or a trial."""

from flask import Response, request

from pbem.service.people.tokens import open_person, person_token
from pbem.service.services import DAY
from pbem.store.people import Person
from pbem.web.context import services, web_parts

_MOST_PEOPLE = 8


def _name() -> str:
    """Browsers share cookies between ports, so each server has a name of its own."""
    return f"pbem-{services().keys.sign('cookie-name', length=6)}"


def signed_in_people() -> list[Person]:
    if request.method == "POST" and request.headers.get("Sec-Fetch-Site") in (
        "cross-site",
        "same-site",
    ):
        return []
    tokens = request.cookies.get(_name(), "").split("_")[:_MOST_PEOPLE]
    return [found[0] for token in tokens if (found := open_person(services(), "cookie", token))]


def is_signed_in(person: Person) -> bool:
    return any(each.id == person.id for each in signed_in_people())


def sign_in(response: Response, person: Person) -> Response:
    return _keep(response, [person, *_others(person)])


def sign_out(response: Response, person: Person) -> Response:
    return _keep(response, _others(person))


def _others(person: Person) -> list[Person]:
    return [each for each in signed_in_people() if each.id != person.id]


def _keep(response: Response, people: list[Person]) -> Response:
    response.set_cookie(
        _name(),
        "_".join(person_token(services(), "cookie", person) for person in people[:_MOST_PEOPLE]),
        max_age=400 * DAY if people else 0,
        secure=web_parts().links.base.startswith("https:"),
        httponly=True,
        samesite="Lax",
    )
    return response
