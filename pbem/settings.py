"""The host's settings: a TOML file, overridden by the environment. See docs/settings.md."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from email.headerregistry import Address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from platformdirs import user_config_path, user_data_path
from tzlocal import get_localzone_name

from pbem.games.titles import DEFAULT_LABEL
from pbem.mail.addresses import MAX_LOCAL_PART
from pbem.mail.endpoint import Endpoint, fit_for_secrets, is_loopback, parse_endpoint
from pbem.present.problems import problem_in_words
from pbem.present.words import words_in
from pbem.resources import SHIPPED_COMPONENTS
from pbem.service.inputs import clean_email, clean_language, clean_timezone, one_line
from pbem.service.problems import Problem
from pbem.textfiles import UnreadableFile, read_toml

_PREFIX = "PBEM_"


def variable_of(setting: str) -> str:
    return _PREFIX + setting.upper()


class BadSetting(Exception):
    def __init__(self, name: str, problem: object) -> None:
        super().__init__(f"{variable_of(name)}: {problem}")
        self.problem = problem


def _machine_zone() -> str:
    try:
        return clean_timezone((get_localzone_name() or "UTC").replace("Etc/UTC", "UTC"))
    except (Problem, LookupError, ValueError, OSError):
        return "UTC"


@dataclass(frozen=True)
class Settings:
    data_dir: Path = field(default_factory=lambda: user_data_path("pbem"))
    backup_dir: Path | None = None
    database_url: str | None = field(default=None, repr=False)
    base_url: str | None = None
    host_email: str | None = None
    language: str = "en"
    timezone: str = field(default_factory=_machine_zone)
    secret_key: str | None = field(default=None, repr=False)
    host_token: str | None = field(default=None, repr=False)
    mail_from: Address = field(default_factory=lambda: Address(DEFAULT_LABEL, "play", "localhost"))
    smtp_url: Endpoint | None = None
    inbound_url: Endpoint | None = None
    oauth_client_id: str | None = None
    oauth_authority: str | None = None
    mail_only: bool = False
    games_only: bool = False
    plus_addresses: bool = True
    components: Path = SHIPPED_COMPONENTS
    dkim_key: Path | None = None
    dkim_selector: str = "pbem"


def _database_url(text: str) -> str:
    if not text.startswith(("postgresql://", "postgres://")):
        raise ValueError("must start with postgresql://; leave it unset for SQLite")
    return text


def _base_url(text: str) -> str:
    parts = urlsplit(text)
    plain = re.fullmatch(r"[\w.:/~%\[\]-]+", text, re.ASCII)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or not plain:
        raise ValueError("must look like https://games.example.org")
    return parts.geturl().rstrip("/")


def _secret(text: str) -> str:
    if len(text) < 32:
        raise ValueError("must have 32 characters or more")
    return text


def _host_token(text: str) -> str:
    if not re.fullmatch(r"[!-~]+", text):
        raise ValueError("goes into an HTTP header, so it can hold only ASCII, with no spaces")
    return _secret(text)


def _mail_from(text: str) -> Address:
    name = text.rpartition("<")[0].strip().strip('"')
    user, _, domain = clean_email(text).rpartition("@")
    if "+" in user:
        raise ValueError("cannot hold a +, as replies go to name+TOKEN")
    return Address(one_line(name) or DEFAULT_LABEL, user, domain)


def _inbound_url(text: str) -> Endpoint:
    return parse_endpoint(text, ("smtp", "lmtp", "imaps", "imap+starttls", "imap", "pipe"))


def _authority(text: str) -> str:
    if not re.fullmatch(r"https://[\w.:-]+/[\w.-]+/?", text):
        raise ValueError("must look like https://login.microsoftonline.com/TENANT")
    return text.rstrip("/")


def _identifier(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9.-]+", text):
        raise ValueError("can hold only letters, digits, dots and hyphens")
    return text


def _switch(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ValueError("must be true or false")
    return text.lower() == "true"


_SWITCHES = ("mail_only", "games_only", "plus_addresses")
PATH_SETTINGS = ("data_dir", "backup_dir", "components", "dkim_key")
_READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(PATH_SETTINGS, lambda text: Path(text).expanduser()),
    **dict.fromkeys(_SWITCHES, _switch),
    "database_url": _database_url,
    "base_url": _base_url,
    "host_email": clean_email,
    "language": clean_language,
    "timezone": clean_timezone,
    "secret_key": _secret,
    "host_token": _host_token,
    "mail_from": _mail_from,
    "smtp_url": lambda text: parse_endpoint(text, ("smtp", "smtp+starttls", "smtps")),
    "inbound_url": _inbound_url,
    "oauth_client_id": _identifier,
    "oauth_authority": _authority,
    "dkim_selector": _identifier,
}


def _named_config(environment: Mapping[str, str]) -> Path | None:
    named = _unquoted(environment.get(variable_of("config"), ""))
    return Path(named).expanduser() if named else None


def config_path(environment: Mapping[str, str]) -> Path:
    """This is the file that `pbem setup` writes."""
    return _named_config(environment) or user_config_path("pbem") / "pbem.toml"


def find_settings(environment: Mapping[str, str]) -> Settings:
    """This reads the file that `pbem setup` wrote, unless another is named."""
    path = config_path(environment)
    if os.path.isfile(path):  # noqa: PTH113  # pathlib would fail on a folder that is closed to us
        environment = {**environment, variable_of("config"): str(path)}
    return load_settings(environment)


def load_settings(environment: Mapping[str, str]) -> Settings:
    config = _named_config(environment)
    values = (_from_file(config) if config else {}) | _from_environment(environment)
    settings = Settings(**values)
    _check_account(settings)
    mails_afar = settings.smtp_url and not is_loopback(settings.smtp_url.host)
    if mails_afar and not settings.base_url:
        settings = replace(settings, mail_only=values.get("mail_only", bool(settings.inbound_url)))
        if not settings.mail_only:
            raise BadSetting(
                "base_url",
                "is required with a mail server on another machine, or friends get dead links; "
                "or set PBEM_INBOUND_URL and play by mail alone",
            )
    if settings.mail_only and not settings.inbound_url:
        raise BadSetting("mail_only", "needs PBEM_INBOUND_URL, or nobody could play")
    return settings


def _check_account(settings: Settings) -> None:
    if settings.plus_addresses and len(settings.mail_from.username) > MAX_LOCAL_PART:
        raise BadSetting(
            "mail_from",
            f"needs room for +TOKEN: {MAX_LOCAL_PART} characters at most before the @; "
            "or set PBEM_PLUS_ADDRESSES to false",
        )
    imap = settings.inbound_url if settings.inbound_url and settings.inbound_url.is_imap else None
    if imap and not (imap.user and (imap.password or settings.oauth_client_id)):
        raise BadSetting("inbound_url", "must look like imaps://user:password@host/INBOX")
    for name, server in {"inbound_url": imap, "smtp_url": settings.smtp_url}.items():
        try:
            if server and server.user and settings.oauth_client_id:
                fit_for_secrets(server)
        except ValueError as error:
            raise BadSetting(name, error) from None


def setting_named(key: str) -> str:
    return key.strip().lower().replace("-", "_").removeprefix(_PREFIX.lower())


def _from_file(path: Path) -> dict[str, Any]:
    try:
        table = read_toml(path)
    except UnreadableFile as error:
        raise BadSetting("config", f"{path}: {error}") from None
    values: dict[str, Any] = {}
    for key, text in table.items():
        name = setting_named(key)
        if name not in _READERS:
            raise BadSetting("config", f"{path}: `{key}` is not a setting{_suggestion(name, '')}")
        if name in _SWITCHES and isinstance(text, bool):
            text = str(text)
        if not isinstance(text, str):
            raise BadSetting(name, f"must be text in quotation marks, in {path}")
        if text.strip():
            value = read_setting(name, text.strip())
            values[name] = path.parent / value if name in PATH_SETTINGS else value
    return values


def _from_environment(environment: Mapping[str, str]) -> dict[str, Any]:
    values = {}
    for key, text in environment.items():
        name = key.removeprefix(_PREFIX).lower()
        if key.startswith(_PREFIX) and name != "config" and _unquoted(text):
            if name in _READERS:
                values[name] = read_setting(name, _unquoted(text))
            elif suggestion := _suggestion(name, _PREFIX):  # others may belong to other programs
                raise BadSetting(name, f"is not a setting{suggestion}")
    return values


def _unquoted(text: str) -> str:
    """Some ways of setting a variable keep the quotation marks around its value."""
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _suggestion(name: str, prefix: str) -> str:
    close = get_close_matches(name, _READERS, n=1, cutoff=0.8)
    return f"; did you mean {prefix + close[0].upper() if prefix else close[0]}?" if close else ""


def read_setting(name: str, text: str) -> Any:
    try:
        return _READERS[name](text)
    except Problem as problem:
        raise BadSetting(name, problem_in_words(words_in("en"), problem)) from None
    except (ValueError, RuntimeError) as error:
        raise BadSetting(name, error) from None
