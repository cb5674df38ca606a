"""Being signed in. One browser can hold several people, as in a family or a trial."""

from flask import Response, g, request

from pbem.service.people.tokens import open_person, person_token
from pbem.service.services import DAY
from pbem.store.people import Person
from pbem.web.context import services, web_parts
from pbem.web.forms.origin import cookie_name, is_foreign_post

_MOST_PEOPLE = 8


def signed_in_people() -> list[Person]:
    keys = services().keys
    # Remembered, as the page that a refused post is answered with is drawn by a GET.
    if g.setdefault("is_foreign_post", is_foreign_post(keys, web_parts().links.base)):
        return []
    tokens = request.cookies.get(cookie_name(keys), "").split("_")[:_MOST_PEOPLE]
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
    name, path = cookie_name(services().keys), request.script_root or "/"
    if path != "/":
        response.delete_cookie(name)  # version 1.0 set it for the whole host
    response.set_cookie(
        name,
        "_".join(person_token(services(), "cookie", person) for person in people[:_MOST_PEOPLE]),
        max_age=400 * DAY if people else 0,
        secure=web_parts().links.base.startswith("https:"),
        path=path,
        httponly=True,
        samesite="Lax",
    )
    return response
