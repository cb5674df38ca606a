"""The buttons on the game page, other than Play."""

from collections.abc import Callable

from flask import Blueprint, Response, abort, request

from pbem.present.names import game_title
from pbem.service.games import pace, proposals, talk
from pbem.service.games.actions import possible
from pbem.service.games.regrouping import fill_declined_seat, rematch, start_as_we_are
from pbem.service.games.seats import BOT, Guest
from pbem.service.games.starting import replace_player
from pbem.service.games.table import Table
from pbem.service.people.tokens import TABLE, seat_token
from pbem.service.problems import require
from pbem.store.seats import Seat
from pbem.web.context import field, page, redirect_to, services, words
from pbem.web.forms.asking import ask_first, require_as_shown
from pbem.web.forms.state import about
from pbem.web.viewer import Viewer, lock_for_viewer, viewer_of

blueprint = Blueprint("table", __name__, url_prefix="/t/<key>")

Action = Callable[[Table, Seat], object]


def _propose(table: Table, seat: Seat) -> None:
    outcome = field("outcome")
    if outcome in ("end", "score"):
        if len(table.players) == 1:  # nobody else is asked, so it ends at once
            _ask_to_end(table)
        proposals.propose(table, seat, None, scored=outcome == "score")
    else:
        proposals.propose(table, seat, _successor())


def _successor() -> Guest:
    guests = {"bot": BOT, "person": Guest(field("name"), field("email"))}
    return guests.get(field("outcome")) or abort(400)


def _agree(table: Table, seat: Seat) -> None:
    proposals.check_agreement(table, seat, field("proposal"))
    _ask_to_end(table)
    proposals.agree(table, seat, field("proposal"))


def _ask_to_end(table: Table) -> None:
    ask_first(
        words()._("End {game}?", game=game_title(table.row.id)),
        words()._("Once everyone has agreed, the game cannot go on."),
        yes=words()._("End the game"),
    )


def _may_name(at: Viewer) -> bool:
    """A link may have been forwarded, so bringing in a person needs the cookie."""
    return at.signed_in if field("outcome") == "person" else at.may_act


def _say(table: Table, seat: Seat) -> None:
    with about("text"):
        talk.say(table, seat, field("text"))


def _keep_notes(table: Table, seat: Seat) -> None:
    with about("notes"):
        talk.keep_notes(table, seat, field("notes"))


def _unshare(table: Table, seat: Seat) -> None:
    require_as_shown(table.row.share)
    talk.share(table, False)


def _about_this_turn(do: Action) -> Action:
    def checked(table: Table, seat: Seat) -> object:
        require_as_shown(table.row.version)
        return do(table, seat)

    return checked


# What each button does, and what its key must allow.
_ACTIONS: dict[str, tuple[Action, Callable[[Viewer], bool]]] = {
    "fresh": (pace.mail_again, lambda at: True),
    "say": (_say, lambda at: at.may_act),
    "poke": (_about_this_turn(pace.poke), lambda at: at.may_act),
    "more-time": (_about_this_turn(pace.give_more_time), lambda at: at.may_act),
    "propose": (_about_this_turn(_propose), _may_name),
    "agree": (_agree, lambda at: at.may_act),
    "object": (
        lambda table, seat: proposals.object_to_proposal(table, seat, request.form.get("proposal")),
        lambda at: at.may_act,
    ),
    "fill-seat": (lambda table, seat: fill_declined_seat(table, seat, _successor()), _may_name),
    "share": (lambda table, _: talk.share(table, True), lambda at: at.may_act),
    "unshare": (_unshare, lambda at: at.may_act),
    "snooze": (pace.snooze, lambda at: at.is_private),
    "notes": (_keep_notes, lambda at: at.is_private),
}
_ANCHORS = {"say": "talk", "notes": "talk", "share": "about", "unshare": "about"}


@blueprint.post("/<action>")
def act(key: str, action: str) -> Response:
    do, allowed = _ACTIONS.get(action) or abort(404)
    with lock_for_viewer(key) as (at, seat):
        require(allowed(at), "link-is-old")
        keep_edited_notes(at, seat)
        mail_goes = do(at.table, seat)
    if isinstance(mail_goes, int) and mail_goes > services().now():
        action += "-later"
    kept = {"move": request.values.get("move"), "text": action != "say" and field("text")}
    return redirect_to(
        "game.show",
        key=key,
        done=action,
        _anchor=_ANCHORS.get(action),
        **{name: text for name, text in kept.items() if text},
    )


def keep_edited_notes(at: Viewer, seat: Seat) -> None:
    """Notes share their form with Play and Say. Untouched ones must not undo another tab's."""
    if at.is_private and field("notes") != request.form.get("notes-shown", field("notes")):
        _keep_notes(at.table, seat)


@blueprint.get("/<action>")
def confirm(key: str, action: str) -> Response:
    """Only the snooze is linked from mail. The others are reached from a refused post."""
    at = viewer_of(key)
    if action == "snooze" and at.prompt and at.seat and action in possible(at.table, at.seat):
        return page("snooze", at=at)
    return redirect_to("game.show", key=key, move=request.args.get("move"))


@blueprint.post("/rematch", defaults={"how": "rematch"})
@blueprint.post("/start-now", defaults={"how": "start-now"})
def play_again(key: str, how: str) -> Response:
    with lock_for_viewer(key) as (at, seat):
        require(at.may_act, "link-is-old")
        again = (rematch if how == "rematch" else start_as_we_are)(at.table, seat)
    new_seat = again.seat_of(seat.person)
    assert at.person and new_seat
    return redirect_to("game.show", key=seat_token(services(), "link", new_seat, at.person, TABLE))


@blueprint.post("/resign")
def resign(key: str) -> Response:
    with lock_for_viewer(key) as (at, seat):
        require(at.signed_in, "link-is-old")
        game = game_title(at.table.row.id)
        ask_first(
            words()._("{name}, resign from {game}?", name=seat.name, game=game),
            words()._("The bot takes your seat for the rest of the game."),
            yes=words()._("Resign"),
        )
        replace_player(at.table, seat, BOT, "resigned")
    return redirect_to("me.show", person_id=seat.person, done="resigned")
