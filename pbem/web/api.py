"""The HTTP API. See docs/api.md."""

from typing import TypeVar

import msgspec
from flask import Blueprint, Response, request
from msgspec import Struct
from werkzeug.exceptions import BadRequest, Unauthorized

from pbem.actions.actor import Actor, Proof
from pbem.actions.host.games import CreateGame
from pbem.actions.performing import perform
from pbem.actions.turn import Play, TakeBack
from pbem.games.values import IllegalMove
from pbem.present.api_state import creation, listing, table_state
from pbem.present.words import words_in
from pbem.service.games.loading import load_table
from pbem.service.games.starting import NewGame
from pbem.service.keys import same
from pbem.service.overview import games_after
from pbem.service.people.tokens import open_seat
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


class Move(Struct):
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


def _player_at(game: str) -> Actor:
    """A seat's token holds every turn of that seat."""
    found = open_seat(services(), "api", _token())
    if found is None or (found.seat.game, found.seat.status) != (game, "seated"):
        raise Unauthorized(_NO_TOKEN)
    return Actor(services(), Proof.TURN, found.person.id, game, found.seat.id, via="api")


@blueprint.errorhandler(Problem)
def _hide_which_games_exist(problem: Problem) -> Response:
    return answer(Unauthorized(_NO_TOKEN) if problem.cause == "no-such-game" else problem)


def _body(kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.get_data().removeprefix(b"\xef\xbb\xbf"), type=kind)
    except (ValueError, RecursionError) as error:
        raise BadRequest(str(error)) from None


def _refused(actor: Actor, refusal: IllegalMove) -> dict[str, str]:
    words = words_in(services().language_of(actor.person))
    return {"error": refusal.code, "message": refusal.explain(words)}


@blueprint.post("")
def new_game() -> Response:
    require_host()
    plan = _body(NewGame)
    (game,) = perform(Actor(services(), Proof.HOST), CreateGame(plan)).games
    return as_json(creation(load_table(services(), game), plan.start), 201)


@blueprint.get("")
def list_games() -> Response:
    require_host()
    games = games_after(services(), request.args.get("after", ""), _GAMES_A_PAGE + 1)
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
    return as_json(
        table_state(table, None if _is_host() else table.seat(_player_at(game).seat_id).colour)
    )


@blueprint.get("/<game>/log")
def log(game: str) -> Response:
    table = load_table(services(), game)
    if not _is_host():
        _player_at(game)
    return Response(table.log(), content_type="application/jsonl")


@blueprint.post("/<game>/moves")
def move(game: str) -> Response:
    actor, body = _player_at(game), _body(Move)
    try:
        perform(actor, Play(body.move, body.prompt))
    except Stale as stale:
        return api_error(409, "stale", _STALE, **({"played": stale.played} if stale.played else {}))
    except IllegalMove as refusal:
        return as_json(_refused(actor, refusal), 422)
    return as_json(table_state(actor.table, actor.seat.colour))


@blueprint.post("/<game>/undo")
def undo(game: str) -> Response:
    actor = _player_at(game)
    outcome = perform(actor, TakeBack(), agreed=True)
    return as_json(table_state(actor.table, actor.seat.colour), 202 if outcome.how else 200)


@blueprint.post("/<game>/preview")
def preview(game: str) -> Response:
    actor, text = _player_at(game), _body(Preview).move
    table = actor.table
    if not table.prompt_of(actor.seat):
        return api_error(409, "stale", "It is not this seat's turn.")
    title, position = table.title, table.aggregate.position
    try:
        after, steps = title.draft(position, text)
    except IllegalMove as refusal:
        return as_json(_refused(actor, refusal), 422)
    try:
        if_played: object = title.preview(position, text).notation
    except IllegalMove as refusal:
        if_played = _refused(actor, refusal)
    state = table_state(table, actor.seat.colour, after)
    return as_json({"state": state, "next": steps, "if_played": if_played})
