"""These are the questions that `pbem setup` asks."""

from dataclasses import dataclass, replace
from email.utils import parseaddr
from typing import Any, BinaryIO

import click

from pbem.cli.common import next_line
from pbem.mail.endpoint import Endpoint, parse_server
from pbem.settings import BadSetting, read_setting
from pbem.setup import autoconfig
from pbem.setup.providers import PROVIDERS, Provider, provider_of, provider_sending_at, user_name
from pbem.setup.settings_file import SettingsFile

TRIES = 3  # for a password or a phrase that is typed


@dataclass(frozen=True)
class Account:
    address: str
    provider: Provider
    imap: Endpoint
    smtp: Endpoint


@dataclass
class Interview:
    """An answer comes from its option, or else from the host, who is offered the last one."""

    options: dict[str, Any]
    file: SettingsFile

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
        return default if self.options["yes"] else click.confirm(question, default)

    def kept(self, name: str) -> Any:
        try:
            return read_setting(name, str(self.file.values[name]))
        except (KeyError, BadSetting):  # setup is also the way to mend a wrong one
            return None

    def account(self) -> Account:
        last = parseaddr(self.file.values.get("mail_from", ""))[1] or None
        address = self.ask("address", "The address that the games write from", last, _address)
        imap, smtp = self.kept("inbound_url"), self.kept("smtp_url")
        provider = PROVIDERS.get(self.options["provider"])
        if address == last and smtp and imap and imap.is_imap and not provider:
            imap, smtp = self._given("imap", imap), self._given("smtp", smtp)
            if not self.agrees(f"Keep the servers {imap.server} and {smtp.server}?", True):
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
        return replace(server, user=server.user or kept.user, password=kept.password)

    def _find(self, domain: str, named: Provider | None) -> tuple[Provider, bool]:
        """The provider, and whether to use its servers without asking for each."""
        if known := named or provider_of(domain):
            return known, True
        if self.options["imap"] and self.options["smtp"]:
            return Provider(domain), False
        click.echo(f"Looking for the servers of {domain}…")
        if found := autoconfig.look_up(domain):
            click.echo(f"Found {found.imap} and {found.smtp}")
            return found, self.agrees("May these two be given the password?", True)
        click.echo("None were found. Your provider's help names them.")
        return Provider(domain), False

    def _servers(self, address: str, provider: Provider, use: bool) -> tuple[Endpoint, Endpoint]:
        def server(protocol: str, known: str, user: str) -> Endpoint:
            question = f"The {protocol.upper()} server, as name or name:port"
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
        kept = account.imap.password
        if source:
            password = next_line(source)
        elif self.options["yes"]:
            password = kept
        else:
            question = "Its password" + (" (Enter keeps the last one)" if kept else "")
            password = click.prompt(question, kept or None, hide_input=True, show_default=False)
        if not password:
            raise click.UsageError("no password was given; see --password-file")
        return password

    def oauth(self, account: Account) -> dict[str, str | None]:
        same = self.kept("smtp_url") == account.smtp
        client_id = self.kept("oauth_client_id") if same else None
        if not (account.provider.oauth or client_id or self.options["client_id"]):
            return {"oauth_client_id": None, "oauth_authority": None}
        return {
            "oauth_client_id": self.ask("client-id", "Your app's client ID", client_id),
            "oauth_authority": self.options["authority"] or self.kept("oauth_authority"),
        }

    def games_only(self, account: Account) -> bool:
        """What was said of one account does not carry over to another."""
        if self.options["games_only"] is not None:
            return bool(self.options["games_only"])
        last = self.kept("mail_from")
        was_said = last and last.addr_spec == account.address and self.kept("games_only")
        question = "Is this account for the games alone, so that all its new mail may be read?"
        return self.agrees(question, bool(was_said))

    def host_email(self, account: Account) -> str:
        told = self.kept("host_email") or account.address
        question = "Where should you be told of trouble?"
        return str(self.ask("host-email", question, told, _host_email))

    def base_url(self) -> str | None:
        last = self.kept("base_url")
        question = "Can your friends reach this machine at a public web address?"
        if self.options["base_url"] or (
            not self.options["mail_only"] and self.agrees(question, bool(last))
        ):
            example = "That address, such as https://games.example.org"
            return str(self.ask("base-url", example, last, lambda t: read_setting("base_url", t)))
        return None


def _address(text: str) -> str:
    return str(read_setting("mail_from", text).addr_spec)


def _host_email(text: str) -> str:
    return str(read_setting("host_email", text))
