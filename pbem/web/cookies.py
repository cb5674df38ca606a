"""Being signed in. One browser can hold several people, as in a family or a trial."""

import re

from flask import Response, g, request

from pbem.service.people.sign_in import end_session, session_holder, start_session
from pbem.service.people.tokens import occupant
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


def signed_out_at(person: Person) -> int | None:
    """When they last signed out of this browser, whose history may hold links of theirs."""
    return _sign_outs().get(person.id)


def _sign_outs() -> dict[str, int]:
    cookie = request.cookies.get(f"{cookie_name(services().keys)}-out", "")
    return {person: int(time) for person, time in re.findall(r"([a-z2-7]+)\.(\d{1,12})", cookie)}


def sign_in(response: Response, person: Person) -> Response:
    _keep_sessions(response, [start_session(services(), person), *_end_sessions_of(person)])
    if person.id in (sign_outs := _sign_outs()):
        del sign_outs[person.id]
        _keep_sign_outs(response, sign_outs)
    return response


def sign_out(response: Response, person: Person) -> Response:
    _keep_sessions(response, _end_sessions_of(person))
    _keep_sign_outs(response, {person.id: services().now(), **_sign_outs()})
    return response


def note_planning(response: Response, seat: str) -> Response:
    """Remembers the seat whose plan they are signing in for, or else forgets it."""
    _set(response, f"{cookie_name(services().keys)}-plan", re.findall("[a-z2-7]+", seat), True)
    return response


def seat_being_planned(person: Person) -> str | None:
    seat = request.cookies.get(f"{cookie_name(services().keys)}-plan", "")
    found = occupant(services(), seat, "") if seat else None
    return seat if found and found.person.id == person.id else None


def _end_sessions_of(person: Person) -> list[str]:
    """Returns the tokens of the others in this browser."""
    sessions = _sessions()
    for token, holder in sessions.items():
        if holder.id == person.id:
            end_session(services(), person, token)
    return [token for token, holder in sessions.items() if holder.id != person.id]


def _keep_sessions(response: Response, tokens: list[str]) -> None:
    _set(response, cookie_name(services().keys), tokens, httponly=True)


def _keep_sign_outs(response: Response, sign_outs: dict[str, int]) -> None:
    """Scripts can read it, so that a page that the browser has kept can tell that it is stale."""
    entries = [f"{person}.{time}" for person, time in sign_outs.items()]
    _set(response, f"{cookie_name(services().keys)}-out", entries, httponly=False)


def _set(response: Response, name: str, entries: list[str], httponly: bool) -> None:
    response.set_cookie(
        name,
        "_".join(entries[:_MOST_PEOPLE]),
        max_age=400 * DAY if entries else 0,
        secure=web_parts().links.base.startswith("https:"),
        path=request.script_root or "/",
        httponly=httponly,
        samesite="Lax",
    )
