"""The HTTP API. See docs/api.md."""

from typing import TypeVar

import msgspec
from flask import Blueprint, Response, request
from msgspec import Struct
from werkzeug.exceptions import BadRequest, Unauthorized

from pbem.notation import moves
from pbem.notation.refusals import Refusal
from pbem.notation.writing import write_step
from pbem.present.api_state import creation, listing, table_state
from pbem.present.refusals import explain
from pbem.present.words import words_in
from pbem.service.games.loading import load_table, lock_table
from pbem.service.games.playing import play_move
from pbem.service.games.starting import NewGame, create_game
from pbem.service.games.table import Table
from pbem.service.keys import same
from pbem.service.people.tokens import SeatAccess, api_seat
from pbem.service.problems import Problem, Stale
from pbem.web.context import services, web_parts
from pbem.web.errors import answer, api_error, as_json

blueprint = Blueprint("api", __name__, url_prefix="/api/games")

Body = TypeVar("Body")
_NO_TOKEN = "This needs a valid token, as `Authorization: Bearer TOKEN`."
_GAMES_A_PAGE = 100
_STALE = "That prompt is not open for this seat."


class Preview(Struct):
    move: str


class Play(Struct):
    prompt: str
    move: str


def _token() -> str:
    scheme, _, token = request.headers.get("Authorization", "").strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _is_host() -> bool:
    return same(_token(), services().keys.host_token)


def require_host() -> None:
    if not _is_host():
        raise Unauthorized(_NO_TOKEN)


def _seat_at(table: Table) -> SeatAccess:
    key = api_seat(table, _token())
    if key is None:
        raise Unauthorized(_NO_TOKEN)
    return key


@blueprint.errorhandler(Problem)
def _hide_which_games_exist(problem: Problem) -> Response:
    return answer(Unauthorized(_NO_TOKEN) if problem.cause == "no-such-game" else problem)


def _body(kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.get_data().removeprefix(b"\xef\xbb\xbf"), type=kind)
    except (ValueError, RecursionError) as error:
        raise BadRequest(str(error)) from None


def _refused(key: SeatAccess, refusal: Refusal) -> dict[str, str]:
    words = words_in(services().language_of(key.person))
    return {"error": refusal.code, "message": explain(words, refusal)}


@blueprint.post("")
def new_game() -> Response:
    require_host()
    plan = _body(NewGame)
    return as_json(creation(create_game(services(), plan), plan.start), 201)


@blueprint.get("")
def list_games() -> Response:
    require_host()
    games = services().store.games.after(request.args.get("after", ""), _GAMES_A_PAGE + 1)
    shown, more = games[:_GAMES_A_PAGE], len(games) > _GAMES_A_PAGE
    return as_json(
        {
            "games": [listing(load_table(services(), game)) for game in shown],
            "next": f"{web_parts().links.base}/api/games?after={shown[-1]}" if more else None,
        }
    )


@blueprint.get("/<game>")
def state(game: str) -> Response:
    table = load_table(services(), game)
    return as_json(table_state(table, None if _is_host() else _seat_at(table).seat.colour))


@blueprint.get("/<game>/log")
def log(game: str) -> Response:
    table = load_table(services(), game)
    if not _is_host():
        _seat_at(table)
    return Response(table.log(), content_type="application/jsonl")


@blueprint.post("/<game>/moves")
def move(game: str) -> Response:
    try:
        with lock_table(services(), game) as table:
            key, body = _seat_at(table), _body(Play)
            play_move(table, key.seat, body.prompt, body.move, "api")
    except Stale as stale:
        return api_error(409, "stale", _STALE, **({"played": stale.played} if stale.played else {}))
    except Refusal as refusal:
        return as_json(_refused(key, refusal), 422)
    return as_json(table_state(table, key.seat.colour))


@blueprint.post("/<game>/preview")
def preview(game: str) -> Response:
    table = load_table(services(), game)
    key, text = _seat_at(table), _body(Preview).move
    if not table.prompt_of(key.seat):
        return api_error(409, "stale", "It is not this seat's turn.")
    position = table.aggregate.position
    try:
        draft = moves.draft(position, text)
    except Refusal as refusal:
        return as_json(_refused(key, refusal), 422)
    outcome = moves.attempt(position, text)
    return as_json(
        {
            "state": table_state(table, key.seat.colour, draft.after),
            "next": [write_step(step) for step in moves.continuations(position, draft)],
            "if_played": _refused(key, outcome)
            if isinstance(outcome, Refusal)
            else outcome.notation,
        }
    )
