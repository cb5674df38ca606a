"""From a trial to real friends: the language, the mail account and the start after a restart."""

from dataclasses import replace
from functools import partial
from typing import Any

from flask import Response, g, request

from pbem.admin.connecting import Connection
from pbem.admin.desk import Refusal, begin, desk
from pbem.admin.tasks import Place, Task
from pbem.mail.endpoint import Endpoint, parse_server
from pbem.present.backups import backup_news
from pbem.resources import LANGUAGES
from pbem.service.copies import count_games
from pbem.service.inputs import clean_email, clean_language, clean_timezone, timezones
from pbem.service.problems import about
from pbem.settings import BadSetting, config_path, read_setting, variable_of
from pbem.setup import autoconfig, autostart
from pbem.setup.account import Account
from pbem.setup.providers import PROVIDERS, Provider, provider_of, provider_sending_at, user_name
from pbem.setup.settings_file import SettingsFile, can_be_saved
from pbem.web.acting import is_ticked
from pbem.web.context import field, page, redirect_to, services, speak, web_parts, words
from pbem.web.host import host_blueprint

blueprint = host_blueprint("admin_setup")

_HERE = Place("admin_setup.show")
_OF_ACCOUNT = ("mail_from", "smtp_url", "inbound_url", "oauth_client_id", "plus_addresses")
_IN_QUERY = ("address", "provider", "imap", "smtp", "user", "client_id", "host_email", "base_url")


def _file() -> SettingsFile:
    return SettingsFile(config_path(desk().runtime.environment))


def _may_change(*settings: str) -> bool:
    """Not if the file is read-only, or if the environment overrides it."""
    environment = desk().runtime.environment
    is_overridden = any(environment.get(variable_of(name)) for name in settings)
    return can_be_saved(config_path(environment)) and not is_overridden


def _require_changeable(*settings: str) -> None:
    if not _may_change(*settings):
        raise Refusal(
            words()._(
                "This was fixed when the server was installed. "
                "Change it there, and restart the server."
            )
        )


def _is_language_open() -> bool:
    return _may_change("language") and "language" not in _file().values


@blueprint.before_app_request
def ask_for_language() -> Response | None:
    """It is every guest's default, so a host who reads another is asked before anything else."""
    asked = request.accept_languages.best_match(LANGUAGES)
    if "host_link_token" not in g or asked in (None, services().language):
        return None
    if not _is_language_open():
        return None
    speak(asked)
    return (
        redirect_to("admin_setup.show")
        if request.endpoint == "host.home" and request.method == "GET"
        else None
    )


@blueprint.get("/setup")
def show() -> Response:
    settings = desk().runtime.parts.settings
    return page(
        "host/setup",
        is_language_open=_is_language_open(),
        zone=settings.timezone,
        zones=[(each, each.replace("_", " ")) for each in timezones().values()],
        address=settings.mail_from.addr_spec if settings.smtp_url else "",
        providers=[(key, each.name) for key, each in PROVIDERS.items()],
        backups=web_parts().backups.report(),
        backup_news=partial(backup_news, words()),
        can_autostart=autostart.is_possible(),
        autostarts=autostart.is_on(),
    )


@blueprint.post("/setup/language")
def choose_language() -> Response:
    _require_changeable("language")
    changes = {"language": clean_language(field("language"))}
    changes["timezone"] = clean_timezone(field("timezone"))
    runtime, file = desk().runtime, _file()
    if changes["timezone"] != runtime.parts.settings.timezone:
        _require_changeable("timezone")

    def save(task: Task) -> None:
        with runtime.paused():
            file.save(changes)

    is_first_visit = _is_language_open() and not count_games(services())
    speak(changes["language"])
    return begin(
        words()._("Language and time zone"),
        save,
        _HERE,
        Place("host.home") if is_first_visit else _HERE,
    )


@blueprint.post("/setup/autostart")
def switch_autostart() -> Response:
    environment, options, is_service = desk().runtime.environment, desk().options, desk().is_service
    if not is_ticked("on"):
        autostart.turn_off(environment)
        return redirect_to(".show", done="autostart-off")

    def turn_on(task: Task) -> None:
        words = task.words
        task.say(words._("Waiting for the service to answer…"))
        notes = autostart.turn_on(words, environment, options, is_running=is_service)
        task.say(words._("The service has started."), *notes)
        if not is_service:
            task.say(
                words._(
                    "You can close the window that you started pbem in. "
                    "The service then takes over."
                )
            )

    return begin(words()._("Starting after a restart"), turn_on, _HERE)


def _address(text: str) -> str:
    with about("address"):
        address = clean_email(text)
    if "+" in address:
        raise Refusal(words()._("Give the account's own address, with no + in it."), "address")
    return address


@blueprint.post("/setup/address")
def find_servers() -> Response:
    """The next page names the servers before it asks for a password."""
    _require_changeable(*_OF_ACCOUNT)
    address, named, file = _address(field("address")), field("provider"), _file()
    imap, smtp, domain = file.kept("inbound_url"), file.kept("smtp_url"), address.rpartition("@")[2]
    if not named and file.is_of(address) and smtp and imap and imap.is_imap:
        servers = [imap, smtp]
    else:
        provider = (
            PROVIDERS.get(named) if named else provider_of(domain) or autoconfig.look_up(domain)
        )
        if provider is None:
            return redirect_to(".account", address=address)
        servers = [
            replace(parse_server(url, protocol), user=user_name(user, address))
            for protocol, url, user in (
                ("imap", provider.imap, provider.imap_user),
                ("smtp", provider.smtp, provider.smtp_user),
            )
        ]
    imap, smtp = (_as_typed(each, address) for each in servers)
    return redirect_to(".account", address=address, imap=imap, smtp=smtp, provider=named or None)


def _as_typed(server: Endpoint, address: str) -> str:
    """It holds no password, and the user only if that is not the address."""
    user = "" if server.user == address else server.user
    return replace(server, user=user, password="").url.replace("://@", "://")


def _host_of(typed: str, protocol: str) -> str:
    try:
        return parse_server(typed, protocol).host
    except ValueError:  # the form says so when it is sent
        return typed


def _provider(smtp: str) -> Provider:
    host = _host_of(smtp, "smtp")
    return (
        PROVIDERS.get(request.args.get("provider", ""))
        or provider_sending_at(host)
        or Provider(host)
    )


@blueprint.get("/setup/account")
def account() -> Response:
    file, given = _file(), request.args
    is_same, in_use = file.is_of(given.get("address", "")), desk().runtime.parts.settings
    usual: dict[str, Any] = {
        "host_email": file.kept("host_email") or in_use.host_email,
        "base_url": file.kept("base_url") or in_use.base_url,
        "client_id": is_same and file.kept("oauth_client_id"),
    }
    values = {name: given.get(name, usual.get(name) or "") for name in _IN_QUERY}
    provider = _provider(values["smtp"])
    return page(
        "host/account",
        values=values,
        servers={name: _host_of(values[name], name) for name in ("imap", "smtp")},
        steps=provider.steps(words()),
        by_app=provider.oauth or bool(values["client_id"]),
        has_password=is_same,
        games_only=given.get("games_only", "on" if is_same and file.kept("games_only") else "")
        == "on",
        has_trial_games=web_parts().mail_is_local and bool(services().store.games.running()),
    )


def _server(protocol: str, address: str) -> Endpoint:
    try:
        server = parse_server(field(protocol).strip(), protocol)
    except ValueError:
        raise Refusal(
            words()._(
                "Give the server as name or name:port. It must take an encrypted connection."
            ),
            protocol,
        ) from None
    return replace(server, user=field("user").strip() or server.user or address, password="")


def _optional(name: str, setting: str, advice: str) -> str | None:
    try:
        return str(read_setting(setting, text)) if (text := field(name).strip()) else None
    except BadSetting:
        raise Refusal(advice, name) from None


@blueprint.post("/setup/account")
def connect() -> Response:
    _require_changeable(*_OF_ACCOUNT)
    address = _address(request.args.get("address", ""))
    imap, smtp = _server("imap", address), _server("smtp", address)
    chosen = Account(address, _provider(smtp.url), imap, smtp)
    client_id = _optional(
        "client_id", "oauth_client_id", words()._("Copy the client ID from your app's page.")
    )
    password = "" if client_id else field("password") or chosen.kept_password(_file())
    if not (password or client_id):
        raise Refusal(
            words()._(
                "Give the password. A saved one goes only to the servers that it was given for."
            ),
            "password",
        )
    with about("host_email"):
        host_email = clean_email(field("host_email")) if field("host_email").strip() else None
    connection = Connection(
        desk().runtime,
        chosen,
        password,
        client_id,
        host_email,
        _optional(
            "base_url",
            "base_url",
            words()._("A public address looks like https://games.example.org"),
        ),
        is_ticked("games_only"),
        is_ticked("end_trial") and web_parts().mail_is_local,
    )
    again = {name: request.form.get(name, request.args.get(name, "")) for name in _IN_QUERY}
    again |= {"imap": _as_typed(imap, address), "smtp": _as_typed(smtp, address)}
    back = Place("admin_setup.account", again | {"games_only": field("games_only")})
    return begin(words()._("Trying the mail account"), connection.run, back, _HERE)
