"""The host's settings: a TOML file, overridden by the environment. See docs/settings.md."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from email.headerregistry import Address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from platformdirs import user_data_path
from tzlocal import get_localzone_name

from pbem.mail.addresses import MAX_LOCAL_PART
from pbem.mail.endpoint import Endpoint, is_loopback, parse_endpoint
from pbem.present.problems import problem_in_words
from pbem.present.words import words_in
from pbem.resources import SHIPPED_COMPONENTS
from pbem.service.inputs import clean_email, clean_language, clean_timezone, one_line
from pbem.service.problems import Problem
from pbem.textfiles import UnreadableFile, read_toml

_PREFIX = "PBEM_"
_SENDER_NAME = "The Red Cathedral"


class BadSetting(Exception):
    def __init__(self, name: str, problem: object) -> None:
        super().__init__(f"{_PREFIX}{name.upper()}: {problem}")


def _machine_zone() -> str:
    try:
        return clean_timezone((get_localzone_name() or "UTC").replace("Etc/UTC", "UTC"))
    except (Problem, LookupError, ValueError, OSError):
        return "UTC"


@dataclass(frozen=True)
class Settings:
    data_dir: Path = field(default_factory=lambda: user_data_path("pbem"))
    database_url: str | None = field(default=None, repr=False)
    base_url: str | None = None
    host_email: str | None = None
    language: str = "en"
    timezone: str = field(default_factory=_machine_zone)
    secret_key: str | None = field(default=None, repr=False)
    host_token: str | None = field(default=None, repr=False)
    mail_from: Address = field(default_factory=lambda: Address(_SENDER_NAME, "play", "localhost"))
    smtp_url: Endpoint | None = None
    inbound_url: Endpoint | None = None
    mail_only: bool = False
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
    if len(user) > MAX_LOCAL_PART or "+" in user:
        raise ValueError(
            f"needs room for +TOKEN: no +, and {MAX_LOCAL_PART} characters at most before the @"
        )
    return Address(one_line(name) or _SENDER_NAME, user, domain)


def _inbound_url(text: str) -> Endpoint:
    endpoint = parse_endpoint(text, ("smtp", "lmtp", "imaps", "imap+starttls", "imap", "pipe"))
    if endpoint.scheme.startswith("imap") and not (endpoint.user and endpoint.password):
        raise ValueError("must look like imaps://user:password@host/INBOX")
    return endpoint


def _selector(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9.-]+", text):
        raise ValueError("can hold only letters, digits, dots and hyphens")
    return text


def _switch(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ValueError("must be true or false")
    return text.lower() == "true"


_SWITCHES = ("mail_only", "plus_addresses")
_PATHS = ("data_dir", "components", "dkim_key")
_READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(_PATHS, lambda text: Path(text).expanduser()),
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
    "dkim_selector": _selector,
}


def load_settings(environment: Mapping[str, str]) -> Settings:
    config = _unquoted(environment.get(f"{_PREFIX}CONFIG", ""))
    values = (_from_file(Path(config).expanduser()) if config else {}) | _from_environment(
        environment
    )
    settings = Settings(**values)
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


def _from_file(path: Path) -> dict[str, Any]:
    try:
        table = read_toml(path)
    except UnreadableFile as error:
        raise BadSetting("config", f"{path}: {error}") from None
    values: dict[str, Any] = {}
    for key, text in table.items():
        name = key.strip().lower().replace("-", "_").removeprefix(_PREFIX.lower())
        if name not in _READERS:
            raise BadSetting("config", f"{path}: `{key}` is not a setting{_suggestion(name, '')}")
        if name in _SWITCHES and isinstance(text, bool):
            text = str(text)
        if not isinstance(text, str):
            raise BadSetting(name, f"must be text in quotation marks, in {path}")
        if text.strip():
            value = _read(name, text.strip())
            values[name] = path.parent / value if name in _PATHS else value
    return values


def _from_environment(environment: Mapping[str, str]) -> dict[str, Any]:
    values = {}
    for key, text in environment.items():
        name = key.removeprefix(_PREFIX).lower()
        if key.startswith(_PREFIX) and name != "config" and _unquoted(text):
            if name in _READERS:
                values[name] = _read(name, _unquoted(text))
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


def _read(name: str, text: str) -> Any:
    try:
        return _READERS[name](text)
    except Problem as problem:
        raise BadSetting(name, problem_in_words(words_in("en"), problem)) from None
    except (ValueError, RuntimeError) as error:
        raise BadSetting(name, error) from None
