"""The pages that need no link."""

from flask import Blueprint, Response, abort, request, send_from_directory, url_for

from pbem.games.titles import DEFAULT_TITLE, folder_of, titles
from pbem.service.people.sign_in import ask_to_sign_in_by_address
from pbem.service.problems import about
from pbem.store.people import Person
from pbem.web.checker import checker_page, security_policy
from pbem.web.context import field, page, redirect_to, services, speak, title_page, words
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
    title = titles().get(request.args.get("title", DEFAULT_TITLE)) or abort(404)
    caveat = title.caveat(words(), services().components_for_new_games(title))
    return title_page(title, "how_to_play", caveat=caveat, back=_way_back())


@blueprint.get("/static/games/<title>/<name>")
def title_file(title: str, name: str) -> Response:
    folder = folder_of(titles()[title], "static") if title in titles() else None
    return send_from_directory(folder or abort(404), name)


def _way_back() -> str | None:
    """The game that the reader came from. No page has a referrer, so its link says."""
    key = request.args.get("game")
    return url_for("game.show", key=key) if key else None


@blueprint.get("/check")
@blueprint.get("/t/<key>/check")
def check(key: str | None = None) -> Response:
    """Below a game's address, the page fetches that game's log."""
    if key:
        viewer_of(key)  # a dead link gets its usual page
    html = checker_page(titles().values())
    return Response(html, headers={"Content-Security-Policy": security_policy(html)})
