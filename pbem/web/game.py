"""The game page, and playing a move from it."""

from typing import Any

from flask import Blueprint, Response, request

from pbem.notation.refusals import Refusal
from pbem.present.board.turn import turn_view
from pbem.present.board.view import board_view
from pbem.present.chronicle import as_last_seen, news
from pbem.present.names import game_title, name_of, names_at
from pbem.present.notices import proposal_in_words
from pbem.present.problems import problem_in_words
from pbem.present.status import score_lines, status_line, terms_line
from pbem.service.games.playing import answer_to, play_move
from pbem.service.games.proposals import may_propose
from pbem.service.games.starting import may_rematch
from pbem.service.games.table import Table
from pbem.service.games.talk import remarks, say
from pbem.service.games.timetable import awaited
from pbem.service.problems import Problem, Stale
from pbem.web.context import field, page, redirect_to, services, web_parts, words, zone
from pbem.web.errors import status_of
from pbem.web.viewer import Viewer, lock_for_viewer, viewer_of

blueprint = Blueprint("game", __name__, url_prefix="/t/<key>")


@blueprint.get("")
def show(key: str) -> Response:
    at = viewer_of(key)
    if at.signed_in and not at.linked_prompt and (turn := at.key_to_turn()):
        # Each turn has its own address, so that Back cannot carry a draft into the next one.
        return redirect_to(".show", key=turn, news=1)
    return game_page(at, request.args.get("move", ""))


@blueprint.get("/version")
def version(key: str) -> Response:
    return Response(_version(viewer_of(key).table), content_type="text/plain")


def _version(table: Table) -> str:
    """Changes whenever a waiting player's page would."""
    said = services().store.remarks.count_at(table.row.id)
    return f"{table.row.version}.{said}.{len(table.players)}"


@blueprint.post("")
def submit(key: str) -> Response:
    try:
        with lock_for_viewer(key) as (at, seat):
            say(at.table, seat, field("say"))  # undone if the move is not played
            play_move(at.table, seat, at.detail, field("move"), "link")
    except Stale:
        error = words()._("Nothing was played, as that turn is no longer open.")
        return game_page(viewer_of(key), "", 409, error)
    except Refusal:
        return game_page(viewer_of(key), field("move"), 422, words()._("Nothing was played"))
    except Problem as problem:
        return game_page(
            viewer_of(key), field("move"), status_of(problem), problem_in_words(words(), problem)
        )
    if onward := at.key_to_turn():  # a reroll: the same turn goes on
        return redirect_to(".show", key=onward, news=1)
    return redirect_to(".show", key=seat.id if at.signed_in else key, done="played")


def game_page(at: Viewer, text: str, status_code: int = 200, error: str = "") -> Response:
    table, aggregate = at.table, at.table.aggregate
    return page(
        "game",
        status_code,
        at=at,
        error=error,
        typed=request.values,
        title=game_title(table.row.id),
        status=status_line(words(), table, zone(), at.seat),
        terms=terms_line(words(), aggregate.rules, table.row.pace),
        version=_version(table),
        news=news(words(), table, at.seat),
        played=answer_to(table, at.linked_prompt) if not at.prompt else None,
        scores=score_lines(words(), table) if aggregate.status == "finished" else [],
        seats=[(seat, name_of(words(), seat), table.person(seat)) for seat in table.seats],
        addition=at.seat.addition if at.seat and aggregate.game is None else None,
        **_board(at, text),
        **_company(at),
    )


def _board(at: Viewer, text: str) -> dict[str, Any]:
    game, names = at.table.aggregate.game, names_at(words(), at.table)
    before = as_last_seen(at.table, at.seat)
    if game and at.prompt:
        return {"turn": turn_view(words(), game, names, text, before)}
    you = at.seat.colour if at.seat else None
    return {"board": board_view(words(), game, names, you, before)} if game else {}


def _company(at: Viewer) -> dict[str, Any]:
    """What only players see."""
    table, row = at.table, at.table.row
    if at.seat is None:
        return {}
    mover = awaited(table)
    return {
        "talk": [(name_of(words(), table.seat(each.seat)), each) for each in remarks(table)],
        "awaited": name_of(words(), mover) if mover and mover.id != at.seat.id else None,
        "proposal": proposal_in_words(words(), table, row.proposal, zone())
        if row.proposal
        else None,
        "may_propose": may_propose(table, at.seat),
        "may_rematch": may_rematch(table),
        "share_url": web_parts().links.spectator(row.id, row.share) if row.share else None,
    }
