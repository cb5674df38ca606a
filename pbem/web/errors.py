"""Every failure as an answer: JSON for programs, and a page for people."""

import logging
from urllib.parse import quote

import msgspec
from flask import Response, g, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from pbem.actions.performing import Unconfirmed
from pbem.present.health import trouble_in_words
from pbem.present.problems import problem_in_words
from pbem.present.status import damage_in_words
from pbem.present.words import words_in
from pbem.service.games.ending import report_damage
from pbem.service.games.loading import load_table
from pbem.service.problems import Cause, Problem
from pbem.store.application import DamagedGame
from pbem.store.database import StoreUnavailable
from pbem.store.people import Person
from pbem.translator import Translator
from pbem.web.acting import AGREED
from pbem.web.context import page, services, words
from pbem.web.forms.returning import form_again
from pbem.web.forms.state import Failure, faulty_field

logger = logging.getLogger(__name__)

_CODES = {401: "unauthorized", 404: "not_found", 405: "not_allowed", 413: "too_large"}
_CAUSES: dict[int, tuple[Cause, ...]] = {
    403: ("link-is-old", "link-used", "request-gone"),
    404: ("no-such-game", "no-such-mail"),
    409: (
        *("not-now", "not-playing", "game-over", "not-your-turn", "nobody-awaited"),
        *("nobody-declined", "is-away", "too-late-to-snooze", "not-overdue"),
        *("proposal-open", "proposal-changed", "object-by-moving"),
        *("changed", "plan-played", "no-plan", "no-undo"),
    ),
    429: ("too-often",),
}
_PROBLEM_STATUSES = {cause: status for status, causes in _CAUSES.items() for cause in causes}


class DeadLink(Exception):
    """Altered, revoked, expired, or from another server."""


class SeatHandedOn(DeadLink):
    """The link is sound, but its reader has left that seat."""


class SignInNeeded(Exception):
    """The address is one that only works in a browser where this person is signed in."""

    def __init__(self, person: Person) -> None:
        self.person = person


def as_json(body: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(body), status, content_type="application/json")


def api_error(status: int, code: str, message: str, **more: object) -> Response:
    return as_json({"error": code, "message": message, **more}, status)


def answer(error: Exception) -> Response:
    for_program = request.path.startswith(("/api/", "/healthz", "/metrics"))
    if isinstance(error, Unconfirmed):
        asked = error.action.confirmation(words(), error.actor)
        fields = {**request.form, "shown": error.shown, AGREED: "yes"}
        return page("question", asked=asked, fields=fields)
    if isinstance(error, SignInNeeded):
        g.failure = None  # a form that is sent again from the history may hold their notes
        return page("sign_in", 403, person_id=error.person.id)
    if isinstance(error, MethodNotAllowed) and request.method == "GET" and not for_program:
        return _one_level_up()
    status, code, message = _describe(words_in("en") if for_program else words(), error)
    response = api_error(status, code, message) if for_program else _page(error, status, message)
    response.status_code = status
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(error.valid_methods or ())
    response.headers.update(
        {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}.get(status, {})
    )
    return response


def _one_level_up() -> Response:
    """From an address that only takes a form, to that form's page."""
    above = request.script_root + request.path.rpartition("/")[0]
    return Response(status=303, headers={"Location": quote(above) or "/"})


def _page(error: Exception, status: int, message: str) -> Response:
    """The form that failed, with its error, or else a page that offers a way on."""
    too_large = (request.content_length or 0) > (request.max_content_length or 0)
    typed = {} if too_large or status == 413 else request.form.to_dict()
    if request.method == "POST" and isinstance(error, Problem):
        try:
            if again := form_again(Failure(message, typed, faulty_field(error))):
                return again
        except (Problem, DeadLink, SignInNeeded, DamagedGame, StoreUnavailable):
            pass  # the form's page is gone too
    g.failure = Failure(message, typed)
    return page("error", dead_link=isinstance(error, DeadLink), again=status == 503 and typed)


def _describe(words: Translator, error: Exception) -> tuple[int, str, str]:
    match error:
        case SeatHandedOn():
            return (
                403,
                "unauthorized",
                words._(
                    "This link no longer works, as its seat has been handed on. "
                    "Sign in to see your games, also those that you have left."
                ),
            )
        case DeadLink():
            return (
                403,
                "unauthorized",
                words._("This link does not work. It may be cut short, revoked or out of date."),
            )
        case Problem():
            return (
                _PROBLEM_STATUSES.get(error.cause, 400),
                "malformed",
                problem_in_words(words, error),
            )
        case StoreUnavailable() if "host_link_token" in g:
            return 503, "unavailable", " ".join(trouble_in_words(words, error.trouble))
        case StoreUnavailable():
            logger.warning("the store is unavailable: %s", error)
            return (
                503,
                "unavailable",
                words._("The server cannot reach its store just now. Please try again soon."),
            )
        case DamagedGame():
            report_damage(services(), error)
            return 500, "damaged", damage_in_words(words, load_table(services(), error.game))
        case HTTPException(code=int(status)) if status < 500:
            return status, _CODES.get(status, "malformed"), _http_message(words, error)
    logger.error("%s %s failed", request.method, request.url_rule, exc_info=error)
    return 500, "internal", words._("Something went wrong on the server.")


def _http_message(words: Translator, error: HTTPException) -> str:
    if error.code == 413:
        return words._("That is too large. The limit is 64 KiB.")
    if error.code == 404 or (error.code == 405 and not request.path.startswith("/api/")):
        return words._("There is no such page.")
    return str(error.description)  # only a program can cause the others
