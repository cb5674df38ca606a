"""What the blueprints are handed, and how they answer with a page."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from flask import Response, current_app, g, request, url_for

from pbem.actions.action import Outcome, all_actions
from pbem.backups.automatic import Backups
from pbem.mail.sending.maildir import LocalMailbox
from pbem.present.links import Links
from pbem.present.templating import render
from pbem.present.words import Translator, words_in
from pbem.resources import LANGUAGES
from pbem.service.services import Services
from pbem.store.people import Person
from pbem.web.forms.state import Forms


@dataclass(frozen=True)
class WebParts:
    services: Services
    links: Links
    mailbox: LocalMailbox
    mail_is_local: bool
    backups: Backups


def web_parts() -> WebParts:
    found: WebParts = current_app.extensions["pbem"]
    return found


def services() -> Services:
    return web_parts().services


def speak(language: str | None) -> None:
    """Use this language for the rest of the request, errors included."""
    g.language = language if language in LANGUAGES else None


def speak_to(person: Person | None) -> None:
    """None is the host, who has the server's language and zone."""
    speak(services().language_of(person))
    g.zone = services().timezone_of(person)


def words() -> Translator:
    asked = g.get("language") or request.accept_languages.best_match(LANGUAGES)
    return words_in(asked or services().language)


def zone() -> str:
    return str(g.get("zone", services().timezone))


def _report(done: str) -> str:
    """What the action that `?done=` names says of its success."""
    name, _, how = done.partition(".")
    kind = all_actions(of_host="host_link_token" in g).get(name)
    return (kind.report(words(), Outcome(how)) or words()._("Saved.")) if kind else ""


def page(template: str, status_code: int = 200, /, **context: Any) -> Response:
    game_key = (request.view_args or {}).get("key")
    html = render(
        f"web/{template}.html",
        words(),
        url_for=url_for,
        static=lambda name: url_for("static", filename=name),
        how_to_play_url=url_for("public.how_to_play", language=words().language, game=game_key),
        moment=lambda instant: words().moment(instant, zone()),
        languages=[words_in(language) for language in LANGUAGES],
        mail_is_local=web_parts().mail_is_local,
        done=request.args.get("done"),
        report=_report(request.args.get("done", "")),
        query=request.args.to_dict(),
        here=quote(request.script_root + request.path),
        forms=Forms(services().keys, g.get("failure")),
        **context,
    )
    return Response(html, status_code)


def redirect_to(endpoint: str, **values: Any) -> Response:
    return Response(status=303, headers={"Location": url_for(endpoint, **values)})


def field(name: str) -> str:
    return request.form.get(name, "")
