"""This module tries a mail account before its settings are saved. It asks and prints nothing."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pbem.backups.mailbox_copy import MailboxCopy
from pbem.backups.phrase import PHRASE_STATE, recovery_phrase
from pbem.backups.recovering import Recovery, copy_to_offer
from pbem.backups.restoring import Restored
from pbem.bootstrap import Parts, assemble
from pbem.mail.doctor.probes import Prober
from pbem.mail.endpoint import Endpoint
from pbem.mail.oauth import NoToken, OAuth
from pbem.mail.receiving.imap import MailboxTrouble, connected, fetching
from pbem.mail.sending.transport import Refused, ServerTrouble
from pbem.portable_settings import PortableSettings
from pbem.service.copies import SETTINGS
from pbem.settings import Settings, load_settings
from pbem.setup.providers import Provider
from pbem.setup.settings_file import SettingsFile

_NOT_REACHED = "Check the server's name and port, and this machine's connection."


class TrialFailed(Exception):
    def __init__(self, cause: object, advice: str) -> None:
        super().__init__(f"{cause}\n{advice}")


class SignInFailed(TrialFailed):
    """Another password may work."""


def variable_of(setting: str) -> str:
    return f"PBEM_{setting.upper()}"


@dataclass(frozen=True)
class AccountTrial:
    settings: Settings

    @classmethod
    def of(
        cls, file: SettingsFile, changes: Mapping[str, Any], environment: Mapping[str, str]
    ) -> Self:
        trial = {**changes, "plus_addresses": False, "mail_only": True}
        trial |= dict.fromkeys(("base_url", "host_email"))  # these are asked for later
        overriding = set(map(variable_of, trial))
        others = {name: text for name, text in environment.items() if name not in overriding}
        with file.draft(trial) as draft:
            return cls(load_settings(others | {"PBEM_CONFIG": str(draft)}))

    @contextmanager
    def _opened(self) -> Iterator[tuple[Parts, Endpoint]]:
        """Each step opens the store anew, as a restore changes its keys.

        No backup is taken on closing, since it would hold the settings of the trial.
        """
        parts = assemble(self.settings, may_have_vanished=True)
        assert parts.settings.inbound_url
        with closing(parts.services.store.database):
            yield parts, parts.settings.inbound_url

    def sign_in(self, provider: Provider, say: Callable[[str], None]) -> None:
        with self._opened() as (parts, mailbox):
            try:
                if mailbox.oauth:
                    _get_token(mailbox.oauth, mailbox, say)
                say(f"Signing in to read mail, at {mailbox.host}…")
                with connected(mailbox):
                    say("Signing in to send mail…")
                with parts.postman.transport.session():
                    pass
            except NoToken as error:
                raise TrialFailed(error, provider.advice) from None
            except (MailboxTrouble, ServerTrouble) as trouble:
                if trouble.login_refused:
                    raise SignInFailed(trouble, provider.advice) from None
                raise TrialFailed(trouble, _NOT_REACHED) from None

    def backup_to_offer(self) -> MailboxCopy | None:
        with self._opened() as (parts, _):
            try:
                return copy_to_offer(parts.backups)
            except MailboxTrouble as trouble:
                raise TrialFailed(trouble, _NOT_REACHED) from None

    def restore(self, copy: MailboxCopy, ask_phrase: Callable[[], str]) -> Restored:
        """This raises `WrongPhrase`, and has then changed nothing."""
        with self._opened() as (parts, _):
            recovery = Recovery(parts.backups, ask_phrase, overwrite=True)
            return recovery.from_newest(copy.name.store)[0]

    def carried_settings(self, folder: Path) -> dict[str, str | bool]:
        """These are the settings that a restore has brought. Their files go into the folder."""
        with self._opened() as (parts, _):
            text = parts.services.store.meta.value(SETTINGS)
        return PortableSettings.from_json(text).unpack(folder) if text else {}

    def round_trip(self, wait: float, while_waiting: Callable[[], None]) -> bool:
        """This returns whether plus addresses work."""
        with self._opened() as (parts, mailbox):
            parts.services.store.retirement.require_active()
            prober = Prober(parts.receiver, parts.postman.transport, parts.dkim)
            try:
                with fetching(mailbox, parts.receiver):
                    arrival = prober.round_trip(wait, True, while_waiting)
            except (Refused, ServerTrouble) as error:
                raise TrialFailed(error, "Check that the address is this account's own.") from None
        if arrival == "lost":
            raise TrialFailed(
                f"The mail did not arrive within {wait:g} seconds.",
                "See whether a filter has moved or forwarded it, or try a longer --wait.",
            )
        return arrival == "with-token"

    def finish(self) -> str:
        """This is for when the settings are saved. It returns the phrase, to show to the host."""
        with self._opened() as (parts, _), parts.services.store.transaction():
            meta = parts.services.store.meta
            meta.remove(SETTINGS)
            meta.generated_once(PHRASE_STATE, lambda: "announced")
            return recovery_phrase(meta)


def _get_token(oauth: OAuth, mailbox: Endpoint, say: Callable[[str], None]) -> None:
    """A sign-in that is kept will do only if it opens this mailbox."""
    try:
        with connected(mailbox):
            pass
    except MailboxTrouble:
        oauth.sign_in(
            lambda page, code: say(
                f"Open {page} and enter the code {code}, then sign in as {mailbox.user}. Waiting…"
            )
        )
