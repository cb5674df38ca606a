"""The buttons of a game's page: Play, and all the others."""

from flask import Blueprint, Response, abort, request

from pbem.actions.action import Action, Outcome
from pbem.actions.actor import Actor
from pbem.actions.performing import NotProven
from pbem.actions.table import Say
from pbem.actions.turn import KeepNotes, KeepPlan, Play, Snooze
from pbem.games.values import IllegalMove
from pbem.present.problems import problem_in_words
from pbem.service.games.loading import load_table
from pbem.service.problems import Problem, Stale
from pbem.web.acting import action_from_form, done, reads, submit
from pbem.web.context import field, page, redirect_to, services, words
from pbem.web.errors import DeadLink
from pbem.web.forms.once import is_second_press
from pbem.web.forms.returning import form_again, page_at
from pbem.web.forms.state import Failure
from pbem.web.viewer import Viewer, viewer_of

blueprint = Blueprint("table", __name__, url_prefix="/t/<key>")

_ANCHORS = {"say": "talk", "notes": "talk", "share": "about", "unshare": "about"}


def _player(key: str) -> Viewer:
    at = viewer_of(key)
    if at.seat is None:
        raise DeadLink
    return at


@reads(Play)
def _move(actor: Actor) -> Play:
    return Play(field("move"), actor.prompt or "")


def _edited_notes() -> list[Action]:
    """Notes share their form with Play and Say. Untouched ones must not undo another tab's."""
    is_edited = field("notes") != request.form.get("notes-shown", field("notes"))
    return [KeepNotes(field("notes"))] if is_edited else []


def _asks_for_preview() -> bool:
    move = field("move")
    return "preview" in request.form or request.form.get("previewed", move) != move


@blueprint.post("")
def play(key: str) -> Response:
    at, move = _player(key), field("move")
    try:
        if at.prompt and _asks_for_preview():
            for notes in _edited_notes():
                submit(at.actor, notes)
            return redirect_to("game.show", key=at.key, move=move, text=field("text") or None)
        said = [Say(field("text"), once=True)] if field("text").strip() else []
        outcome = submit(at.actor, action := _move(at.actor), [*_edited_notes(), *said])
    except (Stale, NotProven):
        return _refused(409, words()._("Nothing was played, as that turn is no longer open."))
    except IllegalMove:
        if not move.strip():
            return _refused(422, words()._("Nothing was played, as no move was chosen."))
        return _refused(422, words()._("Nothing was played"))  # the page says why
    onward = at.key_to_turn() or at.key_to(at.actor.seat)
    return redirect_to("game.show", key=onward, done=done(action, outcome))


def _refused(status: int, message: str) -> Response:
    response = form_again(Failure(message, request.form.to_dict())) or abort(status)
    response.status_code = status
    return response


@blueprint.after_request
def _second_play(response: Response) -> Response:
    """A second Play is documented to give 409, but its reader sees what the first one did."""
    is_play = request.endpoint == "table.play" and is_second_press()
    if is_play and "done=" in response.location and (shown := page_at(response.location)):
        shown.status_code = 409
        shown.headers["Refresh"] = f"0; url={response.location}"
        return shown
    return response


@blueprint.post("/<action>")
def act(key: str, action: str) -> Response:
    if action == Play.tag():
        return play(key)
    at = _player(key)
    if action == KeepPlan.tag() and _asks_for_preview():
        return redirect_to("advice.plan", key=at.key, move=field("move"))
    pressed = action_from_form(at.actor, action)
    return _onward(at, pressed, submit(at.actor, pressed, _edited_notes()))


def _onward(at: Viewer, action: Action, outcome: Outcome) -> Response:
    name, actor = action.tag(), at.actor
    for game in outcome.games:
        if seat := load_table(services(), game).seat_of(actor.person_id):
            return redirect_to("game.show", key=at.key_to(seat))
    if actor.seat_status != "seated":
        return redirect_to("me.show", person_id=actor.person_id, done=done(action, outcome))
    if name == "hint":
        return redirect_to("advice.hint", key=at.key)
    kept = {
        "move": name != "plan" and request.values.get("move"),
        "text": name != "say" and field("text"),
    }
    return redirect_to(
        "advice.plan" if name in ("plan", "withdraw-plan") else "game.show",
        key=at.key,
        done=done(action, outcome),
        _anchor=_ANCHORS.get(name),
        **{name: text for name, text in kept.items() if text},
    )


@blueprint.get("/<action>")
def confirm(key: str, action: str) -> Response:
    """Only the snooze is linked from mail. The others are reached from a refused post."""
    at = viewer_of(key)
    if action == "snooze" and at.prompt:
        try:
            Snooze().require_possible(at.actor)
        except Problem as problem:
            return page("snooze", at=at, refusal=problem_in_words(words(), problem))
        return page("snooze", at=at, refusal="")
    return redirect_to("game.show", key=at.key, move=request.args.get("move"))
