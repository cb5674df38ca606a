"""These are the questions that `pbem setup` asks."""

from dataclasses import dataclass, replace
from email.utils import parseaddr
from functools import partial
from typing import Any, BinaryIO

import click
from babel import default_locale

from pbem.cli.common import next_line
from pbem.mail.endpoint import Endpoint, parse_server
from pbem.present.words import words_in
from pbem.resources import LANGUAGES
from pbem.settings import BadSetting, read_setting
from pbem.setup import autoconfig
from pbem.setup.account import Account
from pbem.setup.providers import PROVIDERS, Provider, provider_of, provider_sending_at, user_name
from pbem.setup.settings_file import SettingsFile
from pbem.translator import ENGLISH, Translator

TRIES = 3  # for a password or a phrase that is typed


@dataclass
class Interview:
    """An answer comes from its option, or else from the host, who is offered the last one."""

    options: dict[str, Any]
    file: SettingsFile
    words: Translator = ENGLISH

    def ask(self, option: str, question: str, default: str | None, read: Any = str) -> Any:
        def checked(text: str) -> Any:
            try:
                return read(text.strip())
            except (BadSetting, ValueError) as error:
                problem = error.problem if isinstance(error, BadSetting) else error
                raise click.BadParameter(str(problem), param_hint=f"--{option}") from None

        given = self.options[option.replace("-", "_")]
        if given is None and not self.options["yes"]:
            return click.prompt(question, default, value_proc=checked, show_default=bool(default))
        if (answer := default if given is None else given) is None:
            raise click.UsageError(f"with --yes, give --{option} too")
        return checked(answer)

    def agrees(self, question: str, default: bool) -> bool:
        if self.options["yes"]:
            return default
        yes, no = self.words.pgettext("answer", "yes"), self.words.pgettext("answer", "no")
        meanings = dict.fromkeys(("y", "yes", yes[0], yes), True)
        meanings |= dict.fromkeys(("n", "no", no[0], no), False)
        choices = click.Choice(list(meanings), case_sensitive=False)
        prompt = f"{question} ({yes}/{no})"
        return meanings[
            click.prompt(prompt, yes if default else no, type=choices, show_choices=False)
        ]

    def language(self) -> str | None:
        """It is asked once, in the machine's own, and all that follows is in it."""
        chosen: str | None = self.file.kept("language")
        own = (default_locale("LC_MESSAGES") or "").partition("_")[0]
        self.words = words_in(chosen or own)
        if self.options["language"] or not (chosen or self.options["yes"]):
            question = self.words._("Your language ({codes})", codes=", ".join(LANGUAGES))
            read = partial(read_setting, "language")
            chosen = self.ask("language", question, self.words.language, read)
            self.words = words_in(str(chosen))
        return chosen

    def account(self) -> Account:
        last = parseaddr(self.file.values.get("mail_from", ""))[1] or None
        question = self.words._("The address that the games write from")
        address = self.ask("address", question, last, _address)
        imap, smtp = self.file.kept("inbound_url"), self.file.kept("smtp_url")
        provider = PROVIDERS.get(self.options["provider"])
        if address == last and smtp and imap and imap.is_imap and not provider:
            imap, smtp = self._given("imap", imap), self._given("smtp", smtp)
            question = self.words._(
                "Keep the servers {imap} and {smtp}?", imap=imap.server, smtp=smtp.server
            )
            if not self.agrees(question, True):
                imap, smtp = self._servers(address, Provider(address), use=False)
        else:
            imap, smtp = self._servers(address, *self._find(address.rpartition("@")[2], provider))
        if user := self.options["user"]:
            imap, smtp = replace(imap, user=user), replace(smtp, user=user)
        provider = provider or provider_sending_at(smtp.host) or Provider(smtp.host)
        return Account(address, provider, imap, smtp)

    def _given(self, protocol: str, kept: Endpoint) -> Endpoint:
        if self.options[protocol] is None:
            return kept
        server: Endpoint = self.ask(protocol, "", None, lambda text: parse_server(text, protocol))
        return replace(server, user=server.user or kept.user)

    def _find(self, domain: str, named: Provider | None) -> tuple[Provider, bool]:
        """The provider, and whether to use its servers without asking for each."""
        if known := named or provider_of(domain):
            return known, True
        if self.options["imap"] and self.options["smtp"]:
            return Provider(domain), False
        words = self.words
        click.echo(words._("Looking for the servers of {domain}…", domain=domain))
        if found := autoconfig.look_up(domain):
            click.echo(
                words._(
                    "The password will go to {imap} and {smtp}.", imap=found.imap, smtp=found.smtp
                )
            )
            return found, self.agrees(words._("Are these two right?"), True)
        click.echo(words._("No servers were found. Your provider's help names them."))
        return Provider(domain), False

    def _servers(self, address: str, provider: Provider, use: bool) -> tuple[Endpoint, Endpoint]:
        def server(protocol: str, known: str, user: str) -> Endpoint:
            question = self.words._(
                "The {protocol} server, as name or name:port", protocol=protocol.upper()
            )
            found: Endpoint = (
                parse_server(known, protocol)
                if use and not self.options[protocol]
                else self.ask(protocol, question, None, lambda text: parse_server(text, protocol))
            )
            return replace(found, user=found.user or user_name(user, address))

        return (
            server("imap", provider.imap, provider.imap_user),
            server("smtp", provider.smtp, provider.smtp_user),
        )

    def password(self, account: Account) -> str:
        source: BinaryIO | None = self.options["password_file"]
        kept = account.kept_password(self.file)
        if source:
            password = next_line(source)
        elif self.options["yes"]:
            password = kept
        else:
            question = (
                self.words._("Its password (leave it empty to keep the last one)")
                if kept
                else self.words._("Its password")
            )
            password = click.prompt(question, kept or None, hide_input=True, show_default=False)
        if not password:
            raise click.UsageError("no password was given; see --password-file")
        return password

    def client_id(self, account: Account) -> str | None:
        last = self.file.kept("oauth_client_id") if account.is_saved_in(self.file) else None
        if not (account.provider.oauth or last or self.options["client_id"]):
            return None
        return str(self.ask("client-id", self.words._("Your app's client ID"), last))

    def games_only(self, account: Account) -> bool:
        """What was said of one account does not carry over to another."""
        if self.options["games_only"] is not None:
            return bool(self.options["games_only"])
        was_said = self.file.is_of(account.address) and self.file.kept("games_only")
        question = self.words._(
            "Is this account for the games alone, so that all its new mail may be read?"
        )
        return self.agrees(question, bool(was_said))

    def host_email(self, account: Account) -> str:
        told = self.file.kept("host_email") or account.address
        question = self.words._("Where should you be told of trouble?")
        return str(self.ask("host-email", question, told, _host_email))

    def base_url(self) -> str | None:
        last = self.file.kept("base_url")
        question = self.words._("Can your friends reach this machine at a public web address?")
        if self.options["base_url"] or (
            not self.options["mail_only"] and self.agrees(question, bool(last))
        ):
            example = self.words._("That address, such as https://games.example.org")
            return str(self.ask("base-url", example, last, lambda t: read_setting("base_url", t)))
        return None


def _address(text: str) -> str:
    return str(read_setting("mail_from", text).addr_spec)


def _host_email(text: str) -> str:
    return str(read_setting("host_email", text))
