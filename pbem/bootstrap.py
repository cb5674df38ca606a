"""The composition root: the one place that turns settings into real parts."""

import secrets
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from platformdirs import user_data_path

from pbem.backups.automatic import Backups
from pbem.backups.folder import BackupFolder, place_tag
from pbem.backups.opening import Opening
from pbem.games.titles import DEFAULT_TITLE, titles
from pbem.mail.addresses import Addresses
from pbem.mail.endpoint import Endpoint
from pbem.mail.erasing import erasing_from
from pbem.mail.oauth import MICROSOFT, OAuth
from pbem.mail.receiving.receiver import Receiver
from pbem.mail.sending.maildir import LocalMailbox
from pbem.mail.sending.no_server import NoMailServer
from pbem.mail.sending.postman import Postman
from pbem.mail.sending.smtp import Smtp, most_connections
from pbem.mail.sending.transport import Transport
from pbem.mail.writing.composer import Composer
from pbem.mail.writing.signing import DkimKey
from pbem.portable_settings import PortableSettings
from pbem.present.links import Links
from pbem.service.copies import REAL_MAIL, SETTINGS
from pbem.service.games.ending import resume_mended_games, stop_games_of_missing_titles
from pbem.service.keys import HOST_TOKEN, SECRET_KEY, Keys
from pbem.service.services import Services
from pbem.settings import BadSetting, Settings
from pbem.store.database import Database
from pbem.store.sqlite import SQLite
from pbem.store.store import Store
from pbem.web.context import WebParts

DEFAULT_PORT = 8000
_LAST_SERVED = "last-served"


@dataclass(frozen=True)
class Parts:
    settings: Settings
    services: Services
    links: Links
    mailbox: LocalMailbox
    postman: Postman
    receiver: Receiver
    dkim: DkimKey | None
    backups: Backups

    @property
    def web(self) -> WebParts:
        is_local = not _has_real_players(self.settings, self.services.store)
        return WebParts(self.services, self.links, self.mailbox, is_local, self.backups)

    def back_up_if_due(self) -> None:
        """This is all the periodic work on backups. It costs little when nothing is due."""
        self.backups.attend()

    def note_as_serving(self) -> None:
        """So that a command without the server's settings still makes links that work."""
        self.services.store.retirement.require_active()
        self.services.store.meta.put(SECRET_KEY, self.services.keys.secret_key)
        self.services.store.meta.put(_LAST_SERVED, self.links.base)
        resume_mended_games(self.services)
        stop_games_of_missing_titles(self.services)

    def close(self) -> None:
        """A command or a stopping server may just have revoked or erased something."""
        with closing(self.services.store.database):
            self.backups.save_protections()


def wall_clock() -> int:
    return int(time.time())


def assemble(
    settings: Settings,
    now: Callable[[], int] = wall_clock,
    serving_at: str | None = None,
    may_have_vanished: bool = False,
) -> Parts:
    """This raises `StoreVanished`, except for a caller that is about to fill the store anew."""
    components, dkim = _components(settings), _dkim_key(settings)
    folder = backup_folder(settings)
    store = _open_store(settings, folder, now(), may_have_vanished)
    settings = _with_oauth(settings, store)
    kept_key = store.meta.generated_once(
        SECRET_KEY, lambda: settings.secret_key or secrets.token_hex()
    )
    keys = Keys(
        settings.secret_key or kept_key,
        settings.host_token or store.meta.generated_once(HOST_TOKEN, secrets.token_hex),
    )
    mailbox = LocalMailbox(settings.data_dir / "Maildir")
    services = Services(
        store=store,
        now=now,
        keys=keys,
        components=components,
        language=settings.language,
        timezone=settings.timezone,
        host_email=settings.host_email,
        erasing_local_mail=partial(erasing_from, mailbox),
    )
    served_at = serving_at or store.meta.value(_LAST_SERVED) or f"http://127.0.0.1:{DEFAULT_PORT}"
    base_url = settings.base_url or served_at
    links = Links(services, base_url, settings.mail_from.addr_spec if settings.mail_only else None)
    addresses = Addresses(settings.mail_from, settings.plus_addresses)
    transport = _transport(settings, store, mailbox)
    connections = most_connections(settings.smtp_url) if settings.smtp_url else 1
    takes_replies = settings.inbound_url is not None
    composer = Composer(services, links, addresses, takes_replies, dkim, settings.mail_only)
    return Parts(
        settings=settings,
        services=services,
        links=links,
        mailbox=mailbox,
        postman=Postman(services, composer, transport, connections),
        receiver=Receiver(services, addresses, settings.games_only),
        dkim=dkim,
        backups=Backups(services, folder, _imap_account(settings), _notes(settings)),
    )


def _has_real_players(settings: Settings, store: Store) -> bool:
    return bool(settings.smtp_url or store.meta.value(REAL_MAIL))


def _transport(settings: Settings, store: Store, mailbox: LocalMailbox) -> Transport:
    if settings.smtp_url:
        return Smtp(settings.smtp_url, settings.mail_from.addr_spec, store.meta)
    return NoMailServer() if _has_real_players(settings, store) else mailbox


def _imap_account(settings: Settings) -> Endpoint | None:
    way_in = settings.inbound_url
    return way_in if way_in and way_in.is_imap else None


def _notes(settings: Settings) -> dict[str, str]:
    """These are the values that each backup gets from the settings."""
    if settings.smtp_url:
        return {REAL_MAIL: "yes", SETTINGS: PortableSettings.of(settings).as_json()}
    return {}


def sqlite_file(settings: Settings) -> Path | None:
    return None if settings.database_url else settings.data_dir / "pbem.sqlite"


def backup_folder(settings: Settings) -> BackupFolder:
    url = urlsplit(settings.database_url or "")
    # A database is the same one under another user or password.
    database = f"{url.netloc.rpartition('@')[2]}{url.path}"
    place = place_tag(database if settings.database_url else str(settings.data_dir.resolve()))
    if settings.backup_dir:
        return BackupFolder(settings.backup_dir, place)
    return BackupFolder(user_data_path("pbem-backups") / place, place, has_siblings=True)


def _open_store(
    settings: Settings, folder: BackupFolder, now: int, may_have_vanished: bool
) -> Store:
    opening = Opening(folder, settings.data_dir, sqlite_file(settings), may_have_vanished)
    return opening.open(partial(_database, settings), now)


def _with_oauth(settings: Settings, store: Store) -> Settings:
    """A server whose URL has a user and no password is signed in to with a token."""
    if not (client_id := settings.oauth_client_id):
        return settings

    @cache
    def sign_in_of(user: str) -> OAuth:
        return OAuth(store.meta, settings.oauth_authority or MICROSOFT, client_id, user)

    def signing_in(server: Endpoint | None) -> Endpoint | None:
        if server and server.user and not server.password:
            return replace(server, oauth=sign_in_of(server.user))
        return server

    return replace(
        settings,
        smtp_url=signing_in(settings.smtp_url),
        inbound_url=signing_in(settings.inbound_url),
    )


def _database(settings: Settings) -> Database:
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        if file := sqlite_file(settings):
            return SQLite(file)
    except OSError as error:
        raise BadSetting("data_dir", f"{settings.data_dir}: {error.strerror}") from None
    try:
        from pbem.store.postgres import PostgreSQL  # its driver is an extra
    except ImportError:
        raise BadSetting("database_url", "needs pbem's extra: pip install '.[postgres]'") from None
    return PostgreSQL(str(settings.database_url))


def _components(settings: Settings) -> dict[str, Any]:
    """The setting names the default title's file. Any other title brings its own values."""
    try:
        return {
            name: title.load_components(settings.components if name == DEFAULT_TITLE else None)
            for name, title in titles().items()
        }
    except ValueError as error:
        raise BadSetting("components", f"{settings.components}: {error}") from None


def _dkim_key(settings: Settings) -> DkimKey | None:
    if settings.dkim_key is None:
        return None
    try:
        return DkimKey(
            settings.mail_from.domain, settings.dkim_selector, settings.dkim_key.read_bytes()
        )
    except (OSError, ValueError) as error:
        raise BadSetting("dkim_key", f"{settings.dkim_key}: {error}") from None
