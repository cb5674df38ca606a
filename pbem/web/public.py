"""The pages that need no link."""

import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from flask import Blueprint, Response, current_app, request, url_for

from pbem.present.board.lesson import lesson
from pbem.present.cards import stand_in_line
from pbem.service.box.editing import components_for_new_games
from pbem.service.people.sign_in import ask_to_sign_in_by_address
from pbem.service.problems import about
from pbem.store.people import Person
from pbem.web.context import field, page, redirect_to, services, speak, words
from pbem.web.cookies import signed_in_people
from pbem.web.viewer import viewer_of

blueprint = Blueprint("public", __name__)


def _choose_language(people: list[Person]) -> None:
    own = services().language_of(people[0]) if people else None
    speak(request.args.get("language") or own)


@blueprint.get("/")
def home() -> Response:
    people = signed_in_people()
    _choose_language(people)
    return page("home", people=people)


@blueprint.post("/")
def ask_for_link() -> Response:
    _choose_language(signed_in_people())
    with about("email"):
        ask_to_sign_in_by_address(services(), field("email"))
    return redirect_to(".home", done="asked", language=request.args.get("language"))


@blueprint.get("/how-to-play")
def how_to_play() -> Response:
    _choose_language(signed_in_people())
    stand_ins = stand_in_line(words(), components_for_new_games(services()))
    return page("how_to_play", lesson=lesson(words()), stand_ins=stand_ins, back=_way_back())


def _way_back() -> str | None:
    """The game that the reader came from. No page has a referrer, so its link says."""
    key = request.args.get("game")
    return url_for("game.show", key=key) if key else None


@blueprint.get("/check")
@blueprint.get("/t/<key>/check")
def check(key: str | None = None) -> Response:
    """One file, so that it works when saved. Below a game's address it fetches that game's log."""
    if key:
        viewer_of(key)  # a dead link gets its usual page
    html = Path(str(current_app.static_folder), "check.html").read_text(encoding="utf-8")
    allowed = (
        f"{tag}-src 'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"
        for tag, code in re.findall(r"<(style|script)>(.*?)</\1>", html, re.DOTALL)
    )
    rest = "connect-src 'self'; img-src data:; frame-ancestors 'none'"
    policy = "; ".join(("default-src 'none'", *allowed, rest))
    return Response(html, headers={"Content-Security-Policy": policy})
