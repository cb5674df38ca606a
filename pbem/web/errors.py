"""Every failure as an answer: JSON for programs, and a page for people."""

import logging

import msgspec
from flask import Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from pbem.present.problems import problem_in_words
from pbem.present.words import Words, words_in
from pbem.service.games.ending import report_damage
from pbem.service.problems import Problem
from pbem.store.application import DamagedGame
from pbem.store.database import StoreUnavailable
from pbem.web.context import page, services, words

logger = logging.getLogger(__name__)

_CODES = {401: "unauthorized", 404: "not_found", 405: "not_allowed", 413: "too_large"}
_PROBLEM_STATUSES = {
    "link-is-old": 403,
    "no-such-game": 404,
    "no-such-mail": 404,
    "not-now": 409,
    "not-playing": 409,
    "too-often": 429,
}


class DeadLink(Exception):
    """Altered, revoked, expired, or from another server."""


def as_json(body: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(body), status, content_type="application/json")


def api_error(status: int, code: str, message: str, **more: object) -> Response:
    return as_json({"error": code, "message": message, **more}, status)


def status_of(problem: Problem) -> int:
    return _PROBLEM_STATUSES.get(problem.cause, 400)


def answer(error: Exception) -> Response:
    for_program = request.path.startswith(("/api/", "/healthz", "/metrics"))
    status, code, message = _describe(words_in("en") if for_program else words(), error)
    if for_program:
        response = api_error(status, code, message)
    else:
        response = page("error", status, message=message, dead_link=isinstance(error, DeadLink))
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(error.valid_methods or ())
    response.headers.update(
        {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}.get(status, {})
    )
    return response


def _describe(words: Words, error: Exception) -> tuple[int, str, str]:
    match error:
        case DeadLink():
            return (
                403,
                "unauthorized",
                words._("This link does not work. It may be cut short, revoked or out of date."),
            )
        case Problem():
            return status_of(error), "malformed", problem_in_words(words, error)
        case StoreUnavailable():
            logger.warning("the store is unavailable: %s", error)
            return (
                503,
                "unavailable",
                words._("The server cannot reach its store just now. Please try again soon."),
            )
        case DamagedGame():
            report_damage(services(), error)
            return 500, "damaged", words._("This game's record is damaged, so it cannot go on.")
        case HTTPException(code=int(status)) if status < 500:
            return status, _CODES.get(status, "malformed"), _http_message(words, error)
    logger.error("%s %s failed", request.method, request.url_rule, exc_info=error)
    return 500, "internal", words._("Something went wrong on the server.")


def _http_message(words: Words, error: HTTPException) -> str:
    if error.code == 413:
        return words._("That is too large. The limit is 64 KiB.")
    if error.code == 404 or (error.code == 405 and not request.path.startswith("/api/")):
        return words._("There is no such page.")
    return str(error.description)  # only a program can cause the others
