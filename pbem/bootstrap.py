"""The composition root: the one place that turns settings into real parts."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

from pbem.mail.addresses import Addresses
from pbem.mail.endpoint import Endpoint
from pbem.mail.erasing import erasing_from
from pbem.mail.oauth import MICROSOFT, OAuth
from pbem.mail.receiving.receiver import Receiver
from pbem.mail.sending.maildir import LocalMailbox
from pbem.mail.sending.postman import Postman
from pbem.mail.sending.smtp import CONNECTIONS, Smtp
from pbem.mail.writing.composer import Composer
from pbem.mail.writing.signing import DkimKey
from pbem.present.links import Links
from pbem.rules.component_checks import components_from
from pbem.rules.components import Components
from pbem.service.keys import HOST_TOKEN, SECRET_KEY, Keys
from pbem.service.services import Services
from pbem.settings import BadSetting, Settings
from pbem.store.database import Database
from pbem.store.sqlite import SQLite
from pbem.store.store import Store
from pbem.textfiles import UnreadableFile, read_toml
from pbem.validation import Invalid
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

    @property
    def web(self) -> WebParts:
        return WebParts(
            self.services, self.links, self.mailbox, mail_is_local=self.settings.smtp_url is None
        )

    def note_as_serving(self) -> None:
        """So that a command without the server's settings still makes links that work."""
        self.services.store.meta.put(SECRET_KEY, self.services.keys.secret_key)
        self.services.store.meta.put(_LAST_SERVED, self.links.base)

    def close(self) -> None:
        self.services.store.database.close()


def wall_clock() -> int:
    return int(time.time())


def assemble(
    settings: Settings, now: Callable[[], int] = wall_clock, serving_at: str | None = None
) -> Parts:
    components, dkim = _components(settings), _dkim_key(settings)
    store = Store(_database(settings))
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
    transport = (
        Smtp(settings.smtp_url, settings.mail_from.addr_spec) if settings.smtp_url else mailbox
    )
    takes_replies = settings.inbound_url is not None
    composer = Composer(services, links, addresses, takes_replies, dkim, settings.mail_only)
    return Parts(
        settings=settings,
        services=services,
        links=links,
        mailbox=mailbox,
        postman=Postman(services, composer, transport, CONNECTIONS if settings.smtp_url else 1),
        receiver=Receiver(services, addresses, settings.games_only),
        dkim=dkim,
    )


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
        if settings.database_url is None:
            return SQLite(settings.data_dir / "pbem.sqlite")
    except OSError as error:
        raise BadSetting("data_dir", f"{settings.data_dir}: {error.strerror}") from None
    try:
        from pbem.store.postgres import PostgreSQL  # its driver is an extra
    except ImportError:
        raise BadSetting("database_url", "needs pbem's extra: pip install '.[postgres]'") from None
    return PostgreSQL(settings.database_url)


def _components(settings: Settings) -> Components:
    try:
        return components_from(read_toml(settings.components))
    except (UnreadableFile, Invalid) as error:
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
