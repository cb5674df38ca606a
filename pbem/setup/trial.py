"""This module tries a mail account before its settings are saved. It asks and prints nothing."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from email.utils import parseaddr
from typing import Any, Self

from pbem.backups.mailbox_copy import MailboxCopy
from pbem.backups.phrase import PHRASE_STATE, recovery_phrase
from pbem.backups.recovering import Recovery, copy_to_offer
from pbem.backups.restoring import Restored
from pbem.bootstrap import Parts, assemble
from pbem.mail.addresses import MAX_LOCAL_PART
from pbem.mail.doctor.probes import Prober
from pbem.mail.doctor.round_trip import why_lost, why_not_sent
from pbem.mail.endpoint import Endpoint
from pbem.mail.oauth import NoToken, OAuth
from pbem.mail.receiving.imap import MailboxTrouble, connected, fetching
from pbem.mail.sending.transport import Refused, ServerTrouble
from pbem.mail.trouble import MailTrouble
from pbem.portable_settings import PortableSettings
from pbem.service.copies import SETTINGS
from pbem.service.notifications.blame import BARE_SENDER
from pbem.settings import Settings, load_settings, variable_of
from pbem.setup.account import Account
from pbem.setup.settings_file import SettingsFile
from pbem.translator import Translator

WAIT_SECONDS = 90


class TrialFailed(Exception):
    """The message says what to do, in the host's language."""


class SignInFailed(TrialFailed):
    """The provider's steps may help, and so may another password."""


@dataclass(frozen=True)
class AccountTrial:
    settings: Settings
    words: Translator
    is_saved: bool  # the settings file has this account already

    @classmethod
    def of(
        cls,
        file: SettingsFile,
        account: Account,
        changes: Mapping[str, Any],
        environment: Mapping[str, str],
        words: Translator,
    ) -> Self:
        has_room = len(account.address.rpartition("@")[0]) <= MAX_LOCAL_PART
        trial = {**changes, "plus_addresses": has_room, "mail_only": True}
        trial |= dict.fromkeys(("base_url", "host_email"))  # these may be asked for later
        if not file.is_of(account.address):  # what was said of another account opens no mail here
            trial.setdefault("games_only", False)
        overriding = set(map(variable_of, trial))
        others = {name: text for name, text in environment.items() if name not in overriding}
        with file.draft(trial) as draft:
            settings = load_settings(others | {variable_of("config"): str(draft)})
        return cls(settings, words, account.is_saved_in(file))

    @contextmanager
    def _opened(self) -> Iterator[tuple[Parts, Endpoint]]:
        """Each step opens the store anew, as a restore changes its keys.

        No backup is taken on closing, since it would hold the settings of the trial.
        """
        parts = assemble(self.settings, may_have_vanished=True)
        assert parts.settings.inbound_url
        with closing(parts.services.store.database):
            yield parts, parts.settings.inbound_url

    def sign_in(self, say: Callable[[str], None]) -> None:
        words = self.words
        with self._opened() as (parts, mailbox):
            try:
                if mailbox.oauth:
                    self._get_token(mailbox.oauth, mailbox, say)
                say(words._("Signing in to read mail, at {server}…", server=mailbox.host))
                with connected(mailbox):
                    say(words._("Signing in to send mail…"))
                with parts.postman.transport.session():
                    pass
            except NoToken as error:
                text = words._("The sign-in at Microsoft has failed.")
                raise SignInFailed(f"{text} ({error})") from None
            except MailTrouble as trouble:
                failure = SignInFailed if trouble.login_refused else TrialFailed
                raise failure(trouble.in_words(words)) from None

    def _get_token(self, oauth: OAuth, mailbox: Endpoint, say: Callable[[str], None]) -> None:
        """A kept sign-in will do only for the servers that it was made for, if it still works."""
        if self.is_saved:
            with suppress(MailboxTrouble), connected(mailbox):
                return
        oauth.sign_in(
            lambda page, code: say(
                self.words._(
                    "Open {page} and enter the code {code}, then sign in as {email}. Waiting…",
                    page=page,
                    code=code,
                    email=mailbox.user,
                )
            )
        )

    def backup_to_offer(self, despite_trial_games: bool = False) -> MailboxCopy | None:
        with self._opened() as (parts, _):
            try:
                return copy_to_offer(parts.backups, despite_trial_games)
            except MailboxTrouble as trouble:
                raise TrialFailed(trouble.in_words(self.words)) from None

    def restore(self, copy: MailboxCopy, ask_phrase: Callable[[], str]) -> Restored:
        """This raises `WrongPhrase`, and has then changed nothing."""
        with self._opened() as (parts, _):
            recovery = Recovery(parts.backups, ask_phrase, overwrite=True)
            return recovery.from_newest(copy.name.store)[0]

    def with_carried_settings(self, file: SettingsFile, changes: dict[str, Any]) -> dict[str, Any]:
        """What a restore has brought along counts as the last answers, where the file has none."""
        with self._opened() as (parts, _):
            text = parts.services.store.meta.value(SETTINGS)
        carried = PortableSettings.from_json(text).unpack(file.path.parent) if text else {}
        carried = {name: value for name, value in carried.items() if name not in file.values}
        file.values |= carried
        if parseaddr(str(carried.get("mail_from")))[1] == changes["mail_from"]:
            changes = changes | {"mail_from": carried["mail_from"]}  # it has the sender's name too
        return carried | changes

    def round_trip(self, wait: float, say: Callable[[str], None]) -> bool:
        """This returns whether plus addresses work."""
        words = self.words
        say(words._("Sending the account a mail, and waiting for it…"))
        with self._opened() as (parts, mailbox):
            store = parts.services.store
            store.retirement.require_active()
            if not self.is_saved:
                store.meta.put(BARE_SENDER, "")  # that was another provider's wish
            prober = Prober(parts.receiver, parts.postman.transport, parts.dkim)
            try:
                with fetching(mailbox, parts.receiver):
                    arrival = prober.round_trip(wait, True)
            except (Refused, ServerTrouble) as error:
                raise TrialFailed(why_not_sent(words, error)) from None
        if arrival == "lost":
            raise TrialFailed(why_lost(words, mailbox, wait))
        if arrival == "with-token":
            say(words._("It arrived. Plus addresses work."))
        else:
            say(words._("It arrived. Plus addresses do not work, so none are used."))
        return arrival == "with-token"

    def finish(self) -> str:
        """This is for when the settings are saved. It returns the phrase, to show to the host."""
        with self._opened() as (parts, _), parts.services.store.transaction():
            meta = parts.services.store.meta
            meta.remove(SETTINGS)
            meta.generated_once(PHRASE_STATE, lambda: "announced")
            return recovery_phrase(meta)
