"""The Flask application."""

import mimetypes

from flask import Flask, Response

from pbem.games.titles import titles
from pbem.web import (
    advice,
    api,
    club,
    errors,
    game,
    history,
    host,
    host_backups,
    host_club,
    host_league,
    invitation,
    joining,
    mailbox,
    me,
    metrics,
    personal_links,
    playing,
    public,
)
from pbem.web.compression import compress
from pbem.web.context import WebParts
from pbem.web.forms import once
from pbem.web.mounting import MountedApp

MAX_REQUEST = 64 * 1024

_GUARDS = {
    "Content-Security-Policy": (
        "default-src 'none'; img-src 'self'; style-src 'self'; script-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",  # addresses hold tokens
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cache-Control": "no-store",
}


def create_app(web_parts: WebParts) -> Flask:
    # On Windows the registry may say text/plain, and browsers then refuse the scripts.
    mimetypes.add_type("text/javascript", ".js")
    app = MountedApp(__name__, web_parts.links.base)
    app.extensions["pbem"] = web_parts
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST, SEND_FILE_MAX_AGE_DEFAULT=3600)
    for module in (
        api,
        metrics,
        public,
        game,
        playing,
        history,
        invitation,
        me,
        personal_links,
        host,
        mailbox,
        club,
        host_club,
        host_league,
        host_backups,
        joining,
        advice,
    ):
        app.register_blueprint(module.blueprint)
    for title in titles().values():
        for blueprint in title.blueprints():
            app.register_blueprint(blueprint)
    app.register_error_handler(Exception, errors.answer)
    app.before_request(once.earlier_answer)
    app.after_request(_finish)
    return app


def _finish(response: Response) -> Response:
    own = {name for name, _ in response.headers}
    for name, value in _GUARDS.items():
        if name not in own:
            response.headers.add(name, value)
    return compress(once.remember(response))
