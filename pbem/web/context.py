"""What the blueprints are handed, and how they answer with a page."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from flask import Response, current_app, g, request, url_for

from pbem.actions.action import Outcome, all_actions
from pbem.backups.automatic import Backups
from pbem.games.interface import AnyTitle
from pbem.games.titles import default_title
from pbem.mail.sending.maildir import LocalMailbox
from pbem.present.links import Links
from pbem.present.templating import render
from pbem.present.words import words_in
from pbem.resources import LANGUAGES, VERSION
from pbem.service.services import Services
from pbem.store.people import Person
from pbem.translator import Translator
from pbem.web.drawings import HELD, drawing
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


def needs_store() -> bool:
    """False on the pages that can mend a store that is retired or gone."""
    return not (request.blueprint or "").startswith("admin_")


def is_admin() -> bool:
    """Whether this is the host, on a server that has the pages of `pbem.admin`."""
    return "host_link_token" in g and "admin_server" in current_app.blueprints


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
    """Answers with a page that is about no one title."""
    return title_page(default_title(), template, status_code, **context)


def title_page(
    title: AnyTitle, template: str, status_code: int = 200, /, **context: Any
) -> Response:
    """Answers with a page about this title, whose own templates come before the server's."""

    def own_or_usual(name: str) -> list[str]:
        return [f"{title.name}/{name}.html", f"web/{name}.html"]

    about: dict[str, Any] = {"game": (request.view_args or {}).get("key")}
    about |= {} if title is default_title() else {"title": title.name}
    html = render(
        own_or_usual(template),
        title.translator(words()),
        game_title=title,
        part=lambda name: own_or_usual(f"parts/{name}"),
        url_for=url_for,
        static=lambda name: url_for("static", filename=name),
        own_static=lambda name: url_for("public.title_file", title=title.name, name=name),
        how_to_play_url=url_for("public.how_to_play", language=words().language, **about),
        drawing=lambda svg: drawing(svg, request.headers.get(HELD, "")),
        moment=lambda instant: words().moment(instant, zone()),
        languages=[words_in(language) for language in LANGUAGES],
        is_admin=is_admin(),
        pbem_version=VERSION,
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
