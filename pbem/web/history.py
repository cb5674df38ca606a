"""A game's history, replay, review and exports, for players and spectators."""

from flask import Blueprint, Response, abort, request

from pbem.present import exports
from pbem.present.chart import score_chart
from pbem.present.chronicle import stages, via_in_words
from pbem.present.names import full_name, names_at
from pbem.present.replay import replay_step, talk_beside
from pbem.service.games.review import has_review, review_of
from pbem.service.games.timeline import Timeline, timeline_of
from pbem.web.context import redirect_to, title_page, words, zone
from pbem.web.viewer import Viewer, viewer_of

blueprint = Blueprint("history", __name__, url_prefix="/t/<key>")

EVENTS_A_PAGE = 30
_REVIEW_REFRESH_SECONDS = 10


@blueprint.get("/history")
def show(key: str) -> Response:
    at = viewer_of(key)
    timeline = timeline_of(at.table)
    number = request.args.get("after", -1, type=int)
    if 0 <= number < len(timeline.seqs):
        return _step(at, timeline, number)
    newest = at.table.row.version
    last = min(max(request.args.get("upto", newest, type=int), 1), newest)
    first = max(last - EVENTS_A_PAGE + 1, 1)
    return title_page(
        at.table.title,
        "history",
        at=at,
        title=full_name(at.table),
        via=via_in_words,
        stages=stages(words(), at.table, timeline, first, last),
        older=first - 1,
        newer=last < newest and last + EVENTS_A_PAGE,
        names=names_at(words(), at.table),
        scores=timeline.scores,
        has_review=has_review(at.table),
        chart=at.table.title.scores_unfinished and score_chart(timeline.scores),
        addition=at.seat.addition if at.seat else None,
    )


def _step(at: Viewer, timeline: Timeline, number: int) -> Response:
    return title_page(
        at.table.title,
        "history_step",
        at=at,
        title=full_name(at.table),
        via=via_in_words,
        number=number,
        last=len(timeline.seqs) - 1,
        step=replay_step(words(), at.table, timeline, number),
        talk=talk_beside(words(), at.table, timeline, number) if at.seat else [],
    )


@blueprint.get("/review")
def review(key: str) -> Response:
    at = viewer_of(key)
    if not has_review(at.table):
        return redirect_to(".show", key=key)
    found, reviewer = review_of(at.table), at.table.title.reviewer
    assert reviewer
    response = title_page(
        at.table.title,
        "review",
        at=at,
        title=full_name(at.table),
        review=None if found is None else reviewer.view(words(), at.table, found),
    )
    if found is None:
        response.headers["Refresh"] = str(_REVIEW_REFRESH_SECONDS)
    return response


@blueprint.get("/export/<form>")
def export(key: str, form: str) -> Response:
    table = viewer_of(key).table
    media_type = exports.forms_of(table.title).get(form) or abort(404)
    response = Response(exports.export(words(), table, form, zone()), mimetype=media_type)
    response.headers.set(
        "Content-Disposition", "attachment", filename=exports.file_name(table, form)
    )
    return response
