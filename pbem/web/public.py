"""The pages that need no link."""

import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from flask import Blueprint, Response, current_app, request

from pbem.present.board.lesson import lesson
from pbem.service.people.sign_in import ask_to_sign_in_by_address
from pbem.web.context import field, page, redirect_to, services, speak, words
from pbem.web.cookies import signed_in_people

blueprint = Blueprint("public", __name__)


@blueprint.get("/")
def home() -> Response:
    return page("home", people=signed_in_people())


@blueprint.post("/")
def ask_for_link() -> Response:
    ask_to_sign_in_by_address(services(), field("email"))
    return redirect_to(".home", done="asked")


@blueprint.get("/how-to-play")
def how_to_play() -> Response:
    speak(request.args.get("language"))
    return page("how_to_play", lesson=lesson(words()))


@blueprint.get("/check")
def check() -> Response:
    """The checker is one file, so that it works when saved; its own code is allowed by hash."""
    html = Path(str(current_app.static_folder), "check.html").read_text(encoding="utf-8")
    allowed = (
        f"{tag}-src 'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"
        for tag, code in re.findall(r"<(style|script)>(.*?)</\1>", html, re.DOTALL)
    )
    policy = "; ".join(("default-src 'none'", *allowed, "img-src data:", "frame-ancestors 'none'"))
    return Response(html, headers={"Content-Security-Policy": policy})
