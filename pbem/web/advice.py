"""The pages for a hint, and for planning the next move."""

from typing import Any

from flask import Blueprint, Response, request

from pbem.actions.actor import Actor
from pbem.actions.performing import is_offered, offered_at_table
from pbem.actions.turn import KeepPlan
from pbem.games.values import IllegalMove
from pbem.present.names import names_at
from pbem.present.problems import problem_in_words
from pbem.service.games import hints, plans
from pbem.service.problems import Problem
from pbem.web.acting import reads
from pbem.web.context import field, page, redirect_to, title_page, words
from pbem.web.viewer import viewer_of

blueprint = Blueprint("advice", __name__, url_prefix="/t/<key>")


@blueprint.get("/hint")
def hint(key: str) -> Response:
    at = viewer_of(key)
    asked = hints.hint_for(at.table, at.seat) if at.seat and at.prompt else None
    if asked is None:
        return redirect_to("game.show", key=at.key)
    game, names = at.table.aggregate.position, names_at(words(), at.table)
    lines = at.table.title.hint(words(), game, names, asked.move) if asked.move else []
    response = title_page(at.table.title, "hint", at=at, move=asked.move, lines=lines)
    if not asked.move:
        response.headers["Refresh"] = "1"
    return response


@blueprint.get("/plan")
def plan(key: str) -> Response:
    at = viewer_of(key)
    if at.seat is None or not is_offered(at.actor, KeepPlan()):
        return redirect_to("game.show", key=at.key)
    if not at.may("plan"):
        return page("sign_in", person_id=at.seat.person, planning=at.seat.id)
    game, kept = plans.position_for(at.table, at.seat), at.seat.plan
    title, planner = at.table.title, plans.planner_of(at.table)
    names, text = names_at(words(), at.table), request.args.get("move", "")
    turn = None if planner.is_conditional else title.turn(words(), game, names, text, None)
    board = turn.board if turn else title.board(words(), game, names, at.seat.colour, None)
    return title_page(
        title,
        "plan",
        at=at,
        kept=kept and (title.spelling(words(), kept.move), planner.terms(words(), kept)),
        board=board,
        can=offered_at_table(at.actor),
        turn=turn,
        **_draft(at.actor, text),
    )


def _draft(actor: Actor, text: str) -> dict[str, Any]:
    table, seat = actor.table, actor.seat
    nothing = {"typed": text, "draft": None, "refusal": ""}
    try:
        draft = plans.preview(table, seat, text) if text.strip() else None
    except IllegalMove as refusal:
        return nothing | {"refusal": refusal.explain(words())}
    except Problem as problem:
        return nothing | {"refusal": problem_in_words(words(), problem)}
    if draft is None:
        return nothing
    return nothing | {
        "draft": draft,
        "shown": KeepPlan(draft.move).shown(actor),
        "story": [plans.planner_of(table).terms(words(), draft)],
    }


@reads(KeepPlan)
def _plan(actor: Actor) -> KeepPlan:
    return KeepPlan(field("planned") or field("move"))
