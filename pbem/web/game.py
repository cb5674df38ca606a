"""The game page."""

from typing import Any

from flask import Blueprint, Response, abort, g, request

from pbem.actions.performing import offered_at_table
from pbem.present.chronicle import as_last_seen, last_seen, news
from pbem.present.league import league_lines
from pbem.present.names import full_name, name_of, names_at
from pbem.present.proposals import proposal_in_words
from pbem.present.status import absence_lines, score_lines, status_line, terms_line
from pbem.service.games.playing import answer_to
from pbem.service.games.review import has_review
from pbem.service.games.table import Table
from pbem.service.games.talk import count_remarks, remarks
from pbem.service.games.timetable import awaited
from pbem.service.overview import longest_waiting
from pbem.store.seats import Remark
from pbem.web.context import redirect_to, services, title_page, web_parts, words, zone
from pbem.web.viewer import Viewer, viewer_of

blueprint = Blueprint("game", __name__, url_prefix="/t/<key>")


_REMARKS_SHOWN = 20


@blueprint.get("")
def show(key: str) -> Response:
    at = viewer_of(key)
    if at.signed_in and not at.linked_prompt and (turn := at.key_to_turn()):
        # Each turn has its own address, so that Back cannot carry a draft into the next one.
        kept = {name: request.args.get(name) for name in ("done", "text")}
        return redirect_to(".show", key=turn, **kept)
    failure = g.get("failure")
    draft = (failure.typed if failure else {}).get("move", request.args.get("move", ""))
    table, aggregate = at.table, at.table.aggregate
    return title_page(
        table.title,
        "game",
        at=at,
        draft=draft or None,
        has_other_address=failure is not None or key != at.key,
        title=full_name(table),
        status=status_line(words(), table, zone(), at.seat),
        terms=terms_line(words(), table.title, aggregate.rules, table.row.pace),
        league=league_lines(words(), table, zone()),
        version=_version(table),
        news=news(words(), table, at.seat),
        played=answer_to(table, at.linked_prompt) if not at.prompt else None,
        scores=score_lines(words(), table) if table.result else [],
        score_notes=table.title.score_notes(words(), aggregate.position) if table.result else [],
        has_review=has_review(table),
        seats=[(seat, name_of(words(), seat), table.person(seat)) for seat in table.seats],
        addition=at.seat.addition if at.seat and aggregate.game is None else None,
        next_game=_next_game(at),
        **_board(at, draft),
        **_talk(at, _REMARKS_SHOWN),
        **_company(at),
    )


@blueprint.get("/talk")
def talk(key: str) -> Response:
    at = viewer_of(key)
    if at.seat is None:
        abort(404)
    return title_page(at.table.title, "talk", at=at, title=full_name(at.table), **_talk(at))


@blueprint.get("/version")
def version(key: str) -> Response:
    return Response(_version(viewer_of(key).table), content_type="text/plain")


def _version(table: Table) -> str:
    """Changes whenever the page would. It takes a few rows, and no replaying or drawing."""
    row = table.row
    game = (row.version, row.clock, row.proposal, row.held, row.rematch, bool(row.share))
    seats = [(seat.id, seat.status, table.away_until(seat)) for seat in table.seats]
    said = count_remarks(table)
    return services().keys.sign("version", game, seats, said, length=12)


def _next_game(at: Viewer) -> tuple[str, str] | None:
    """Gives a seat and its game's name. Only a signed-in page may name a player's other games."""
    is_free = at.signed_in and not at.prompt
    found = longest_waiting(services(), at.person) if at.person and is_free else None
    return (found[1].id, full_name(found[0])) if found and found[1] != at.seat else None


def _board(at: Viewer, draft: str) -> dict[str, Any]:
    game, names = at.table.aggregate.game, names_at(words(), at.table)
    before = as_last_seen(at.table, at.seat)
    title, you = at.table.title, at.seat.colour if at.seat else None
    if game is None:
        return {"turn": None, "board": None}
    if at.prompt:
        turn = title.turn(words(), game, names, draft, before)
        return {"turn": turn, "board": turn.board}
    return {"turn": None, "board": title.board(words(), game, names, you, before)}


def _talk(at: Viewer, most: int | None = None) -> dict[str, Any]:
    """What is new is what was said since the reader last moved or spoke."""
    said = remarks(at.table) if at.seat else []
    named = [(name_of(words(), at.table.seat(each.seat)), each) for each in said]
    seen = last_seen(at.table, at.seat)
    new: list[tuple[str, Remark]] = []
    for name, remark in named:
        if at.seat and remark.seat == at.seat.id:
            new.clear()
        elif remark.after_seq >= seen:
            new.append((name, remark))
    shown = named[-most:] if most else named
    return {"talk": shown, "new_remarks": new, "has_earlier_talk": len(shown) < len(named)}


def _company(at: Viewer) -> dict[str, Any]:
    """What only players see."""
    table, row = at.table, at.table.row
    if at.seat is None:
        return {
            "awaited": None,
            "can": {},
            "absences": absence_lines(words(), table, zone(), None),
        }
    mover = awaited(table)
    return {
        "awaited": name_of(words(), mover) if mover and mover.id != at.seat.id else None,
        "proposal": row.proposal
        and proposal_in_words(words(), table, row.proposal, zone(), at.seat),
        "can": offered_at_table(at.actor),
        "absences": absence_lines(words(), table, zone(), at.seat),
        "share_url": web_parts().links.spectator(row.id, row.share) if row.share else None,
    }
