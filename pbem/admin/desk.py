"""What these pages are handed, and the page that follows a task."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flask import Blueprint, Response, current_app, g, request, url_for

from pbem.admin.runtime import Runtime
from pbem.admin.tasks import Place, Task, Tasks
from pbem.service.problems import GameProblem
from pbem.setup.presence import proof_of_keys
from pbem.translator import Translator
from pbem.web.context import page, redirect_to, services, speak, speak_to, words
from pbem.web.errors import DeadLink

blueprint = Blueprint("admin_task", __name__)
presence = Blueprint("admin_presence", __name__)


@dataclass(frozen=True)
class Desk:
    runtime: Runtime
    options: Sequence[str]  # of `pbem serve`, for the service to start with
    is_service: bool
    tasks: Tasks


class Refusal(GameProblem):
    """A form's mistake that is in words already."""

    def __init__(self, text: str, argument: str | None = None) -> None:
        super().__init__()
        self.text, self.argument = text, argument

    def explain(self, words: Translator) -> str:
        return self.text


def desk() -> Desk:
    found: Desk = current_app.extensions["pbem-admin"]
    return found


def begin(
    title: str, work: Callable[[Task], None], back: Place, onward: Place | None = None
) -> Response:
    task = desk().tasks.begin(Task(words(), title, back, onward or back), work)
    return redirect_to("admin_task.show", key=task.key)


def _task(key: str) -> Task:
    """Its key stands in for the host's link, which a restore replaces."""
    if not (task := desk().tasks.with_key(key)):
        raise DeadLink
    g.host_link_token = services().keys.host_link_token
    speak_to(None)
    speak(task.words.language)
    return task


@blueprint.get("/task/<key>")
def show(key: str) -> Response:
    task = _task(key)
    has_ended, question = task.ended is not None, task.question  # its thread goes on meanwhile
    place = task.back if task.failure else task.onward
    if has_ended and not (task.failure or task.lines):
        return redirect_to(place.endpoint, **place.query)
    onward = has_ended and url_for(place.endpoint, **place.query)
    response = page("host/task", task=task, question=question, onward=onward)
    if not (has_ended or question):
        response.headers["Refresh"] = "1"
    return response


@blueprint.post("/task/<key>")
def answer(key: str) -> Response:
    _task(key).answer(request.form.get("phrase", "").strip())
    return redirect_to(".show", key=key)


@presence.get("/running/<challenge>")
def prove(challenge: str) -> Response:
    return Response(proof_of_keys(services().keys, challenge), content_type="text/plain")
