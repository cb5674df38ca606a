"""The buttons on the game page, other than Play."""

from collections.abc import Callable

from flask import Blueprint, Response, abort, request

from pbem.present.problems import problem_in_words
from pbem.service.games import pace, proposals, talk
from pbem.service.games.seats import BOT, Guest
from pbem.service.games.starting import rematch, replace_player
from pbem.service.games.table import Table
from pbem.service.people.tokens import TABLE, seat_token
from pbem.service.problems import Problem, require
from pbem.store.seats import Seat
from pbem.web.context import field, page, redirect_to, services, words
from pbem.web.errors import status_of
from pbem.web.game import game_page
from pbem.web.viewer import Viewer, lock_for_viewer, viewer_of

blueprint = Blueprint("table", __name__, url_prefix="/t/<key>")


def _propose(table: Table, seat: Seat) -> None:
    successors = {"bot": BOT, "person": Guest(field("name"), field("email")), "end": None}
    if field("outcome") not in successors:
        abort(400)
    proposals.propose(table, seat, successors[field("outcome")])


# What each button does, and what its key must allow.
_ACTIONS: dict[str, tuple[Callable[[Table, Seat], None], Callable[[Viewer], bool]]] = {
    "fresh": (pace.mail_again, lambda at: True),
    "say": (lambda table, seat: talk.say(table, seat, field("text")), lambda at: at.may_act),
    "poke": (pace.poke, lambda at: at.may_act),
    "more-time": (pace.give_more_time, lambda at: at.may_act),
    "propose": (_propose, lambda at: at.signed_in if field("outcome") == "person" else at.may_act),
    "object": (proposals.object_to_proposal, lambda at: at.may_act),
    "share": (lambda table, _: talk.share(table, True), lambda at: at.may_act),
    "unshare": (lambda table, _: talk.share(table, False), lambda at: at.may_act),
    "snooze": (pace.snooze, lambda at: at.is_private),
    "notes": (
        lambda table, seat: talk.keep_notes(table, seat, field("notes")),
        lambda at: at.is_private,
    ),
}


@blueprint.post("/<action>")
def act(key: str, action: str) -> Response:
    do, allowed = _ACTIONS.get(action) or abort(404)
    try:
        with lock_for_viewer(key) as (at, seat):
            require(allowed(at), "link-is-old")
            do(at.table, seat)
    except Problem as problem:
        return game_page(viewer_of(key), "", status_of(problem), problem_in_words(words(), problem))
    move, anchor = request.args.get("move") or None, "talk" if action == "say" else None
    return redirect_to("game.show", key=key, done=action, move=move, _anchor=anchor)


@blueprint.get("/<action>")
def confirm(key: str, action: str) -> Response:
    """Only the snooze is linked from mail. The others are reached by reloading a refused post."""
    at = viewer_of(key)
    return (
        page("snooze", at=at)
        if action == "snooze" and at.prompt
        else redirect_to("game.show", key=key)
    )


@blueprint.post("/rematch")
def play_again(key: str) -> Response:
    with lock_for_viewer(key) as (at, seat):
        require(at.may_act, "link-is-old")
        again = rematch(at.table, seat)
    assert at.person
    return redirect_to(
        "game.show", key=seat_token(services(), "link", again.seats[0], at.person, TABLE)
    )


@blueprint.post("/resign")
def resign(key: str) -> Response:
    with lock_for_viewer(key) as (at, seat):
        require(at.signed_in, "link-is-old")
        replace_player(at.table, seat, BOT, "resigned")
    return redirect_to("me.show", person_id=seat.person, done="resigned")
