"""The pages for a hint, and for planning the next move."""

from typing import Any

from flask import Blueprint, Response, request

from pbem.notation.moves import play
from pbem.notation.refusals import Refusal
from pbem.present.advice import hint_in_words, terms_of
from pbem.present.board.view import board_view
from pbem.present.names import names_at
from pbem.present.notation_help import in_own_words
from pbem.present.problems import problem_in_words
from pbem.present.ready_moves import ready_moves
from pbem.present.refusals import explain
from pbem.present.sentences import tell
from pbem.service.games import hints, plans
from pbem.service.games.actions import possible
from pbem.service.games.table import Table
from pbem.service.problems import Problem, require
from pbem.store.seats import Seat
from pbem.web.context import field, page, redirect_to, words
from pbem.web.viewer import lock_for_viewer, viewer_of

blueprint = Blueprint("advice", __name__, url_prefix="/t/<key>")


@blueprint.post("/hint")
def ask(key: str) -> Response:
    with lock_for_viewer(key) as (at, seat):
        require(at.prompt, "link-is-old")
        hints.ask_for_hint(at.table, seat)
    return redirect_to(".hint", key=key)


@blueprint.get("/hint")
def hint(key: str) -> Response:
    at = viewer_of(key)
    asked = hints.hint_for(at.table, at.seat) if at.seat and at.prompt else None
    if asked is None:
        return redirect_to("game.show", key=key)
    game, names = at.table.aggregate.position, names_at(words(), at.table)
    lines = hint_in_words(words(), game, names, asked.move) if asked.move else []
    response = page("hint", at=at, move=asked.move, lines=lines)
    if not asked.move:
        response.headers["Refresh"] = "1"
    return response


@blueprint.get("/plan")
def plan(key: str) -> Response:
    at = viewer_of(key)
    if at.seat is None or "plan" not in possible(at.table, at.seat):
        return redirect_to("game.show", key=key)
    if not at.signed_in:
        return page("sign_in", person_id=at.seat.person)
    game, kept = plans.position_for(at.table, at.seat), at.seat.plan
    board = board_view(words(), game, names_at(words(), at.table), at.seat.colour)
    return page(
        "plan",
        at=at,
        kept=kept and (in_own_words(words(), kept.move), terms_of(words(), kept.paid, kept.gained)),
        board=board,
        choices=ready_moves(words(), game),
        **_draft(at.table, at.seat, request.args.get("move", "")),
    )


def _draft(table: Table, seat: Seat, text: str) -> dict[str, Any]:
    nothing = {"typed": text, "draft": None, "refusal": ""}
    try:
        draft = plans.preview(table, seat, text) if text.strip() else None
    except Refusal as refusal:
        return nothing | {"refusal": explain(words(), refusal)}
    except Problem as problem:
        return nothing | {"refusal": problem_in_words(words(), problem)}
    if draft is None:
        return nothing
    game = plans.position_for(table, seat)
    story = tell(words(), names_at(words(), table), game.to_move, play(game, text).effects)
    return nothing | {
        "draft": draft,
        "story": [*story, terms_of(words(), draft.paid, draft.gained)],
    }


@blueprint.post("/plan")
def keep(key: str) -> Response:
    with lock_for_viewer(key) as (at, seat):
        require(at.signed_in, "link-is-old")
        if field("action") == "withdraw":
            plans.withdraw_plan(at.table, seat)
        else:
            plans.keep_plan(at.table, seat, field("planned"), field("terms"), "link")
    return redirect_to(".plan", key=key, done=field("action"))
