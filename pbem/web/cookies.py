"""Being signed in. One browser can hold several people, as in a family or a trial."""

from flask import Response, g, request

from pbem.service.people.sign_in import end_session, session_holder, start_session
from pbem.service.services import DAY
from pbem.store.people import Person
from pbem.web.context import services, web_parts
from pbem.web.forms.origin import cookie_name, is_foreign_post

_MOST_PEOPLE = 8


def _sessions() -> dict[str, Person]:
    """By token."""
    keys = services().keys
    # Remembered, as the page that a refused post is answered with is drawn by a GET.
    if g.setdefault("is_foreign_post", is_foreign_post(keys, web_parts().links.base)):
        return {}
    tokens = request.cookies.get(cookie_name(keys), "").split("_")[:_MOST_PEOPLE]
    return {token: person for token in tokens if (person := session_holder(services(), token))}


def signed_in_people() -> list[Person]:
    return list(_sessions().values())


def is_signed_in(person: Person) -> bool:
    return any(each.id == person.id for each in signed_in_people())


def sign_in(response: Response, person: Person) -> Response:
    return _keep(response, [start_session(services(), person), *_end_sessions_of(person)])


def sign_out(response: Response, person: Person) -> Response:
    return _keep(response, _end_sessions_of(person))


def _end_sessions_of(person: Person) -> list[str]:
    """Returns the tokens of the others in this browser."""
    sessions = _sessions()
    for token, holder in sessions.items():
        if holder.id == person.id:
            end_session(services(), person, token)
    return [token for token, holder in sessions.items() if holder.id != person.id]


def _keep(response: Response, tokens: list[str]) -> Response:
    name, path = cookie_name(services().keys), request.script_root or "/"
    if path != "/":
        response.delete_cookie(name)  # version 1.0 set it for the whole host
    response.set_cookie(
        name,
        "_".join(tokens[:_MOST_PEOPLE]),
        max_age=400 * DAY if tokens else 0,
        secure=web_parts().links.base.startswith("https:"),
        path=path,
        httponly=True,
        samesite="Lax",
    )
    return response
