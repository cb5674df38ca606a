"""A game's history and its exports, for players and spectators."""

from typing import Any

from flask import Blueprint, Response, request

from pbem.present import exports
from pbem.present.board.view import board_view
from pbem.present.chart import score_chart
from pbem.present.chronicle import Stage, history, via_in_words
from pbem.present.names import game_title, names_at
from pbem.web.context import page, words, zone
from pbem.web.viewer import viewer_of

blueprint = Blueprint("history", __name__, url_prefix="/t/<key>")


@blueprint.get("/history")
def show(key: str) -> Response:
    at = viewer_of(key)
    stages = list(history(words(), at.table))
    names = names_at(words(), at.table)
    # The position after each move, the deal being move 0.
    positions: dict[int, Stage] = {}
    for stage in stages:
        if stage.aggregate.game:
            positions.setdefault(stage.aggregate.moves, stage)
    shared: dict[str, Any] = {"at": at, "title": game_title(at.table.row.id), "via": via_in_words}
    if (number := request.args.get("after", type=int)) in positions:
        stage, before = positions[number], positions.get(number - 1)
        board = board_view(
            words(),
            stage.aggregate.position,
            names,
            None,
            before.aggregate.game if before else None,
        )
        return page("history_step", stage=stage, board=board, last=len(positions) - 1, **shared)
    addition = at.seat.addition if at.seat else None
    return page(
        "history",
        stages=stages,
        names=names,
        chart=score_chart(stages),
        addition=addition,
        **shared,
    )


@blueprint.get("/export/<any(log, transcript, csv):form>")
def export(key: str, form: str) -> Response:
    table = viewer_of(key).table
    response = Response(
        exports.export(words(), table, form, zone()), mimetype=exports.MEDIA_TYPES[form]
    )
    response.headers.set(
        "Content-Disposition", "attachment", filename=exports.file_name(table.row.id, form)
    )
    return response
