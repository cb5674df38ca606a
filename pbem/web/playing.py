"""The Play button."""

from flask import Blueprint, Response, abort, request

from pbem.notation.refusals import Refusal
from pbem.service.games.playing import play_move
from pbem.service.games.talk import say
from pbem.service.problems import Stale
from pbem.web.context import field, redirect_to, words
from pbem.web.forms.once import is_second_press
from pbem.web.forms.returning import form_again, page_at
from pbem.web.forms.state import Failure, about
from pbem.web.table_actions import keep_edited_notes
from pbem.web.viewer import lock_for_viewer

blueprint = Blueprint("playing", __name__)


@blueprint.post("/t/<key>")
def play(key: str) -> Response:
    move = field("move")
    try:
        with lock_for_viewer(key) as (at, seat):  # if the move is refused, all of it is undone
            keep_edited_notes(at, seat)
            if at.prompt and request.form.get("shown", move) != move:
                return redirect_to("game.show", key=key, move=move, text=field("text") or None)
            with about("text"):
                say(at.table, seat, field("text") or field("say"))
            play_move(at.table, seat, at.detail, move, "link")
    except Stale:
        return _refused(409, words()._("Nothing was played, as that turn is no longer open."))
    except Refusal:
        if not move.strip():
            return _refused(422, words()._("Nothing was played, as no move was chosen."))
        return _refused(422, words()._("Nothing was played"))  # the page says why
    if onward := at.key_to_turn():
        return redirect_to("game.show", key=onward, done="rerolled")
    return redirect_to("game.show", key=at.key_to_table(), done="played")


def _refused(status: int, message: str) -> Response:
    typed = {"text": field("say"), **request.form.to_dict()}
    typed.pop("say", None)
    response = form_again(Failure(message, typed)) or abort(status)
    response.status_code = status
    return response


@blueprint.after_request
def _second_play(response: Response) -> Response:
    """A second Play is documented to give 409, but its reader sees what the first one did."""
    if is_second_press() and (shown := page_at(response.location)):
        shown.status_code = 409
        shown.headers["Refresh"] = f"0; url={response.location}"
        return shown
    return response
