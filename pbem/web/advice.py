"""The pages for a hint, and for planning the next move."""

from typing import Any

from flask import Blueprint, Response, request

from pbem.actions.actor import Actor
from pbem.actions.performing import is_offered, offered_at_table
from pbem.actions.turn import KeepPlan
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
from pbem.service.problems import Problem
from pbem.web.context import page, redirect_to, words
from pbem.web.viewer import viewer_of

blueprint = Blueprint("advice", __name__, url_prefix="/t/<key>")


@blueprint.get("/hint")
def hint(key: str) -> Response:
    at = viewer_of(key)
    asked = hints.hint_for(at.table, at.seat) if at.seat and at.prompt else None
    if asked is None:
        return redirect_to("game.show", key=at.key)
    game, names = at.table.aggregate.position, names_at(words(), at.table)
    lines = hint_in_words(words(), game, names, asked.move) if asked.move else []
    response = page("hint", at=at, move=asked.move, lines=lines)
    if not asked.move:
        response.headers["Refresh"] = "1"
    return response


@blueprint.get("/plan")
def plan(key: str) -> Response:
    at = viewer_of(key)
    if at.seat is None or not is_offered(at.actor, KeepPlan()):
        return redirect_to("game.show", key=at.key)
    if not at.may("plan"):
        return page("sign_in", person_id=at.seat.person)
    game, kept = plans.position_for(at.table, at.seat), at.seat.plan
    board = board_view(words(), game, names_at(words(), at.table), at.seat.colour)
    return page(
        "plan",
        at=at,
        kept=kept and (in_own_words(words(), kept.move), terms_of(words(), kept.paid, kept.gained)),
        board=board,
        can=offered_at_table(at.actor),
        choices=ready_moves(words(), game),
        **_draft(at.actor, request.args.get("move", "")),
    )


def _draft(actor: Actor, text: str) -> dict[str, Any]:
    table, seat = actor.table, actor.seat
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
        "shown": KeepPlan(draft.move).shown(actor),
        "story": [*story, terms_of(words(), draft.paid, draft.gained)],
    }
